// Counts that are already in memory: a program's own, or a .velosplit file's.
import { asColumn, labelledColumn, parseAnnotations } from "../../model/annotations.js";
import { range } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import { layers, type PerLayer } from "../../model/layers.js";
import { using } from "../../runtime/core.js";
import { type Context, chooseLayers, chosenEntries, requireShape, type SampleCounts } from "../sample.js";
import { sparseRows } from "./dense.js";

/** Each layer has one row of genes for each cell, row after row. */
export interface DenseCounts
  extends PerLayer<Float64Array | Float32Array | Uint32Array | Int32Array | Uint16Array | number[]> {
  cells: string[];
  genes: string[];
  groups?: string[];
}

function inMemory(format: string, { options }: Context) {
  const available = [...layers];
  return { format, available, layers: chooseLayers(available, options), convention: "leave-out" } as const;
}

export function readDense(context: Context, counts: DenseCounts): SampleCounts {
  const { cells, genes, groups } = counts;
  requireShape(context, cells.length, genes.length);
  if (layers.some((layer) => counts[layer].length !== cells.length * genes.length))
    throw new InputError(
      `Each layer needs ${cells.length * genes.length} values, for ${cells.length} cells by ${genes.length} genes.`,
    );
  const sample = inMemory("arrays", context);
  for (const [role, layer] of chosenEntries(sample.layers))
    context.staging.addLists(role, sparseRows(counts[layer as keyof PerLayer<never>], genes.length), 0, true);
  const column =
    groups &&
    labelledColumn(
      "group",
      cells.map((_, cell) => groups[cell]),
    );
  return { ...sample, cells, genes, columns: column ? [column] : [] };
}

export function readPacked(context: Context, bytes: Uint8Array): SampleCounts {
  const { core, staging, advance } = context;
  const sample = inMemory("velosplit", context);
  return using(new core.PackedCounts(bytes), (counts) => {
    const annotations = parseAnnotations(counts.annotations());
    const { length } = annotations.genes;
    for (let first = 0; first < length; first += core.blockGenes) {
      const genes = Uint32Array.from(range(Math.min(core.blockGenes, length - first)), (gene) => first + gene);
      for (const [role, layer] of chosenEntries(sample.layers))
        staging.addLists(role, counts.read(layer as keyof PerLayer<never>, genes), first, false);
      advance(first / length);
    }
    const columns = [...annotations.columns, ...(annotations.measurements ?? []).map(asColumn)];
    return { ...annotations, ...sample, columns };
  });
}
