// The refits that a lineage's direction is tried on.
import { numberedSample } from "../../model/annotations.js";
import { positionsWhere, range } from "../../model/arrays.js";
import { methodLabel, traits } from "../../model/method-traits.js";
import { methods } from "../../model/options.js";
import { asFailure, builtIn, type Failure } from "../../pipeline/contenders.js";
import { allCells, type Draw, ofCells, ofHalf, subsampleOf } from "../../pipeline/draws.js";
import { refittedFlows } from "../../pipeline/refitted-flows.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { byNamedGroups, type Compared, flowsBetween, testedOf } from "../../pipeline/signal-test.js";
import type { Boundary, PreprocessOptions } from "../../runtime/core.js";
import type { Perturbation } from "./results.js";
import { samplesOf } from "./samples.js";

export interface Trial {
  label: string;
  sample?: number;
  /** Across all of its boundaries, since a call is corrected for their number. */
  flows(): Promise<Boundary[] | Failure>;
}

const shrunk = 1 / 2;
const grown = 5 / 3;

/** `drawFrom` is applied to the data and to its first twin. */
function drawnTrial(run: Run, label: string, drawFrom: (source: Run) => Draw): Trial {
  const [own, ofTwin] = [run, run.onTwin(0)].map(drawFrom);
  return { label, flows: () => refittedFlows(run, own, ofTwin.sample) };
}

function onCells(run: Run, label: string, cells: Uint32Array, changes?: Partial<PreprocessOptions>): Trial {
  return drawnTrial(run, label, (source) => ofCells(source, cells, changes));
}

function halves(run: Run): Trial[] {
  return range(2 * run.options.seeds).map((at) =>
    drawnTrial(run, `Seed ${(at >> 1) + 1}, half ${(at % 2) + 1}`, (source) => ofHalf(source, at)),
  );
}

function subsamples(run: Run): Trial[] {
  const unheld = run.with({ holdPreprocessing: false });
  return range(run.options.refits).map((refit) =>
    drawnTrial(unheld, `Subsample ${refit + 1}`, (source) => subsampleOf(source, refit, run.options.fraction)),
  );
}

function bySample(run: Run, isAlone: boolean): Trial[] {
  const samples = samplesOf(run);
  return (samples?.present ?? []).map((sample) => {
    const cells = positionsWhere(samples?.codes ?? [], (code) => (code === sample) === isAlone);
    return { ...onCells(run, numberedSample(sample), cells), sample };
  });
}

/** Every mix of fewer, the same and more components and neighbours, with all fitted genes and with the more variable half. */
async function settings(run: Run): Promise<Trial[]> {
  const { genes, scores } = (await wholeSample(run)).preprocessed;
  const around = (value: number, least: number, most: number): number[] => [
    ...new Set([shrunk, 1, grown].map((factor) => Math.min(most, Math.max(least, Math.round(factor * value))))),
  ];
  const grid = [genes.length, Math.max(3, Math.round(shrunk * genes.length))].flatMap((topGenes) =>
    around(scores.dimensions, 2, run.shared.reduction?.dimensions ?? topGenes - 1).flatMap((components) =>
      around(run.options.neighbours, 3, run.cells.index.length).map((neighbours) => ({
        topGenes,
        components,
        neighbours,
      })),
    ),
  );
  return grid
    .filter(
      ({ topGenes, components, neighbours }) =>
        topGenes !== genes.length || components !== scores.dimensions || neighbours !== run.options.neighbours,
    )
    .map(({ topGenes, ...graph }) =>
      onCells(run, `${topGenes} genes, ${graph.components} components, ${graph.neighbours} neighbours`, allCells(run), {
        ...graph,
        ...(topGenes < genes.length && { topGenes, listedGenes: undefined }),
      }),
    );
}

/** The quick built-in methods always take part. */
function otherMethods(run: Run, outside: Compared[]): Trial[] {
  const { options } = run;
  const others = methods.filter(
    (name) =>
      name !== options.methods[0] &&
      (options.methods.includes(name) || !traits[name].slow) &&
      !outside.some((own) => own.name === name),
  );
  const flowsOf = async (contender: Compared): Promise<Boundary[] | Failure> => {
    const tested = await testedOf(run, contender);
    if (!tested) return { failure: "It needs fits of the whole counts and of a resting twin." };
    if (tested.own.genes.length === 0) return { failure: "It has too few velocity genes." };
    return flowsBetween(run, tested, byNamedGroups(run));
  };
  return [...others.map((name) => builtIn(name)), ...outside].map((contender) => ({
    label: methodLabel(options, contender.name),
    flows: () => flowsOf(contender).catch(asFailure),
  }));
}

export async function trialsOf(
  run: Run,
  lineage: number[],
  outside: Compared[],
): Promise<Record<Perturbation, Trial[]>> {
  const own = positionsWhere(run.cells.group, (group) => lineage.includes(group));
  return {
    halves: halves(run),
    cells: subsamples(run),
    "sample alone": bySample(run, true),
    "sample left out": bySample(run, false),
    settings: await settings(run),
    methods: otherMethods(run, outside),
    "lineage alone": own.length < run.cells.index.length ? [onCells(run, "Its groups alone", own)] : [],
  };
}
