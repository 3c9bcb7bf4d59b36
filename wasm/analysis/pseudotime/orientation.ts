// Whether a root that was inferred from the velocities says which end of the order comes first.
import { picked } from "../../arrays.js";
import { oneSeed } from "../coherence.js";
import { cyclesIn } from "../direction/cycles.js";
import { isClear } from "../direction/results.js";
import { fewestVelocityGenes } from "../fit.js";
import { latentTime } from "../fit-stage.js";
import { geneMethod } from "../method-traits.js";
import { type Method, needsTwins } from "../options.js";
import type { CellMap } from "../results.js";
import { priority, type Run } from "../run.js";
import { builtIn } from "../selection/contenders.js";
import { isCalled } from "../signal/results.js";
import { flowsBetween, testedOf } from "../signal/signal.js";
import { halvesOf } from "../split.js";
import { type Plan, planOf } from "./fits.js";
import { rootRuleOf } from "./options.js";
import type { RootDoubt } from "./results.js";

/** A root in the middle of a lineage has flow towards it in only some stretch of the order. */
const stretches = 5;

async function halvesAgree(run: Run, rank: Float32Array): Promise<boolean> {
  const { dispersion } = run.options;
  const name = geneMethod(run.options);
  const [{ velocities }, halves] = await Promise.all([
    oneSeed(run, dispersion, name, 0),
    halvesOf(run, dispersion, 0, priority.checks),
  ]);
  if (velocities.some(({ genes }) => genes.length < fewestVelocityGenes)) return false;
  const regions = halves.map(({ key, preprocessed }, side) =>
    run.cached(["half's root", key, run.method(name)], () =>
      run.task(priority.checks, "inferredRoot", velocities[side], preprocessed.neighbours, run.method(name)),
    ),
  );
  return (await Promise.all(regions)).every((region) => run.core.quantile(picked(rank, region), 0.5) < 0.5);
}

/** Nothing if the order is oriented, as it always is by a root that the user gave. */
export async function rootDoubt({ run, nodes }: Plan, time: Float32Array): Promise<RootDoubt | undefined> {
  const { options } = run;
  if (rootRuleOf(options) !== "inferred") return undefined;
  const tested = await testedOf(run, builtIn(geneMethod(options), options.dispersion));
  if (!tested || !isCalled(tested.signal.p)) return "no signal";
  const boundaries = await flowsBetween(run, tested, nodes.ofCell, nodes.count);
  if (cyclesIn(boundaries, nodes.names).length > 0) return "cycle";
  const rank = run.core.normalisedRanks(time);
  const { excess, neighbours, signal } = tested;
  const testing = { seed: options.seed, signalP: signal.p };
  const flows = await run.task(priority.checks, "flowsAlong", excess, neighbours, rank, stretches, testing);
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
