import { positionsWhere, range } from "../../model/arrays.js";
import { traits } from "../../model/method-traits.js";
import { hasFigures } from "../../pipeline/results.js";
import { priority, step, type Work } from "../../pipeline/step.js";
import type { ChosenCells, GeneStudy, Sensitivity, Subset } from "./study-results.js";
import type { OneGene, Subject } from "./subject.js";

const influentialCounts = [1, 10];

type Plan = Pick<Subset, "kind" | "label"> & { kept: Uint32Array };

type FittedGene = OneGene & Pick<GeneStudy, "used" | "gamma">;

async function slopesOn(
  work: Work,
  { sample, gene, used, method }: FittedGene,
  subsets: Uint32Array[],
): Promise<number[]> {
  const perTask = traits[method.name].slow ? 8 : 64;
  const tasks = range(Math.ceil(subsets.length / perTask)).map((at) =>
    work.task(
      priority.request,
      "slopesOn",
      sample,
      gene,
      used,
      method,
      subsets.slice(at * perTask, (at + 1) * perTask),
    ),
  );
  return (await Promise.all(tasks)).flatMap((slopes) => [...slopes]);
}

/** Positions among the analysed cells, by how far the slope moves when each alone is left out. */
const mostInfluential = step(async (work, fitted: FittedGene): Promise<Uint32Array> => {
  const { sample, gene, gamma } = fitted;
  const candidates = await work.task(priority.request, "leverageCandidates", sample, gene, gamma);
  const allBut = (candidate: number) =>
    positionsWhere(sample.preprocessed.depth.spliced, (_, cell) => cell !== candidate);
  const slopes = await slopesOn(work, fitted, Array.from(candidates, allBut));
  return work.core.byInfluence(candidates, slopes, gamma).slice(0, Math.max(...influentialCounts));
});

export async function sensitivity({ run, sample, gene, study }: Subject, chosen: ChosenCells[]): Promise<Sensitivity> {
  const { cells, groups } = run;
  const fitted = { sample, gene, method: run.method(study.method), used: study.used, gamma: study.gamma };
  const influential = Array.from(await mostInfluential(run, fitted), (cell) => cells.index[cell]);
  const without = ({ label, cells: dropped }: ChosenCells): Plan => {
    const gone = new Set(Array.from(dropped));
    return {
      kind: "exploratory",
      label: `Without ${label}`,
      kept: positionsWhere(cells.index, (cell) => !gone.has(cell)),
    };
  };
  const present = range(groups.names.length).filter(
    (group) => hasFigures(cells, group) && cells.perGroup[group] < cells.index.length,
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
    run,
    fitted,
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
