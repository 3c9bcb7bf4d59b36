import { positionsWhere, range } from "../../arrays.js";
import { oneSeed } from "../coherence.js";
import { wholeFit } from "../fit.js";
import type { Method } from "../options.js";
import type { Run } from "../run.js";
import { inMsUnits } from "../velocities.js";
import type { UnseenSpeed } from "./results.js";

const namedShare = 0.9;

/** A gene is unseen if the two halves both use it in under half of the splits. */
export async function unseenSpeed(run: Run, name: Method): Promise<UnseenSpeed> {
  const { dispersion, seeds } = run.options;
  const { genes, values } = inMsUnits((await wholeFit(run, name)).velocities);
  const splits = await Promise.all(range(seeds).map((replicate) => oneSeed(run, dispersion, name, replicate)));
  const inBoth = splits.map((split) => new Set(split.genes));
  const squares = run.core.meanSquares(values, genes.length);
  const unseen = positionsWhere(genes, (gene) => 2 * inBoth.filter((used) => used.has(gene)).length < seeds);
  unseen.sort((a, b) => squares[b] - squares[a]);
  const total = unseen.reduce((sum, at) => sum + squares[at], 0);
  let named = 0;
  for (let held = 0; held < namedShare * total; named++) held += squares[unseen[named]];
  return {
    share: total / squares.reduce((sum, square) => sum + square, 0) || 0,
    genes: unseen.slice(0, named).map((at) => genes[at]),
  };
}
