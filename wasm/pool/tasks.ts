import { stabilityAmong } from "../analysis/pseudotime/stability.js";
import { range } from "../arrays.js";
import type { Core } from "../core/core.js";
import type { PackedCounts } from "../core/counts.js";
import type { Excess } from "../core/direction.js";
import type { MethodOptions, Preprocessed, Selection } from "../core/fit.js";
import type { Access, Files } from "../input/entries.js";
import { readGeneSets } from "../input/gene-sets.js";
import { openSource, type ReadProgress, type Source } from "../input/open.js";
import { readOutsideFit } from "../input/outside-fit.js";
import type { Annotations } from "../io/annotations.js";
import { writeCounts } from "../io/h5ad/outputs.js";
import type { SplitMark } from "../io/h5ad/split-mark.js";

export type TaskProgress = ReadProgress | { loss: Float32Array };

/** Everything that a worker can be asked to do. A task depends on its arguments and the counts, and on nothing else. */
export function createTasks(
  core: Core,
  files: Files,
  counts: () => PackedCounts,
  report: (progress: TaskProgress) => void,
) {
  const onCounts =
    <Args extends unknown[], Result>(task: (counts: PackedCounts, ...args: Args) => Result) =>
    (...args: Args): Result =>
      task(counts(), ...args);
  const access: Access = { core, files, advance() {} };
  return {
    open: (source: Source) => openSource(core, files, source, report),
    read: (...args: Parameters<PackedCounts["read"]>) => counts().read(...args),
    preprocess: onCounts(core.preprocess),
    umap: core.umap,
    keptFit: (
      selection: Selection,
      preprocessed: Preprocessed,
      genes: Uint32Array,
      method: MethodOptions,
      { rootRegion, withVelocities = true }: { rootRegion?: Uint32Array; withVelocities?: boolean } = {},
    ) =>
      core.keptFit(
        counts(),
        selection,
        preprocessed,
        genes,
        method,
        rootRegion ?? new Uint32Array(),
        withVelocities,
        (loss) => report({ loss }),
      ),
    inferredRoot: core.inferredRoot,
    /** This computer's operations per second, in a matrix product. The first rounds only warm it up. */
    productRate: () =>
      Math.max(
        ...range(4).map(() => {
          const started = performance.now();
          return (1000 * core.timedProduct(2)) / (performance.now() - started);
        }),
      ),
    blockLayers: onCounts(core.blockLayers),
    sharedTime: core.sharedTime,
    field: core.field,
    restingOdds: onCounts(core.restingOdds),
    labelCorrelations: onCounts(core.labelCorrelations),
    rareGeneCount: onCounts(core.rareGeneCount),
    excessOver: core.excessOver,
    withoutTopGenes(all: Excess) {
      const topGenes = core.topGenes(all);
      return { topGenes, excess: core.withoutGenes(all, topGenes) };
    },
    restingArrows: core.restingArrows,
    directedSignal: core.directedSignal,
    boundaryFlows: core.boundaryFlows,
    flowsAlong: core.flowsAlong,
    groupExcess: onCounts(core.groupExcess),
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
    wilcoxonScores: onCounts(core.wilcoxonScores),
    geneFeatures: onCounts(core.geneFeatures),
    matchedControls: core.matchedControls,
    transitionMatrix: core.transitionMatrix,
    chainAmong: core.chainAmong,
    laplacianScores: onCounts(core.laplacianScores),
    enrich: (weights: Float32Array, setsBySize: Uint32Array[][], seed: number) =>
      setsBySize.flatMap((sets) => core.enrich(weights, sets, seed)),
    readGeneSets: readGeneSets.bind(undefined, access),
    readOutsideFit: readOutsideFit.bind(undefined, access),
    writeCounts: (path: string, selection: Selection, genes: Uint32Array, annotations: Annotations, mark: SplitMark) =>
      files.writeHdf5(path, (file) => writeCounts(file, core, counts(), selection, genes, annotations, mark)),
    stabilityAmong: (time: Float32Array, ranks: Float32Array[]) => stabilityAmong(core, time, ranks),
  };
}

export type Tasks = ReturnType<typeof createTasks>;
export type TaskName = keyof Tasks;
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Tasks[Name]>>;
