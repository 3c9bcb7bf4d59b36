// From staged samples and their tables to packed counts, with an account of what was done.

import { type Annotations, keptEmbedding, type ReadingRecord } from "../model/annotations.js";
import { positionsWhere } from "../model/arrays.js";
import { InputError } from "../model/errors.js";
import { layers, type Role, roles } from "../model/layers.js";
import { type ReadOptions, readOptionTable } from "../model/read-options.js";
import { leftOutSentence } from "../model/words.js";
import { using } from "../runtime/core.js";
import { droppedBarcodes } from "./account.js";
import type { Access } from "./entries.js";
import { choosesCells, describeTable, isListed, type JoinedTable, tableAnnotations } from "./metadata/tables.js";
import { matchedFit, type OwnFit } from "./own-fit.js";
import type { Reading, SampleReading } from "./reading.js";
import { keptReduction } from "./reduction.js";
import { stackCellNames, stackColumns, stackGenes } from "./stacking.js";
import type { Staged } from "./staged.js";
import { usableGroupsAndMaps } from "./usable.js";

interface Chosen {
  cells: Uint32Array;
  reading: SampleReading;
}

/** Tables say which barcodes are cells better than a cut can, so with them there is a cut only if the user sets one. */
function chooseCells(samples: Staged[], tables: JoinedTable[], { minCounts, allCells }: ReadOptions): Chosen[] {
  const [listedIn, chosenBy] = [tables, allCells ? [] : tables.filter(({ entry }) => choosesCells(entry))].map(
    isListed,
  );
  return samples.map(({ name, candidate, sample, depth, ranks, ambiguous, identicalLayers, inner }, number) => {
    const cut = minCounts ?? ranks.cut;
    const isSpared = (cell: number): boolean => tables.length > 0 && minCounts === undefined && listedIn(number, cell);
    const barcodes = positionsWhere(depth, (_, cell) => inner?.names[inner.codes[cell]] !== null);
    const deep = barcodes.filter((cell) => depth[cell] >= cut || isSpared(cell));
    const cells = deep.filter((cell) => chosenBy(number, cell));
    const { format, layers, available, orientation, notes = [] } = sample;
    const reading = {
      ...{ name, format, layers, available, orientation, ambiguous, identicalLayers, cut, ranks, notes },
      files: candidate.isStore ? [candidate.path] : candidate.entries.map(({ path }) => path),
      barcodes: barcodes.length,
      belowCut: barcodes.length - deep.length,
      notInTables: deep.length - cells.length,
      kept: cells.length,
    };
    return { cells, reading };
  });
}

/** Carries on the records of any .velosplit files among the samples. */
function recordOf(samples: Staged[], chosen: Chosen[], options: ReadOptions): ReadingRecord | undefined {
  const own = chosen.map(({ reading }) => ({ ...reading, cuts: reading.belowCut > 0 ? [reading.cut] : [] }));
  const earlier = samples.flatMap(({ sample }) => sample.reading ?? []);
  // Where a layer is a file of its own, its name is the file's.
  const inOneFile = samples.every(({ candidate }) => candidate.isStore || candidate.entries.length < 2);
  const names = ["minCounts", "allCells", "distinct", "orientation", ...(inOneFile ? layers : [])] as const;
  const given = names.filter((name) => options[name] !== readOptionTable[name].default);
  const record = {
    ...droppedBarcodes({ samples: [...earlier, ...own] }),
    cuts: [...new Set([...earlier, ...own].flatMap(({ cuts }) => cuts))],
    options: Object.assign(
      {},
      ...earlier.map((one) => one.options),
      ...given.map((name) => ({ [name]: options[name] })),
    ),
  };
  return record.belowCut + record.notInTables + Object.keys(record.options).length > 0 ? record : undefined;
}

function pack(
  { core, advance }: Access,
  samples: Staged[],
  kept: Uint32Array[],
  geneOf: Uint32Array[],
  annotations: Annotations,
): Uint8Array {
  return using(new core.Stacker(annotations.cells.length, annotations.genes.length), (stacker) => {
    let done = 0;
    for (const [number, { staging, ambiguous }] of samples.entries()) {
      const cells = kept[number];
      const ambiguousTo = roles.indexOf(ambiguous === "spliced" || ambiguous === "unspliced" ? ambiguous : "ambiguous");
      const bandOf = (at: number): number => Math.floor(cells[at] / core.bandCells);
      for (let first = 0, end = 0; first < cells.length; first = end) {
        while (bandOf(end) === bandOf(first)) end++;
        stacker.add(staging, cells.subarray(first, end), geneOf[number], ambiguousTo, number);
        done += end - first;
        advance(done / annotations.cells.length);
      }
    }
    return stacker.finish(JSON.stringify(annotations));
  });
}

