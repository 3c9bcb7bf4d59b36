import { stabilityAmong } from "../analysis/pseudotime/stability.js";
import type { Core } from "../core/core.js";
import type { PackedCounts } from "../core/counts.js";
import type { Files } from "../input/entries.js";
import { openSource, type ReadProgress, type Source } from "../input/open.js";

/** Everything that a worker can be asked to do. A task depends on its arguments and the counts, and on nothing else. */
export function createTasks(
  core: Core,
  files: Files,
  counts: () => PackedCounts,
  report: (progress: ReadProgress) => void,
) {
  const onCounts =
    <Args extends unknown[], Result>(task: (counts: PackedCounts, ...args: Args) => Result) =>
    (...args: Args): Result =>
      task(counts(), ...args);
  return {
    open: (source: Source) => openSource(core, files, source, report),
    read: (...args: Parameters<PackedCounts["read"]>) => counts().read(...args),
    preprocess: onCounts(core.preprocess),
    umap: core.umap,
    keptFit: onCounts(core.keptFit),
    blockLayers: onCounts(core.blockLayers),
    sharedTime: core.sharedTime,
    field: core.field,
    paperSizes: onCounts(core.paperSizes),
    cellAwareSizes: onCounts(core.cellAwareSizes),
    diagnoseSplit: onCounts(core.diagnoseSplit),
    compareHalves: onCounts(core.compareHalves),
    refitOnGraph: onCounts(core.refitOnGraph),
    preprocessResample: onCounts(core.preprocessResample),
    refitAfresh: onCounts(core.refitAfresh),
    bootstrapIntervals: onCounts(core.bootstrapIntervals),
    slopesOn: onCounts(core.slopesOn),
    leverageCandidates: onCounts(core.leverageCandidates),
    geneDynamics: onCounts(core.geneDynamics),
    curvature: onCounts(core.curvature),
    curvatureIntervals: onCounts(core.curvatureIntervals),
    orderCells: core.orderCells,
    heldForCells: core.heldForCells,
    heldForHalf: onCounts(core.heldForHalf),
    markerRegion: onCounts(core.markerRegion),
    kMeans: core.kMeans,
    stabilityAmong: (time: Float32Array, ranks: Float32Array[]) => stabilityAmong(core, time, ranks),
  };
}

export type Tasks = ReturnType<typeof createTasks>;
export type TaskName = keyof Tasks;
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Tasks[Name]>>;
