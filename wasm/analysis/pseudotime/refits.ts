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

/** The ends of the root's tree, whichever node the root is in, once it is cut down to some of its nodes. */
function tipsOf({ tree }: Fitted, isKept: (node: number) => boolean): number[] {
  const paths = tree.lineages.map((nodes) => [...nodes].filter(isKept));
  const links = new Map<number, Set<number>>();
  for (const path of paths) {
    for (const [at, node] of path.entries())
      links.set(node, new Set([...(links.get(node) ?? []), ...path.slice(Math.max(0, at - 1), at + 2)]));
  }
  return [...links].filter(([, own]) => own.size === 2).map(([node]) => node);
}

/** A path that only stops short is no other branch, so tips are compared on the nodes that both trees reach. */
function branchChanges(reference: Fitted, fit: Fitted): Pick<FittedRefit, "gained" | "lost"> {
  const reaches = ({ tree }: Fitted, node: number): boolean => tree.lineages.some((nodes) => nodes.includes(node));
  const inBoth = (node: number): boolean => reaches(reference, node) && reaches(fit, node);
  const [gained, lost] = [
    [fit, reference],
    [reference, fit],
  ].map(([own, other]) => {
    const [all, shared, others] = [tipsOf(own, () => true), tipsOf(own, inBoth), tipsOf(other, inBoth)];
    const beyond = all.length > Math.max(2, shared.length) ? all.filter((tip) => !inBoth(tip)) : [];
    return [...shared.filter((tip) => !others.includes(tip)), ...beyond];
  });
  return { gained, lost };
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
    const { time } = reference.trajectory;
    const { forest } = fit.tree;
    return {
      forests: { groups: forest, cells: fit.cellForest },
      refit: {
        ...known,
        ...agreement,
        root: fit.root,
        rootRank: run.core.normalisedRanks(time)[fit.root],
        rootMoved: !plan.root.region.some((cell) => nodes.ofCell[cell] === nodes.ofCell[fit.root]),
        reversed: agreement.spearman < 0,
        end: fit.trajectory.end,
        components: fit.components,
        unreachable: fit.unreachable,
        edges: { from: forest.from, to: forest.to },
        ...branchChanges(reference, fit),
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
