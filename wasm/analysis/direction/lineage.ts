// Net flow between groups, and whether it keeps its sign along one lineage.
import { InputError, listed } from "../../errors.js";
import { groupNamed, named } from "../groups.js";
import { geneMethod } from "../method-traits.js";
import type { Report, Run } from "../run.js";
import { asFailure, builtIn } from "../selection/contenders.js";
import { type Compared, flowsBetween, type Tested, testedOf, withoutTopGenes } from "../signal/signal.js";
import {
  type Boundary,
  type Flow,
  isClear,
  type LineageFit,
  perturbations,
  type SignTally,
  type TestedLineage,
} from "./results.js";
import { type Trial, trialsOf } from "./trials.js";

/** Under the first method. */
export async function flowsOf(run: Run, { withTopGenes = true } = {}): Promise<Boundary[]> {
  const all = (await testedOf(run, builtIn(run.options.methods[0], run.options.dispersion))) as Tested;
  const tested = withTopGenes ? all : await withoutTopGenes(run, all);
  return run.cached(["flows", tested.key], () => flowsBetween(run, tested));
}

/** An entry is a group, or several with commas or arrows between them. A real name wins. */
export function lineageOf({ options, groups, cells }: Run): number[] {
  const names = (options.lineage ?? []).flatMap((entry) =>
    named(entry, groups.names) >= 0 ? [entry] : entry.split(/\s*(?:,|-?>|→)\s*/).map((name) => name.trim()),
  );
  const lineage = names.map((name) => groupNamed(groups, name));
  const isLoop = lineage.length > 3 && lineage[0] === lineage.at(-1);
  if (lineage.length === 1 || new Set(lineage).size < lineage.length - Number(isLoop))
    throw new InputError(
      `A lineage (--lineage) needs two or more different groups, not ${listed(names)}. Only a loop of three or more may end where it began.`,
    );
  const empty = names.filter((_, at) => cells.perGroup[lineage[at]] === 0);
  if (empty.length > 0)
    throw new InputError(`The lineage (--lineage) passes through ${listed(empty)}, where no cell is analysed.`);
  return lineage;
}

function along(lineage: number[], boundaries: Boundary[]): Flow[] {
  return lineage.slice(1).map((to, at) => {
    const from = lineage[at];
    const found = boundaries.find((own) => own.from === Math.min(from, to) && own.to === Math.max(from, to));
    if (!found) return { net: Number.NaN, raw: Number.NaN, p: Number.NaN, adjustedP: Number.NaN, null: Number.NaN };
    const sign = from < to ? 1 : -1;
    return { net: sign * found.net, raw: sign * found.raw, p: found.p, adjustedP: found.adjustedP, null: found.null };
  });
}

async function refitted(run: Run, lineage: number[], { key, flows, ...about }: Trial): Promise<LineageFit> {
  const { options, groups } = run;
  const inputs = [
    "refitted flows",
    run.method(options.methods[0]),
    geneMethod(options),
    groups.column,
    options.seed,
    key,
  ];
  const found = await run.cached(inputs, () => flows().catch(asFailure));
  return "failure" in found
    ? { ...about, flows: along(lineage, []), ...found }
    : { ...about, flows: along(lineage, found) };
}

function tallyOf(full: Flow, flows: Flow[]): SignTally {
  const kept = flows.filter(({ net }) => net * full.net > 0);
  return {
    of: flows.filter(({ net }) => !Number.isNaN(net)).length,
    kept: kept.length,
    clear: kept.filter(isClear).length,
  };
}

export async function lineageStage(run: Run, outside: Compared[], report: Report): Promise<void> {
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
        trials[perturbation].map((trial) => refitted(run, groups, trial).finally(() => report(0.99 / count))),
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
