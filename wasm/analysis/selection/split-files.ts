// The counts that an outside method needs, as .h5ad files.
import { range } from "../../arrays.js";
import type { Stored } from "../../input/entries.js";
import { restricted, uniqueNames } from "../../io/annotations.js";
import { controlSets, halfPath, type Subset, wholePath } from "../../io/h5ad/split-mark.js";
import type { Options } from "../options.js";
import { priority, type Run } from "../run.js";
import { twinCount, twinOf } from "../signal/twins.js";
import { splitOf } from "../split.js";
import type { Attached } from "./attachments.js";
import { informativeOf, matchingOf } from "./informative.js";
import { hasInformative } from "./options.js";

/** What the files depend on. The options of a fit are among them, since the dispersions come from its graph. */
export const splitOptionNames = [
  ...(["seeds", "seed", "dispersion", "groups", "keep", "drop", "informative", "informativeSet", "markers"] as const),
  ...(["minDepth", "maxCells", "minSharedCounts", "topGenes", "genes", "components", "neighbours", "batch"] as const),
];

interface Planned {
  path: string;
  subset?: Subset;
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
  const { options, engine, cells } = run;
  const { seed, dispersion } = options;
  const informative = hasInformative(options) ? await informativeOf(run, attached) : undefined;
  const controls = informative && (await matchingOf(run, informative.genes)).controls;
  const named = { ...engine.annotations, cells: uniqueNames(engine.annotations.cells) };
  const plan = plannedFiles(options);
  let done = 0;
  const files = plan.map(async ({ path, subset, half, twin }) => {
    const sets = controls?.[half?.replicate ?? 0].sets;
    const chosen = subset && (subset === "informative" ? informative?.genes : sets?.[controlSets.indexOf(subset)]);
    const genes = chosen ?? Uint32Array.from(named.genes.keys());
    const source = twin === undefined ? run : await twinOf(run, twin);
    const selection = {
      ...source.selection,
      half: half && { split: await splitOf(source, dispersion, half.replicate), side: half.side },
    };
    const mark = { checksum: engine.input.checksum, seed, dispersion, path };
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
