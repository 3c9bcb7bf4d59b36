// How many workers an analysis can afford. The constants fit the peak of a browser with 100,000 cells, and the twins'
// share is counted from their arrays.
import { InputError } from "../model/errors.js";
import { traits } from "../model/method-traits.js";
import { needsTwins, type Options } from "../model/options.js";

const gigabyte = 2 ** 30;
const mostInWorker = 3.8 * gigabyte;
/** The rest is for the system and other programs. */
const usableShare = 0.75;

interface Job {
  options: Options;
  cells: number;
  /** How many are fitted. */
  genes: number;
  packedBytes: number;
}

/** In bytes: what the analysis needs once, and in each worker. */
function needs({ options, cells, genes, packedBytes: packed }: Job): { shared: number; worker: number } {
  const values = cells * genes;
  const slow = options.methods.filter((name) => traits[name].slow);
  const trainedCopies = slow.some((name) => traits[name].trained) ? (options.extrinsic ? 40 : 14) : 0;
  const inWorker = Math.max(5 * values + 9000 * cells, 4 * values * Math.max(trainedCopies, slow.length > 0 ? 4 : 0));
  return {
    shared: 0.2 * gigabyte + packed + 20 * slow.length * values + (needsTwins(options) ? 22_000 : 14_000) * cells,
    worker: 0.1 * gigabyte + packed + inWorker,
  };
}

/** Throws, and offers a subsample, if even one worker is too many. */
export function affordableWorkers(job: Job, memory: number): number {
  const usable = usableShare * memory;
  const workersFor = (cells: number): number => {
    const { shared, worker } = needs({ ...job, cells });
    return worker > mostInWorker ? 0 : Math.floor((usable - shared) / worker);
  };
  const { cells } = job;
  if (workersFor(cells) > 0) return workersFor(cells);

  let maxCells = 100 * Math.floor(cells / 100);
  while (maxCells > 0 && workersFor(maxCells) < 1) maxCells -= 100;
  const { shared, worker } = needs({ ...job, cells });
  const size = (bytes: number): string => `${(bytes / gigabyte).toFixed(2)} GB`;
  const shortfall =
    shared + worker > usable
      ? `about ${size(shared + worker)}, and ${size(usable)} of the ${size(memory)} of memory can be spared`
      : `about ${size(worker)} in one worker, which can have ${size(mostInWorker)}`;
  const advice =
    maxCells > 0
      ? `A random ${maxCells} of them would fit (--max-cells)`
      : "No subsample would fit: it needs more memory (--memory)";
  throw new InputError(`These ${cells} cells need ${shortfall}. ${advice}.`, maxCells > 0 ? { maxCells } : undefined);
}
