import { picked, range } from "../model/arrays.js";
import { geneBlocks } from "../model/method-traits.js";
import type { Options } from "../model/options.js";
import type { BlockLayers, Field, Graph, Preprocessed, Slopes, Training } from "../runtime/core.js";
import { wholeField, wholeFit } from "./fit.js";
import { cellMap } from "./map.js";
import { namedRootRegion } from "./named-roots.js";
import type { CellMap } from "./results.js";
import { latentTime } from "./roots.js";
import { type Run, wholeSample } from "./run.js";
import { priority } from "./step.js";
import { inMsUnits } from "./velocities.js";

/** Gene after gene. A gene that the method did not fit has missing values. */
export interface FitBlock extends Omit<BlockLayers, "residual"> {
  velocity: Float32Array;
  /** Each gene's own time, if the method has one. */
  time?: Float32Array;
}

/** One method on all counts, with everything that went into it. */
export interface SingleFit {
  /** Positions in the file of the cells that were fitted. */
  cells: Uint32Array;
  shallowCells: number;
  options: Options;
  preprocessed: Preprocessed;
  /** For each of `preprocessed.genes`. */
  slopes: Slopes;
  connectivities: Graph;
  map: CellMap;
  field: Field;
  latentTime?: Float32Array;
  /** Empty unless the model is trained. */
  training: Training;
  /** The matrices, a block of `preprocessed.genes` at a time, since together they may not fit in memory. */
  blocks(): AsyncGenerator<FitBlock>;
}

const blocksAhead = 2;

/** For work that a failure elsewhere, or a reader that stops early, would leave unawaited. */
function unwatched<Value>(work: Promise<Value>): Promise<Value> {
  work.catch(() => {});
  return work;
}

export async function singleFit(run: Run): Promise<SingleFit> {
  const [name] = run.options.methods;
  namedRootRegion(run);
  const map = cellMap(run);
  run.requireNotVast();
  const rest = unwatched(Promise.all([wholeField(run, name, map), latentTime(run, name, map), map]));
  const [sample, { slopes, velocities: fitted, training }] = await Promise.all([wholeSample(run), wholeFit(run, name)]);
  const { preprocessed } = sample;
  const velocities = inMsUnits(fitted);
  const cells = run.cells.index.length;
  const rowOf = new Map(Array.from(velocities.genes, (gene, row) => [gene, row]));
  const withUsed = (into: Float32Array, genes: Uint32Array, from: Float32Array): Float32Array => {
    genes.forEach((gene, at) => {
      const row = rowOf.get(gene);
      if (row !== undefined) into.set(from.subarray(row * cells, (row + 1) * cells), at * cells);
    });
    return into;
  };
  const block = async (positions: Uint32Array): Promise<FitBlock> => {
    const genes = positions.map((at) => preprocessed.genes[at]);
    const gamma = picked(slopes.gamma, positions);
    const { residual, ...layers } = await run.task(priority.checks, "blockLayers", sample, genes, gamma);
    const blank = new Float32Array(residual.length).fill(Number.NaN);
    const times = velocities.time.length > 0 ? withUsed(blank, genes, velocities.time) : undefined;
    return { ...layers, velocity: withUsed(residual, genes, velocities.values), time: times };
  };
  const blocks = geneBlocks(Uint32Array.from(range(preprocessed.genes.length)), cells);
  // The field takes one worker, so the others start on the matrices.
  const early = blocks.slice(0, blocksAhead).map((positions) => unwatched(block(positions)));
  const connectivities = run.core.connectivities(preprocessed.neighbours);
  const [field, time, shownMap] = await rest;
  return {
    ...structuredClone({
      cells: run.cells.index,
      shallowCells: run.leftOut.shallow,
      options: run.options,
      preprocessed,
      slopes,
      connectivities,
      map: shownMap,
      field,
      latentTime: time,
      training,
    }),
    async *blocks() {
      const started = early.splice(0);
      for (const positions of blocks.slice(started.length)) {
        // The workers make the next blocks while the caller uses this one.
        if (started.push(unwatched(block(positions))) > blocksAhead) yield* started.splice(0, 1);
      }
      yield* started;
    },
  };
}
