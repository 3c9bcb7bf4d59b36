// How many workers an analysis can afford. The constants fit the peak of a browser with 100,000 cells and of the
// command with a million, and the twins' share is counted from their arrays.
import { InputError } from "../model/errors.js";
import { traits } from "../model/method-traits.js";
import { needsFates, needsTwins } from "../model/needs.js";
import type { Options } from "../model/options.js";
import { hasInformative } from "../model/selection-options.js";

const gigabyte = 2 ** 30;
const mostInWorker = 3.8 * gigabyte;
/** The rest is for the system and other programs. */
const usableShare = 0.75;

export interface Job {
  options: Options;
  cells: number;
  /** How many are fitted. */
  genes: number;
  packedBytes: number;
  cellsInFile: number;
  /** Whether the workers see one copy of the packed counts. */
  sharesCounts: boolean;
  /** The most that the cache keeps. */
  cacheBytes: number;
  /** Of so many cells, how many have their velocities kept. */
  heldCells(cells: number): number;
}

/** For each cell, what the cache keeps beyond the results of a default analysis: graphs, walks and thinned fits. */
function cachedPerCell({ options, genes }: Job): number {
  const { seeds, redoPreprocessing, resamples, only } = options;
  const graphs =
    2 * Math.max(0, seeds - 5) + (redoPreprocessing ? 0.4 * resamples : 0) + (needsFates(options) ? 30 : 0);
  return 400 * graphs + (only.includes("forecast") ? 200 * genes : 0);
}

/** In bytes: what the analysis needs once, in each worker, and of that in the worker's Wasm memory. */
function needs(job: Job) {
  const { options, cells, genes, packedBytes: packed, cellsInFile, sharesCounts, heldCells } = job;
  const held = heldCells(cells);
  const values = held * genes;
  const slow = options.methods.filter((name) => traits[name].slow);
  const trainedCopies = slow.some((name) => traits[name].trained) ? (options.extrinsic ? 40 : 14) : 0;
  const ofMatrices = Math.max(5 * values + 9000 * held, 4 * values * Math.max(trainedCopies, slow.length > 0 ? 4 : 0));
  // Controls are matched on a graph from all genes, whose matrix takes eight bytes for about each packed one.
  const ofAllGenes = hasInformative(options) ? (8 * packed * held) / cellsInFile : 0;
  const inWasm = 0.1 * gigabyte + Math.max(ofMatrices, ofAllGenes) + 1000 * (cells - held);
  const ofResults = 20 * slow.length * values + (needsTwins(options) ? 22_000 : 14_000) * held + 3000 * (cells - held);
  // Vast data's graphs are large enough for their copies in messages to count.
  const inScript = (sharesCounts ? 0 : packed) + 2500 * (cells - held);
  const cached = Math.min(job.cacheBytes, cachedPerCell(job) * cells);
  return { shared: 0.2 * gigabyte + packed + ofResults + cached, worker: inWasm + inScript, inWasm };
}

export function plannedBytes(job: Job, workers: number): number {
  const { shared, worker } = needs(job);
  return shared + workers * worker;
}

function workersFor(job: Job, memory: number): number {
  const { shared, worker, inWasm } = needs(job);
  return inWasm > mostInWorker ? 0 : Math.floor((usableShare * memory - shared) / worker);
}

/** The most of the job's cells that one worker could take, in whole hundreds. */
export function affordableCells(job: Job, memory: number): number {
  let cells = 100 * Math.floor(job.cells / 100);
  while (cells > 0 && workersFor({ ...job, cells }, memory) < 1) cells -= 100;
  return cells;
}

/** Throws, and offers a subsample, if even one worker is too many. */
export function affordableWorkers(job: Job, memory: number): number {
  if (workersFor(job, memory) > 0) return workersFor(job, memory);
  const [{ cells }, usable, maxCells] = [job, usableShare * memory, affordableCells(job, memory)];
  const { shared, worker, inWasm } = needs(job);
  const size = (bytes: number): string => `${(bytes / gigabyte).toFixed(2)} GB`;
  const shortfall =
    shared + worker > usable
      ? `about ${size(shared + worker)}, and ${size(usable)} of the ${size(memory)} of memory can be spared`
      : `about ${size(inWasm)} in one worker, which can have ${size(mostInWorker)}`;
  const advice =
    maxCells > 0
      ? `A random ${maxCells} of them would fit (--max-cells)`
      : "No subsample would fit: it needs more memory (--memory)";
  throw new InputError(`These ${cells} cells need ${shortfall}. ${advice}.`, maxCells > 0 ? { maxCells } : undefined);
}
