import { picked, range } from "../../model/arrays.js";
import { InputError, listed } from "../../model/errors.js";
import { geneMethod } from "../../model/method-traits.js";
import { cellNamed } from "../../model/names.js";
import type { Method } from "../../model/options.js";
import { groupToReport, requireReportedGroup } from "../../pipeline/places.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { priority, step } from "../../pipeline/step.js";
import type { MethodOptions, Prepared } from "../../runtime/core.js";
import type { GeneStudy, StudyRequest } from "./study-results.js";

/** The gene and the place that the three approaches share. */
export interface Subject {
  run: Run;
  sample: Prepared;
  gene: number;
  /** Among the analysed cells. */
  placeCells: Uint32Array;
  /** Absent if the place is one cell. */
  group?: number;
  study: GeneStudy;
}

function analysedCell({ shared, cells }: Run, cell: string | number): number {
  const inFile = cellNamed(shared.annotations, typeof cell === "number" ? `#${cell + 1}` : cell);
  if (!cells.index.includes(inFile))
    throw new InputError(
      `The cell ${listed([shared.annotations.cells[inFile]])} is left out, with its group or for having too few molecules.`,
    );
  return cells.index.indexOf(inFile);
}

export interface OneGene {
  sample: Prepared;
  gene: number;
  method: MethodOptions & { name: Method };
}

export const geneFit = step(async (work, { sample, gene, method }: OneGene) => {
  const genes = Uint32Array.of(gene);
  const all = Uint32Array.from(sample.preprocessed.depth.spliced.keys());
  const [{ slopes }] = await work.task(priority.request, "keptFits", sample, [genes], method, false);
  // A method may pass over a gene with a poor R², but a user who asks for it gets its fit.
  const slope = Number.isNaN(slopes.gamma[0])
    ? await work.task(priority.request, "slopesOn", sample, gene, false, method, [all])
    : slopes.gamma;
  const smoothed = await work.task(priority.request, "blockLayers", sample, genes, slope);
  return { used: slopes.used[0] === 1, alpha: slopes.alpha[0], gamma: slope[0], ...smoothed };
});

export async function subjectOf(run: Run, gene: number, request: StudyRequest): Promise<Subject> {
  const { core, options, cells, groups } = run;
  const name = run.shared.annotations.genes[run.included(gene)];
  requireReportedGroup(run);
  const cell = request.cell === undefined ? undefined : analysedCell(run, request.cell);
  const sample = await wholeSample(run);
  const method = run.method(geneMethod(options));
  const { used, alpha, gamma, moments, residual } = await geneFit(run, { sample, gene, method });
  if (Number.isNaN(gamma) || !moments.spliced.some((value, at) => value > 0 && moments.unspliced[at] > 0)) {
    throw new InputError(
      `${listed([name])} has too few cells with both spliced and unspliced counts for the ${method.name} model.`,
    );
  }

  const meanIn = (values: Float32Array, members: Uint32Array): number => core.mean(picked(values, members));
  const group =
    cell === undefined
      ? groupToReport(
          run,
          range(groups.names.length).map((code) => meanIn(residual, run.cellsOfGroup(code))),
        )
      : undefined;
  const placeCells = group === undefined ? Uint32Array.of(cell ?? 0) : run.cellsOfGroup(group);
  const study: GeneStudy = {
    gene: name,
    method: geneMethod(options),
    used,
    alpha,
    gamma,
    place: {
      kind: group === undefined ? "cell" : "group",
      name: group === undefined ? run.shared.annotations.cells[cells.index[placeCells[0]]] : groups.names[group],
      cells: placeCells.length,
      chosenForSpeed: group !== undefined && options.at === undefined && groups.names.length > 1,
      unspliced: meanIn(moments.unspliced, placeCells),
      spliced: meanIn(moments.spliced, placeCells),
    },
    velocity: meanIn(residual, placeCells),
    cells: { index: cells.index, ms: moments.spliced, mu: moments.unspliced, velocity: residual },
  };
  return { run, sample, gene, placeCells, group, study };
}
