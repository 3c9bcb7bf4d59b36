import { range } from "../../model/arrays.js";
import { cellsPerGroup } from "../../model/groups.js";
import type { Method } from "../../model/options.js";
import { rootRuleOf } from "../../model/pseudotime-options.js";
import { drawOf } from "../../pipeline/draws.js";
import type { CellMap } from "../../pipeline/results.js";
import { latentTime } from "../../pipeline/roots.js";
import type { Run } from "../../pipeline/run.js";
import type { EdgeCounts } from "../../runtime/core.js";
import type { Advance } from "../analysis.js";
import { missingVelocities, planOf, redoesRoot } from "./fits.js";
import { rootDoubt } from "./orientation.js";
import { cellEdges, cellTreeOf, groupEdges, layoutOf } from "./paths.js";
import { type ComparedRefit, comparedRefit, diagnose, referenceOf } from "./refits.js";
import type { Pseudotime, Root } from "./results.js";
import { betweenHalves, stabilityOf, widthsOf, withinParts } from "./stability.js";
import { fittedRefits } from "./words.js";

function describeRoot(run: Run, region: Uint32Array, cell: number): Root {
  const perGroup = cellsPerGroup(
    region.map((member) => run.cells.group[member]),
    run.groups.names.length,
  );
  const most = Math.max(...perGroup);
  return {
    rule: rootRuleOf(run.options),
    redone: redoesRoot(run),
    cell,
    cells: region.length,
    group: perGroup.indexOf(most),
    share: most / region.length,
  };
}

export async function pseudotimeStage(run: Run, map: Promise<CellMap>, advance: Advance): Promise<void> {
  const { core, options } = run;
  const failure = await missingVelocities(run);
  if (failure) return advance(1, (findings) => Object.assign(findings, { pseudotimeFailure: failure }));
  const plan = await planOf(run, map);
  const reference = await referenceOf(plan);
  const { time, end } = reference.trajectory;
  const root = describeRoot(run, plan.root, reference.root);
  const doubt = await rootDoubt(plan, time);
  const layout = layoutOf(plan, reference, await map);

  const finished: ComparedRefit[] = [];
  const record = (share: number, rest: Partial<Pseudotime> = {}): void =>
    advance(share, (findings) => {
      const all = finished.filter(Boolean);
      const refits = all.map(({ refit }) => refit);
      const stability = stabilityOf(core, time, fittedRefits(refits));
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
      finished[refit] = await comparedRefit(plan, drawOf(run, refit), refit + 1);
      record(0.99 / options.refits);
    }),
  );
  const fitted = fittedRefits(finished.map(({ refit }) => refit));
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
  const refits = range(run.options.refits).map((refit) => comparedRefit(plan, drawOf(run, refit), refit + 1));
  return cellEdges(run.core, reference, await Promise.all(refits));
}
