// A refit, set against the full fit.
import type { Forest } from "../../core/pseudotime.js";
import { InputError } from "../../errors.js";
import type { Draw } from "./draws.js";
import { type Fitted, fitOfDraw, fullFit, type Plan, refitKey } from "./fits.js";
import { succeeded } from "./reading.js";
import type { Diagnostics, FittedRefit, Refit } from "./results.js";

export interface Judged {
  refit: Refit;
  /** Absent if it failed. */
  forests?: { groups: Forest; cells: Forest };
}

export async function referenceOf(plan: Plan): Promise<Fitted> {
  const { trajectory } = plan.run.options;
  const fit = await fullFit(plan, trajectory);
  if ("failure" in fit) {
    throw new InputError(
      `Pseudotime (${trajectory}) could not be fitted. ${fit.failure} Try another root or trajectory, or more neighbours.`,
    );
  }
  return fit;
}

/** The ends of the root's tree, whichever of its nodes the root is in. */
function tipsOf({ tree: { lineages, root } }: Fitted): number[] {
  const isRootTip = new Set(lineages.map((nodes) => nodes[1])).size === 1;
  return [...lineages.map((nodes) => nodes[nodes.length - 1]), ...(isRootTip ? [root] : [])];
}

export async function judged(plan: Plan, draw: Draw, number: number): Promise<Judged> {
  const { run, nodes } = plan;
  const { refit, forests } = await run.cached(["refit", ...refitKey(plan, draw)], async (): Promise<Judged> => {
    const [reference, fit] = await Promise.all([referenceOf(plan), fitOfDraw(plan, draw)]);
    const known = { number, drawn: draw.cells.length };
    if ("failure" in fit) return { refit: { ...known, failure: fit.failure } };
    const agreement = run.core.compareOrderings(reference.trajectory.time, fit.trajectory.time);
    if (Number.isNaN(agreement.spearman))
      return { refit: { ...known, failure: "The refit and the full fit reach too few of the same cells." } };
    const [before, after] = [tipsOf(reference), tipsOf(fit)];
    const { forest } = fit.tree;
    return {
      forests: { groups: forest, cells: fit.cellForest },
      refit: {
        ...known,
        ...agreement,
        root: fit.root,
        rootMoved: nodes.ofCell[fit.root] !== nodes.ofCell[reference.root],
        reversed: agreement.spearman < 0,
        end: fit.trajectory.end,
        components: fit.components,
        unreachable: fit.unreachable,
        edges: { from: forest.from, to: forest.to },
        gained: after.filter((tip) => !before.includes(tip)),
        lost: before.filter((tip) => !after.includes(tip)),
        treeJaccard: run.core.edgeJaccard(reference.tree.forest, forest),
        cellTreeJaccard: run.core.edgeJaccard(reference.cellForest, fit.cellForest),
      },
    };
  });
  // Draws of the same donors share one cached fit.
  return { refit: { ...refit, number }, forests };
}

export function diagnose(refits: Refit[]): Diagnostics {
  const fitted = succeeded(refits);
  const count = (applies: (refit: FittedRefit) => boolean): number => fitted.filter(applies).length;
  return {
    failed: refits.length - fitted.length,
    disconnected: count(({ unreachable }) => unreachable > 0),
    reversed: count(({ reversed }) => reversed),
    rootMoved: count(({ rootMoved }) => rootMoved),
    branchGained: count(({ gained }) => gained.length > 0),
    branchLost: count(({ lost }) => lost.length > 0),
  };
}
