import { range } from "../../model/arrays.js";
import { referenceMethod } from "../../model/method-traits.js";
import { type Comparison, trajectories } from "../../model/pseudotime-options.js";
import { allCells, ofCells, subsampleOf } from "../../pipeline/draws.js";
import type { CellMap } from "../../pipeline/results.js";
import type { Run } from "../../pipeline/run.js";
import { Ticks } from "../../runtime/progress.js";
import type { Advance } from "../analysis.js";
import { fullFit, missingVelocities, type Plan, planOf, refitCost } from "./fits.js";
import { comparedRefit, diagnose } from "./refits.js";
import type { Agreement, Comparisons, FractionRow, ParameterRow, TrajectoryComparison } from "./results.js";
import { agreementsOf } from "./stability.js";
import { fittedRefits } from "./words.js";

const grid = { fraction: [0.2, 0.35, 0.5, 0.65, 0.8, 0.95], neighbours: [10, 20, 30, 60], components: [5, 10, 30, 50] };
const mostRefitsPerFraction = 20;
const noAgreement: Agreement = { shared: 0, spearman: Number.NaN, displacement: Number.NaN, pairwise: Number.NaN };

/** The grid's values and the user's own. */
function valuesOf({ options }: Run, name: keyof typeof grid): number[] {
  return [...new Set([...grid[name], options[name]])].sort((a, b) => a - b);
}

function refitsPerFraction({ options }: Run): number {
  return Math.min(options.refits, mostRefitsPerFraction);
}

async function byFraction(plan: Plan, ticks: Ticks): Promise<FractionRow[]> {
  const { run } = plan;
  const [fractions, count] = [valuesOf(run, "fraction"), refitsPerFraction(run)];
  const all = await ticks.all(
    fractions.flatMap((fraction) =>
      range(count).map((at) => comparedRefit(plan, subsampleOf(run, at, fraction), at + 1)),
    ),
  );
  return fractions.map((fraction, row) => {
    const refits = all.slice(row * count, (row + 1) * count).map(({ refit }) => refit);
    const fitted = fittedRefits(refits);
    return {
      fraction,
      refits: count,
      ...agreementsOf(run.core, fitted),
      treeJaccard: Float32Array.from(fitted, ({ treeJaccard }) => treeJaccard),
      diagnostics: diagnose(refits),
    };
  });
}

async function withParameters(plan: Plan, neighbours: number, components: number): Promise<ParameterRow> {
  const { run } = plan;
  const { refit } = await comparedRefit(plan, ofCells(run, allCells(run), { neighbours, components }), 1);
  if ("failure" in refit)
    return { neighbours, components, ...noAgreement, treeJaccard: Number.NaN, unreachable: 0, failure: refit.failure };
  const { shared, spearman, displacement, pairwise, treeJaccard, unreachable } = refit;
  return { neighbours, components, shared, spearman, displacement, pairwise, treeJaccard, unreachable };
}

function byParameters(plan: Plan, ticks: Ticks): Promise<ParameterRow[]> {
  return ticks.all(
    valuesOf(plan.run, "neighbours").flatMap((neighbours) =>
      valuesOf(plan.run, "components").map((components) => withParameters(plan, neighbours, components)),
    ),
  );
}

async function byTrajectory(plan: Plan, ticks: Ticks): Promise<TrajectoryComparison> {
  const { core } = plan.run;
  const found = await ticks.all(trajectories.map((trajectory) => fullFit(plan, trajectory)));
  const fits: TrajectoryComparison["fits"] = found.map((fit, at) => ({
    trajectory: trajectories[at],
    ...("failure" in fit ? { failure: fit.failure } : { rank: core.normalisedRanks(fit.trajectory.time) }),
  }));
  const pairs = fits.flatMap((first, at) =>
    fits.slice(at + 1).map((second) => {
      const { shared, spearman, displacement, pairwise } =
        first.rank && second.rank ? core.compareOrderings(first.rank, second.rank) : noAgreement;
      return { first: first.trajectory, second: second.trajectory, shared, spearman, displacement, pairwise };
    }),
  );
  return { fits, pairs };
}

const comparers: { [Name in Comparison]: (plan: Plan, ticks: Ticks) => Promise<Comparisons[Name]> } = {
  fractions: byFraction,
  parameters: byParameters,
  trajectories: byTrajectory,
};

export function comparisonCost(run: Run, name: Comparison): number {
  return {
    fractions: 0.7 * grid.fraction.length * refitsPerFraction(run) * refitCost(run),
    parameters: grid.neighbours.length * grid.components.length * refitCost(run),
    trajectories: 4 + run.cost(referenceMethod(run.options)),
  }[name];
}

export async function comparisonStage(
  run: Run,
  name: Comparison,
  map: Promise<CellMap>,
  advance: Advance,
): Promise<void> {
  if (await missingVelocities(run)) return advance(1);
  const found = await comparers[name](await planOf(run, map), new Ticks(advance, 0.99));
  advance(0.01, (findings) => {
    findings.comparisons = { ...findings.comparisons, [name]: found };
  });
}
