import { traits } from "../analysis/method-traits.js";
import { priority } from "../analysis/run.js";
import { positionsWhere, range } from "../arrays.js";
import type { ChosenCells, Sensitivity, Subset } from "./results.js";
import type { Subject } from "./subject.js";

const influentialCounts = [1, 10];

type Plan = Pick<Subset, "kind" | "label"> & { kept: Uint32Array };

async function slopesOn({ run, sample, gene, study }: Subject, subsets: Uint32Array[]): Promise<number[]> {
  const perTask = traits[study.method].slow ? 8 : 64;
  const tasks = range(Math.ceil(subsets.length / perTask)).map((at) =>
    run.task(
      priority.request,
      "slopesOn",
      sample,
      gene,
      study.used,
      run.method(study.method),
      subsets.slice(at * perTask, (at + 1) * perTask),
    ),
  );
  return (await Promise.all(tasks)).flatMap((slopes) => [...slopes]);
}

/** Positions in the file. The candidates are ranked by how far the slope moves when each alone is left out. */
function mostInfluential(subject: Subject): Promise<number[]> {
  const { run, sample, gene, study } = subject;
  return run.cached(["influence", run.method(study.method), gene], async () => {
    const candidates = [...(await run.task(priority.request, "leverageCandidates", sample, gene, study.gamma))].map(
      (at) => run.cells.index[at],
    );
    const slopes = await slopesOn(
      subject,
      candidates.map((candidate) => positionsWhere(run.cells.index, (cell) => cell !== candidate)),
    );
    // A fit that fails without a cell depends on it most of all.
    const change = (at: number): number =>
      Number.isNaN(slopes[at]) ? Number.MAX_VALUE : Math.abs(slopes[at] - study.gamma);
    return range(candidates.length)
      .sort((a, b) => change(b) - change(a))
      .slice(0, Math.max(...influentialCounts))
      .map((at) => candidates[at]);
  });
}

export async function sensitivity(subject: Subject, chosen: ChosenCells[]): Promise<Sensitivity> {
  const { run, study } = subject;
  const { cells, groups } = run;
  const influential = await mostInfluential(subject);
  const without = ({ label, cells: dropped }: ChosenCells): Plan => {
    const gone = new Set(Array.from(dropped));
    return {
      kind: "exploratory",
      label: `Without ${label}`,
      kept: positionsWhere(cells.index, (cell) => !gone.has(cell)),
    };
  };
  const present = range(groups.names.length).filter(
    (group) => cells.perGroup[group] > 0 && cells.perGroup[group] < cells.index.length,
  );
  const plans: Plan[] = [
    ...present.map(
      (group): Plan => ({
        kind: "without group",
        label: `Without ${groups.names[group]}`,
        kept: positionsWhere(cells.group, (code) => code !== group),
      }),
    ),
    ...present.map(
      (group): Plan => ({ kind: "only group", label: `Only ${groups.names[group]}`, kept: run.cellsOfGroup(group) }),
    ),
    ...influentialCounts.map((count) =>
      without({
        label: count === 1 ? "the most influential cell" : `the ${count} most influential cells`,
        cells: influential.slice(0, count),
      }),
    ),
    ...chosen.map(without),
  ];
  const slopes = await slopesOn(
    subject,
    plans.map(({ kept }) => kept),
  );
  const subsets = plans.map(({ kind, label, kept }, at) => ({
    kind,
    label,
    cells: kept.length,
    gamma: slopes[at],
    velocity: run.core.velocityAt({
      beta: 1,
      gamma: slopes[at],
      unspliced: study.place.unspliced,
      spliced: study.place.spliced,
    }),
  }));
  const rangeOf = (kind: Subset["kind"]) =>
    run.core.rangeOf(
      study.velocity,
      subsets.filter((subset) => subset.kind === kind).map(({ velocity }) => velocity),
    );
  return {
    subsets,
    influential,
    ranges: {
      "without group": rangeOf("without group"),
      "only group": rangeOf("only group"),
      exploratory: rangeOf("exploratory"),
    },
  };
}
