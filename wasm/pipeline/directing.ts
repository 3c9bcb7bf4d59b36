// With vast data no worker can hold every cell's velocities, so arrows and the signal come from a random sample of cells.
import { positionsIn } from "../model/arrays.js";
import { restrictedMap } from "./map.js";
import type { CellMap } from "./results.js";
import type { Run } from "./run.js";

/** Next to that of `maxCells`. */
const directingStream = 2 ** 31 + 1;

/** The run whose fits give directions. The sample is preprocessed and fitted as if there were no other cells. */
export function directingRun(run: Run): Run {
  if (!run.isVast) return run;
  const { core, options, cells } = run;
  const fraction = run.heldCells() / cells.index.length;
  return run.ofSomeCells(
    core.subsample(cells.index.length, { seed: options.seed, refit: directingStream, fraction }),
    {},
  );
}

/** The map of a run on some of another's cells. */
export function mapOfPart(full: Run, part: Run, map: Promise<CellMap>): Promise<CellMap> {
  return part === full
    ? map
    : map.then((whole) => restrictedMap(whole, positionsIn(full.cells.index, part.cells.index)));
}

export function directing(run: Run, map: Promise<CellMap>): [Run, Promise<CellMap>] {
  const part = directingRun(run);
  return [part, mapOfPart(run, part, map)];
}
