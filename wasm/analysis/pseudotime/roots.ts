import { InputError, listed } from "../../errors.js";
import { farEnd, wholeField, wholeSample } from "../fit.js";
import { cellsPerGroup } from "../groups.js";
import { geneMethod } from "../method-traits.js";
import type { CellMap } from "../results.js";
import type { Run } from "../run.js";
import { markerRegion, namedRootRegion } from "./named-roots.js";
import { rootRuleOf } from "./options.js";
import type { Root } from "./results.js";

export interface RootRegion {
  region: Uint32Array;
  /** What it depends on. */
  key: unknown;
}

/** Where pseudotime and latent time start in the full fit. */
export async function rootRegion(run: Run, map: Promise<CellMap>): Promise<RootRegion> {
  const { root, rootCell, rootGene, time } = run.options;
  const named = namedRootRegion(run);
  if (named) return { region: named, key: rootCell === undefined ? [run.groups.column, root, time] : named[0] };
  const method = geneMethod(run.options);
  if (rootGene === undefined) {
    const { genes, rootRegion: inferred } = await wholeField(run, method, map);
    return { region: genes.length > 0 ? inferred : farEnd(run, await wholeSample(run)), key: run.method(method) };
  }
  const region = await run.cached(["marker", rootGene], async () =>
    markerRegion(run, await wholeSample(run), rootGene),
  );
  if (region.length === 0)
    throw new InputError(`The root gene ${listed([rootGene])} has no spliced counts. Choose another root.`);
  return { region, key: rootGene };
}

export function redoesRoot({ options }: Run): boolean {
  return options.redoRoot && ["inferred", "gene"].includes(rootRuleOf(options));
}

export function describeRoot(run: Run, region: Uint32Array, cell: number): Root {
  const perGroup = cellsPerGroup(
    region.map((member) => run.cells.group[member]),
    run.groups.names.length,
  );
  const most = Math.max(...perGroup);
  return {
    rule: rootRuleOf(run.options),
    redone: redoesRoot(run),
    cell,
    cells: region.length,
    group: perGroup.indexOf(most),
    share: most / region.length,
  };
}
