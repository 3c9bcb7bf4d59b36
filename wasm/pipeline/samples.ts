// Samples of the counts: the whole, halves, twins and subsets of cells. None is stored, since a worker can make any.
import { joined, joinedFields, positionsIn, range } from "../model/arrays.js";
import { layers, perLayer } from "../model/layers.js";
import type { Dispersion } from "../model/options.js";
import type {
  Dilution,
  Prepared,
  Preprocessed,
  PreprocessOptions,
  RestingModel,
  Selection,
  Split,
} from "../runtime/core.js";
import { priority, step, type Work } from "./step.js";

export interface SplitPlan {
  /** The sample that the dispersions are estimated on. */
  of: Sample;
  dispersion: Dispersion;
  seed: number;
  replicate: number;
}

/** All that a sample and its neighbour graph depend on. */
export interface Sample {
  /** Positions in the file. */
  cells: Uint32Array;
  preprocessing: PreprocessOptions;
  excludedGenes?: Uint32Array;
  diluted?: Dilution;
  thinned?: { split: SplitPlan; times: number };
  twin?: { of: Sample; seed: number; replicate: number };
  half?: { split: SplitPlan; side: number };
  /** The sample whose genes and axes it keeps, in place of finding its own. */
  heldTo?: Sample;
}

export function preprocessedWith(sample: Sample, changes: Partial<PreprocessOptions>): Sample {
  return { ...sample, preprocessing: { ...sample.preprocessing, ...changes } };
}

/** Every gene of the file, for tasks that are each sent the graph. For many cells, that costs as much as 256 genes do. */
function allGeneBlocks({ core, shared }: Work, { cells }: Sample): Uint32Array[] {
  const genes = Uint32Array.from(shared.annotations.genes.keys());
  const size = core.blockGenes * (cells.length > core.largeDataCells ? 8 : 1);
  return range(Math.ceil(genes.length / size)).map((at) => genes.slice(at * size, (at + 1) * size));
}

const sizesPriority = priority.coherence - 0.1;

/** The negative binomial size of every gene. */
export const sizesOf = step(async (work, { of, dispersion }: Pick<SplitPlan, "of" | "dispersion">) => {
  const { genes } = work.shared.input;
  if (dispersion === "poisson")
    return perLayer<Float32Array>(() => new Float32Array(genes).fill(Number.POSITIVE_INFINITY));
  const blocks = await Promise.all(
    allGeneBlocks(work, of).map(async (block) =>
      dispersion === "paper"
        ? work.task(sizesPriority, "paperSizes", await selectionOf(work, of), block)
        : work.task(sizesPriority, "cellAwareSizes", await prepared(work, of, priority.fit), block),
    ),
  );
  return joinedFields(blocks, layers);
});

/** Asked for by a twin, whose pace already puts it after the fit. Any later, and the first verdict waits for the halves. */
const restingModel = step(async (work, sample: Sample): Promise<RestingModel> => {
  const whole = await prepared(work, sample, priority.fit);
  const [odds, ...correlations] = await Promise.all([
    work.task(priority.fit, "restingOdds", whole.selection),
    ...allGeneBlocks(work, sample).map((genes) => work.task(priority.fit, "labelCorrelations", whole, genes)),
  ]);
  return { ...odds, correlation: joined(Float32Array, correlations) };
});

export async function splitFor(work: Work, { of, dispersion, seed, replicate }: SplitPlan): Promise<Split> {
  return { seed, replicate, size: await sizesOf(work, { of, dispersion }) };
}

/** What a worker needs to make the sample's counts. */
export async function selectionOf(work: Work, sample: Sample): Promise<Selection> {
  const { cells, excludedGenes, diluted, thinned, twin, half } = sample;
  return {
    cells,
    excludedGenes,
    diluted,
    thinned: thinned && { split: await splitFor(work, thinned.split), times: thinned.times },
    twin: twin && { seed: twin.seed, replicate: twin.replicate, model: await restingModel(work, twin.of) },
    half: half && { split: await splitFor(work, half.split), side: half.side },
  };
}

/** Preprocesses a sample from nothing but its own counts, unless it is held to another. */
export async function prepared(work: Work, sample: Sample, order: number, keep = true): Promise<Prepared> {
  const { cells, half, heldTo, preprocessing } = sample;
  const selection = await selectionOf(work, sample);
  const preprocess = async (): Promise<Preprocessed> => {
    if (!heldTo) return work[keep ? "cachedTask" : "task"](order, "preprocess", selection, preprocessing);
    const whole = (await prepared(work, heldTo, priority.fit)).preprocessed;
    return half
      ? work.task(order, "heldForHalf", selection, whole, preprocessing.neighbours)
      : work.task(order, "heldForCells", whole, positionsIn(heldTo.cells, cells), preprocessing.neighbours);
  };
  return { selection, preprocessed: await preprocess() };
}
