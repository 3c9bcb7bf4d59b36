// Whether a root that was inferred from the velocities says which end of the order comes first.
import { picked } from "../../model/arrays.js";
import { referenceMethod } from "../../model/method-traits.js";
import { needsTwins } from "../../model/needs.js";
import type { Method } from "../../model/options.js";
import { rootRuleOf } from "../../model/pseudotime-options.js";
import { cyclesIn, isCalled, isClear } from "../../pipeline/calls.js";
import { directed, fewestVelocityGenes } from "../../pipeline/fit.js";
import { oneSeed } from "../../pipeline/halves.js";
import type { CellMap } from "../../pipeline/results.js";
import { latentTime } from "../../pipeline/roots.js";
import { halfOf, type Run } from "../../pipeline/run.js";
import { prepared } from "../../pipeline/samples.js";
import { flowsBetween, labelling, testedMethod } from "../../pipeline/signal-test.js";
import { priority } from "../../pipeline/step.js";
import { isTerminal, type Plan, planOf } from "./fits.js";
import type { RootDoubt } from "./results.js";

/** A root in the middle of a lineage has flow towards it in only some stretch of the order. */
const stretches = 5;

async function halvesAgree(run: Run, rank: Float32Array): Promise<boolean> {
  const name = referenceMethod(run.options);
  const { velocities } = await oneSeed(run, name, 0);
  if (velocities.some(({ genes }) => genes.length < fewestVelocityGenes)) return false;
  const regions = velocities.map(async (own, side) => {
    const half = await prepared(run, halfOf(run, 0, side), priority.checks);
    return run.cachedTask(priority.checks, "inferredRoot", directed(half, own, run.method(name)));
  });
  return (await Promise.all(regions)).every((region) => run.core.quantile(picked(rank, region), 0.5) < 0.5);
}

/** Nothing if the order is oriented, as it always is by a root that the user gave. */
export async function rootDoubt(plan: Plan, time: Float32Array): Promise<RootDoubt | undefined> {
  const { run, nodes, root } = plan;
  const { options } = run;
  if (rootRuleOf(options) !== "inferred") return undefined;
  const tested = await testedMethod(run, referenceMethod(options));
  if (!isCalled(tested.signal.p)) return "no signal";
  if (2 * root.filter((cell) => isTerminal(plan, nodes.ofCell[cell])).length > root.length)
    return "in a terminal state";
  const boundaries = await flowsBetween(run, tested, labelling(run, nodes.ofCell, nodes.count));
  if (cyclesIn(boundaries, nodes.names).length > 0) return "cycle";
  const rank = run.core.normalisedRanks(time);
  const { excess, neighbours, signal } = tested;
  const testing = { seed: options.seed, signalP: signal.p };
  const flows = await run.cachedTask(priority.checks, "flowsAlong", excess, neighbours, rank, stretches, testing);
  // A doubt needs no correction for multiple tests: a false one only asks the user for a root.
  if (flows.some(({ net, p }) => net < 0 && isCalled(p))) return "flow against it";
  if (!isClear(flows[stretches])) return "no flow along it";
  return (await halvesAgree(run, rank)) ? undefined : "halves disagree";
}

/** The same for a method's own time. If no twins are fitted, an inferred root is untested and orients nothing. */
export async function isTimeOriented(run: Run, name: Method, map: Promise<CellMap>): Promise<boolean> {
  if (rootRuleOf(run.options) !== "inferred") return true;
  const time = needsTwins(run.options) ? await latentTime(run, name, map) : undefined;
  return time !== undefined && (await rootDoubt(await planOf(run, map), time)) === undefined;
}