export function assemble(
  access: Access,
  samples: Staged[],
  tables: JoinedTable[],
  options: ReadOptions,
  ownFit?: OwnFit,
): { bytes: Uint8Array; ownFit?: OwnFit; reading: Omit<Reading, "unusedFiles" | "resultFolders"> } {
  const { geneOf, lost, ...genes } = stackGenes(samples);
  const chosen = chooseCells(samples, tables, options);
  const kept = chosen.map(({ cells }) => cells);
  const sum = (value: (sample: Staged, at: number) => number): number =>
    samples.reduce((total, sample, at) => total + value(sample, at), 0);
  const count = sum((_, at) => kept[at].length);
  if (count === 0 || count > access.core.mostCells) {
    throw new InputError(
      count === 0
        ? "No barcode is left as a cell. Lower the cut (--min-counts), or check the tables."
        : `${count} barcodes count as cells, and the limit is ${access.core.mostCells}. Raise the cut (--min-counts).`,
    );
  }
  const cells = stackCellNames(samples, kept);
  const added = tableAnnotations(tables, kept);
  const ownMaps =
    samples.length > 1
      ? []
      : (samples[0].sample.embeddings ?? []).filter(
          ({ name }) => !added.embeddings.some((other) => other.name === name),
        );
  const fractional = samples.some((sample) => sample.fractional > 0);
  const rules = [...new Set(samples.flatMap(({ ambiguous, sample }) => ambiguous ?? sample.ambiguous ?? []))];
  const rowsIn = (table?: JoinedTable): (number | undefined)[] =>
    kept.flatMap((own, sample) => Array.from(own, (cell) => table?.rows[sample].get(cell)));
  const sources = [
    ...(samples.length > 1 ? [] : [{ ...samples[0].sample, rows: [...kept[0]] }]),
    ...tables.map((table) => ({ ...table, rows: rowsIn(table) })),
  ];
  const { notes: ofGroupsAndMaps, ...groupsAndMaps } = usableGroupsAndMaps(
    stackColumns(samples, kept, cells, added.columns),
    [...added.embeddings, ...ownMaps.map((map) => keptEmbedding(map, kept[0]))],
  );
  const annotations: Annotations = {
    cells,
    ...genes,
    ...groupsAndMaps,
    reduction: keptReduction(sources, options.reduction),
    simulated: samples.some(({ sample }) => sample.simulated),
    tableNames: added.names.some((name, cell) => name !== undefined && name !== cells[cell])
      ? added.names.map((name) => name ?? "")
      : undefined,
    ambiguous: rules.length > 0 ? rules : undefined,
    rounded: fractional || samples.some(({ sample }) => sample.rounded) || undefined,
    reading: recordOf(samples, chosen, options),
  };
  const notes = [
    ...added.notes,
    ...ofGroupsAndMaps,
    ...(lost > 0 ? [leftOutSentence(lost, "gene", "not in every sample")] : []),
    ...(samples.length > 1 && samples.some(({ sample }) => sample.embeddings?.length)
      ? ["The files' own embeddings are not used, since each has its own axes."]
      : []),
  ];
  return {
    bytes: pack(access, samples, kept, geneOf, annotations),
    ownFit: ownFit && matchedFit(ownFit, annotations, rowsIn(tables.find(({ entry }) => entry.use === "fit"))),
    reading: {
      reductions: [...new Set(sources.flatMap(({ reductions }) => reductions ?? []))],
      barcodes: sum((_, at) => chosen[at].reading.barcodes),
      totals: Object.fromEntries(roles.map((role) => [role, sum(({ totals }) => totals[role])])) as Record<
        Role,
        number
      >,
      fractional,
      columns: annotations.columns.filter(({ levels }) => levels.length > 1).map(({ name }) => name),
      samples: chosen.map(({ reading }) => reading),
      tables: tables.map((table) => describeTable(table, samples, added.columns)),
      notes,
    },
  };
}
