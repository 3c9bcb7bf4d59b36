// What flows, samples and the user's own fit add to the summary and the tables.
import { inNameOrder } from "../../model/arrays.js";
import { cyclesIn } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import type { Boundary, Flow } from "../../runtime/core.js";
import { columnsOf, csv } from "../../write/csv.js";
import { byName, type Json, snakeKeys } from "../../write/json.js";
import { type Clock, stepsOf, type TestedLineage } from "./results.js";
import { directionOf, fitLabel, lineageParagraph, pointed, sampleNames } from "./words.js";

function flowFields(flow: Flow) {
  return {
    net_flow: flow.net,
    null: flow.null,
    direction: directionOf(flow),
    p: flow.p,
    adjusted_p: flow.adjustedP,
    raw_flow: flow.raw,
  };
}

function ends({ groups }: Results, lineage: TestedLineage, at: number) {
  const [from, to] = stepsOf(lineage.groups)[at];
  return { from: groups.names[from], to: groups.names[to] };
}

export function lineageCsv(results: Results, lineage: TestedLineage, samples?: string[]): string {
  const columns = [
    { perturbation: "none", fits: [{ label: "Full fit", flows: lineage.full, failure: undefined }] },
    ...lineage.columns,
  ];
  const rows = lineage.full.flatMap((_, at) =>
    columns.flatMap(({ perturbation, fits }) =>
      fits.map((fit) => ({
        ...ends(results, lineage, at),
        perturbation,
        fit: fitLabel(fit, samples),
        ...flowFields(fit.flows[at]),
        failure: fit.failure,
      })),
    ),
  );
  return csv(columnsOf(rows));
}

/** Each boundary the way round that its flow points. */
export function directedFlows({ findings, groups }: Results) {
  const flows = (findings.flows ?? []).map((flow, at) => {
    const without = findings.flowsWithoutTopGenes?.[at];
    const withoutTopGenes = without && directionOf({ ...without, net: flow.net < 0 ? -without.net : without.net });
    return { ...pointed(flow, groups.names), withoutTopGenes };
  });
  return inNameOrder(flows, ({ from, to }) => `${groups.names[from]}\0${groups.names[to]}`);
}

export function boundarySummary(flow: Boundary, names: string[]): Json {
  return { from: names[flow.from], to: names[flow.to], cells: flow.cells, ...flowFields(flow) };
}

function clockSummary({ column, points, cells, setsRoot, pseudotimeSpearman, methods }: Clock): Json {
  const byMethod = Object.entries(methods).flatMap(([method, found]) => {
    if (!found) return [];
    const { flows, correctness, timeSpearman } = found;
    const called = (direction: string) => flows?.filter((flow) => directionOf(flow) === direction).length;
    const summary = {
      flows: flows?.map((flow) => boundarySummary(flow, points)),
      called_with: called("forward"),
      called_against: called("backward"),
      cbdir: correctness.mean,
      resting_cbdir: correctness.restingMean,
      cbdir_steps: Array.from(correctness.steps, (cbdir, at) => ({ from: points[at], to: points[at + 1], cbdir })),
      time_spearman: timeSpearman,
    };
    return [[method, summary] as const];
  });
  return {
    column,
    order: points,
    cells,
    sets_root: setsRoot,
    pseudotime_spearman: pseudotimeSpearman,
    methods: byName(byMethod),
  };
}

export function directionSummary(results: Results, names = sampleNames(results)): Json {
  const { flows, lineage, clock, samples, balancing, ownFit } = results.findings;
  const group = results.groups.names;
  return {
    flows:
      flows &&
      directedFlows(results).map((flow) => ({
        ...boundarySummary(flow, group),
        without_top_genes: flow.withoutTopGenes,
      })),
    cycles: flows && cyclesIn(flows, group),
    clock: clock && clockSummary(clock),
    lineage: lineage && {
      boundaries: lineage.full.map((flow, at) => ({
        ...ends(results, lineage, at),
        ...flowFields(flow),
        sign_kept: Object.fromEntries(
          lineage.columns.map(({ perturbation, tallies }) => [perturbation.replaceAll(" ", "_"), tallies[at]]),
        ),
      })),
      paragraph: lineageParagraph(results, lineage, names),
    },
    samples: samples && {
      column: samples.column,
      same_sample_neighbours: samples.sameSampleMean,
      if_mixed: samples.sameSampleExpected,
      by_sample: byName(
        names.map((name, at) => [
          name,
          {
            cells: samples.cells[at],
            same_sample_neighbours: samples.sameSample[at],
            coherence: byName(
              Object.entries(samples.coherence).map(([method, found]) => [method, found?.byGroup[at][2]]),
            ),
          },
        ]),
      ),
    },
    balancing,
    own_fit: ownFit && snakeKeys({ cosineMedian: ownFit.cosine.median, ...ownFit, cosine: undefined }),
  };
}
