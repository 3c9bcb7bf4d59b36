// Net flow between groups, and whether it keeps its sign along one lineage.
import type { Boundary } from "../../core/fit.js";
import { InputError, listed } from "../../errors.js";
import { groupNamed, named } from "../groups.js";
import { priority, type Report, type Run } from "../run.js";
import { asFailure, builtInFit, type Contender } from "../selection/contenders.js";
import { type Flow, isClear, type LineageFit, perturbations, type SignTally, type TestedLineage } from "./results.js";
import { type Trial, trialsOf } from "./trials.js";

export function flowsOf(run: Run): Promise<Boundary[]> {
  const { groups, cells, options } = run;
  const [name] = options.methods;
  return run.cached(["flows", run.method(name), groups.column, options.seed], async () => {
    const fit = await builtInFit(run, name);
    return run.task(
      priority.checks,
      "boundaryFlows",
      ...fit.directed,
      cells.group,
      groups.ungrouped ?? groups.names.length,
      options.seed,
    );
  });
}

/** An entry is a group, or several with commas or arrows between them. A real name wins. */
export function lineageOf({ options, groups, cells }: Run): number[] {
  const names = (options.lineage ?? []).flatMap((entry) =>
    named(entry, groups.names) >= 0 ? [entry] : entry.split(/\s*(?:,|-?>|→)\s*/).map((name) => name.trim()),
  );
  const lineage = names.map((name) => groupNamed(groups, name));
  if (lineage.length === 1 || new Set(lineage).size < lineage.length)
    throw new InputError(`A lineage (--lineage) needs two or more different groups, not ${listed(names)}.`);
  const empty = names.filter((_, at) => cells.perGroup[lineage[at]] === 0);
  if (empty.length > 0)
    throw new InputError(`The lineage (--lineage) passes through ${listed(empty)}, where no cell is analysed.`);
  return lineage;
}

function along(lineage: number[], boundaries: Boundary[]): Flow[] {
  return lineage.slice(1).map((to, at) => {
    const from = lineage[at];
    const found = boundaries.find((own) => own.from === Math.min(from, to) && own.to === Math.max(from, to));
    return found
      ? { net: from < to ? found.net : -found.net, null: found.null }
      : { net: Number.NaN, null: Number.NaN };
  });
}

function tried(run: Run, lineage: number[], { key, cells, fit, ...about }: Trial): Promise<LineageFit> {
  const { options, groups } = run;
  const count = groups.names.length;
  const inputs = ["lineage", run.method(options.methods[0]), groups.column, lineage, options.seed, key];
  return run.cached(inputs, async () => {
    const group = cells.map((cell) => (lineage.includes(run.cells.group[cell]) ? run.cells.group[cell] : count));
    try {
      const directed = await fit();
      if (!directed) throw new InputError("It has no fit on whole counts.");
      return {
        ...about,
        flows: along(
          lineage,
          await run.task(priority.lineage - 0.2, "boundaryFlows", ...directed, group, count, options.seed),
        ),
      };
    } catch (error) {
      return { ...about, flows: along(lineage, []), ...asFailure(error) };
    }
  });
}

function tallyOf(full: Flow, flows: Flow[]): SignTally {
  const kept = flows.filter(({ net }) => net * full.net > 0);
  return {
    of: flows.filter(({ net }) => !Number.isNaN(net)).length,
    kept: kept.length,
    clear: kept.filter(isClear).length,
  };
}

export async function lineageStage(
  run: Run,
  outside: Pick<Contender, "name" | "key" | "whole">[],
  report: Report,
): Promise<void> {
  const groups = lineageOf(run);
  const [flows, trials] = await Promise.all([flowsOf(run), trialsOf(run, groups, outside)]);
  const full = along(groups, flows);
  const done: TestedLineage["columns"] = [];
  const show = (share: number): void =>
    report(share, (findings) => {
      findings.lineage = { groups, full, columns: done.filter(Boolean) };
    });
  show(0.01);
  const count = Object.values(trials).flat().length;
  await Promise.all(
    perturbations.map(async (perturbation, at) => {
      if (trials[perturbation].length === 0) return;
      const fits = await Promise.all(
        trials[perturbation].map((trial) => tried(run, groups, trial).finally(() => report(0.99 / count))),
      );
      done[at] = {
        perturbation,
        fits,
        tallies: full.map((flow, boundary) =>
          tallyOf(
            flow,
            fits.map((fit) => fit.flows[boundary]),
          ),
        ),
      };
      show(0);
    }),
  );
}
