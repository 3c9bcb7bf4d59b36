// A refit, set against the full fit.
import { InputError } from "../../model/errors.js";
import { asFailure } from "../../pipeline/contenders.js";
import type { Draw } from "../../pipeline/draws.js";
import { prepared } from "../../pipeline/samples.js";
import { priority, step } from "../../pipeline/step.js";
import type { Forest } from "../../runtime/core.js";
import { type Fitted, fullFit, ordered, type Plan, type Rules, renumbered, rulesOf } from "./fits.js";
import type { Diagnostics, FittedRefit, Refit } from "./results.js";
import { fittedRefits } from "./words.js";

export interface ComparedRefit {
  refit: Refit;
  /** Absent if it failed. */
  forests?: { groups: Forest; cells: Forest };
}

export async function referenceOf(plan: Plan, trajectory = plan.run.options.trajectory): Promise<Fitted> {
  const fit = await fullFit(plan, trajectory);
  if ("failure" in fit) {
    throw new InputError(
      `Pseudotime (${trajectory}) could not be fitted. ${fit.failure} Try another root or trajectory, or more neighbours.`,
    );
  }
  return fit;
}

interface Refitting extends Omit<Draw, "keep"> {
  rules: Rules;
  reference: Fitted;
}

const refitted = step(
  async (work, { sample, cells, rules, reference }: Refitting, { order, keep }): Promise<ComparedRefit> => {
    const { core } = work;
    const { time } = reference.trajectory;
    const known = { number: 0, drawn: cells.length };
    const fit = await prepared(work, sample, order, keep)
      // Ahead of other draws' preprocessing, so that few draws are in memory at once.
      .then((own) => ordered(work, rules, own, cells, order - 0.5))
      .then((found) => renumbered(found, cells, time.length), asFailure);
    if ("failure" in fit) return { refit: { ...known, failure: fit.failure } };
    const agreement = core.compareOrderings(time, fit.trajectory.time);
    if (Number.isNaN(agreement.spearman))
      return { refit: { ...known, failure: "The refit and the full fit reach too few of the same cells." } };
    const { forest, lineages } = fit.tree;
    const { gained, lost } = core.branchChanges(reference.tree.lineages, lineages);
    return {
      forests: { groups: forest, cells: fit.cellForest },
      refit: {
        ...known,
        ...agreement,
        root: fit.root,
        rootRank: core.normalisedRanks(time)[fit.root],
        rootMoved: !rules.root.some((cell) => rules.nodes.ofCell[cell] === rules.nodes.ofCell[fit.root]),
        reversed: agreement.spearman < 0,
        end: fit.trajectory.end,
        components: fit.components,
        unreachable: fit.unreachable,
        edges: { from: forest.from, to: forest.to },
        gained: [...gained],
        lost: [...lost],
        treeJaccard: core.edgeJaccard(reference.tree.forest, forest),
        cellTreeJaccard: core.edgeJaccard(reference.cellForest, fit.cellForest),
      },
    };
  },
);

/** `number` is no input of the step, since draws of the same donors share one fit. */
export async function comparedRefit(plan: Plan, { keep, ...draw }: Draw, number: number): Promise<ComparedRefit> {
  const inputs = {
    ...draw,
    rules: rulesOf(plan, plan.run.options.trajectory, true),
    reference: await referenceOf(plan),
  };
  const { refit, forests } = await refitted(plan.run, inputs, { order: priority.pseudotime, keep });
  return { refit: { ...refit, number }, forests };
}

export function diagnose(refits: Refit[]): Diagnostics {
  const fitted = fittedRefits(refits);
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
