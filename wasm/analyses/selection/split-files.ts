// The counts that an outside method needs, as .h5ad files.
import { restricted, uniqueNames } from "../../model/annotations.js";
import { range } from "../../model/arrays.js";
import type { Options } from "../../model/options.js";
import type { Attached, Stored } from "../../model/recipe.js";
import { hasInformative } from "../../model/selection-options.js";
import { controlSets, type GeneSubset, halfPath, wholePath } from "../../model/split-mark.js";
import { halfOf, type Run } from "../../pipeline/run.js";
import { selectionOf } from "../../pipeline/samples.js";
import { priority } from "../../pipeline/step.js";
import { twinCount } from "../../pipeline/twins.js";
import { informativeOf, matchingOf } from "./informative.js";

/** What the files depend on. The options of a fit are among them, since the dispersions come from its graph. */
export const splitOptionNames = [
  ...(["seeds", "seed", "dispersion", "groups", "keep", "drop", "informative", "informativeSet", "markers"] as const),
  ...(["minDepth", "maxCells", "minSharedCounts", "topGenes", "genes", "components", "neighbours", "batch"] as const),
  ...(["excludeGenes", "drawn"] as const),
];

interface Planned {
  path: string;
  subset?: GeneSubset;
  half?: { replicate: number; side: number };
  twin?: number;
}

export function plannedFiles(options: Options): Planned[] {
  const subsets = hasInformative(options) ? ([undefined, "informative", ...controlSets] as const) : [undefined];
  const ofData = subsets.flatMap((subset) => [
    ...(subset?.startsWith("control") ? [] : [{ path: wholePath(subset), subset }]),
    ...range(options.seeds).flatMap((replicate) =>
      [0, 1].map((side) => ({ path: halfPath(replicate, side, subset), subset, half: { replicate, side } })),
    ),
  ]);
  return [
    ...ofData,
    ...range(twinCount).map((twin) => ({ path: wholePath(undefined, twin), twin })),
    ...[0, 1].map((side) => ({ path: halfPath(0, side, undefined, 0), twin: 0, half: { replicate: 0, side } })),
  ];
}

export interface SplitFiles {
  files: { path: string; stored: Stored }[];
  unmatchedGenes: string[];
}

/** Under Node the files are written below `folder`. */
export async function splitFiles(
  run: Run,
  attached: Attached,
  folder: string,
  onProgress?: (fraction: number) => void,
): Promise<SplitFiles> {
  const { options, shared, cells } = run;
  const { seed, dispersion } = options;
  const informative = hasInformative(options) ? await informativeOf(run, attached) : undefined;
  const controls = informative && (await matchingOf(run, informative.genes)).controls;
  const named = { ...shared.annotations, cells: uniqueNames(shared.annotations.cells) };
  const plan = plannedFiles(options);
  let done = 0;
  const files = plan.map(async ({ path, subset, half, twin }) => {
    const sets = controls?.[half?.replicate ?? 0].sets;
    const chosen = subset && (subset === "informative" ? informative?.genes : sets?.[controlSets.indexOf(subset)]);
    const genes = chosen ?? run.includedGenes;
    const source = twin === undefined ? run : run.onTwin(twin);
    const selection = await selectionOf(source, half ? halfOf(source, half.replicate, half.side) : source.whole);
    const mark = { checksum: shared.input.checksum, seed, dispersion, path };
    const stored = await run.task(
      priority.checks,
      "writeCounts",
      `${folder}/${path}`,
      selection,
      genes,
      restricted(named, cells.index, genes),
      mark,
    );
    onProgress?.(++done / plan.length);
    return { path, stored };
  });
  return { files: await Promise.all(files), unmatchedGenes: informative?.unmatched ?? [] };
}
