import { range } from "../../arrays.js";
import type { EdgeCounts } from "../../core/pseudotime.js";
import { latentTime } from "../fit-stage.js";
import { geneMethod } from "../method-traits.js";
import type { Method } from "../options.js";
import type { CellMap } from "../results.js";
import type { Report, Run } from "../run.js";
import { drawOf } from "./draws.js";
import { missingVelocities, planOf, refitsVelocities } from "./fits.js";
import { rootDoubt } from "./orientation.js";
import { cellEdges, cellTreeOf, groupEdges, layoutOf } from "./paths.js";
import { succeeded } from "./reading.js";
import { diagnose, type Judged, judged, referenceOf } from "./refits.js";
import type { Pseudotime } from "./results.js";
import { describeRoot } from "./roots.js";
import { betweenHalves, stabilityOf, widthsOf, withinParts } from "./stability.js";

/** In units of one preprocessing. */
export function refitCost(run: Run): number {
  return 1 + (refitsVelocities(run) ? 2 + run.cost(geneMethod(run.options)) : 0);
}

export async function pseudotimeStage(run: Run, map: Promise<CellMap>, report: Report): Promise<void> {
  const { core, options } = run;
  const failure = await missingVelocities(run);
  if (failure) return report(1, (findings) => Object.assign(findings, { pseudotimeFailure: failure }));
  const plan = await planOf(run, map);
  const reference = await referenceOf(plan);
  const { time, end } = reference.trajectory;
  const root = describeRoot(run, plan.root.region, reference.root);
  const doubt = await rootDoubt(plan, time);
  const layout = layoutOf(plan, reference, await map);

  const finished: Judged[] = [];
  const record = (share: number, rest: Partial<Pseudotime> = {}): void =>
    report(share, (findings) => {
      const all = finished.filter(Boolean);
      const refits = all.map(({ refit }) => refit);
      const stability = stabilityOf(core, time, succeeded(refits));
      findings.pseudotime = {
        root,
        oriented: doubt === undefined,
        rootDoubt: doubt,
        end,
        time,
        components: reference.components,
        unreachable: reference.unreachable,
        ...stability,
        ownTimes: {},
        spread: run.measure(widthsOf(stability)),
        refits,
        diagnostics: diagnose(refits),
        tree: { ...layout, ...groupEdges(core, reference, all) },
        ...rest,
      };
    });
  record(0);
  await Promise.all(
    range(options.refits).map(async (refit) => {
      finished[refit] = await judged(plan, drawOf(run, refit), refit + 1);
      record(0.99 / options.refits);
    }),
  );
  const fitted = succeeded(finished.map(({ refit }) => refit));
  const within = withinParts(plan, reference, fitted);
  const againstOwnTime = async (method: Method): Promise<[Method, number][]> => {
    const own = await latentTime(run, method, map);
    return own ? [[method, core.compareOrderings(time, own).spearman]] : [];
  };
  record(0.01, {
    cellTree: cellTreeOf(core, reference, finished),
    betweenHalves: options.perturbation === "halves" ? betweenHalves(core, fitted) : undefined,
    within: await within,
    ownTimes: Object.fromEntries((await Promise.all(options.methods.map(againstOwnTime))).flat()),
  });
}

export async function cellTreeEdges(run: Run, map: Promise<CellMap>): Promise<EdgeCounts> {
  const plan = await planOf(run, map);
  const reference = await referenceOf(plan);
  const refits = range(run.options.refits).map((refit) => judged(plan, drawOf(run, refit), refit + 1));
  return cellEdges(run.core, reference, await Promise.all(refits));
}
