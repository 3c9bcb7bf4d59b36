// The fates' part of summary.json and cells.csv, and drivers.csv.
import { range } from "../../model/arrays.js";
import { isCalled } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import type { GeneTests } from "../../runtime/core.js";
import { columnsOf, csv } from "../../write/csv.js";
import { byName, type Json } from "../../write/json.js";
import type { NumberColumns } from "../analysis.js";
import { beyondRest, type Chances, type Fates, isCommitted, leadingGenes, nodeNames } from "./results.js";
import { branchPoints, otherEnds, splits, terminalsSentence, terminalVerdicts } from "./words.js";

/** By the end of their names. The plain range is that over subsamples. */
function chanceColumns({ chance, graph, halves, subsamples }: Chances): [string, Float32Array][] {
  return Object.entries({
    "": chance,
    _low: subsamples.low,
    _high: subsamples.high,
    _halves_low: halves.low,
    _halves_high: halves.high,
    _graph: graph,
  });
}

export function fateColumns(results: Results): NumberColumns {
  const { fates = [] } = results.findings.fates ?? {};
  const names = fates.map(({ node }) => nodeNames(results)[node]);
  const columns = fates.flatMap((fate, at) => {
    const own = chanceColumns(fate);
    if (fates.length > 1) own.push(["_committed", fate.chance.map((_, cell) => Number(isCommitted(fate, cell)))]);
    // A group's name may be another's with the end of a column's.
    const clashes = names.some(
      (other) => names[at] === `${other}_halves` || own.some(([end]) => end && names[at] === other + end),
    );
    return own.map(([end, values]) => [`fate_${clashes ? `(${names[at]})` : names[at]}${end}`, values]);
  });
  return Object.fromEntries(columns);
}

export function fatesSummary(results: Results, fates: Fates): Json {
  const names = nodeNames(results);
  const named = (nodes: number[]): string[] => nodes.map((node) => names[node]);
  const ofNode = (node: number): Json => ({
    splits: splits(fates, node),
    fates: byName(
      fates.fates.map((fate) => [
        names[fate.node],
        {
          ...Object.fromEntries(chanceColumns(fate.byNode).map(([suffix, values]) => [`mean${suffix}`, values[node]])),
          committed_cells: fate.committed[node],
        },
      ]),
    ),
  });
  const driversOf = (tests: GeneTests): Json => ({
    called: tests.adjustedP.filter(isCalled).length,
    called_by_usual_test: tests.usualCalled,
    top: leadingGenes(tests)
      .slice(0, 10)
      .map((at) => results.geneNames[tests.genes[at]]),
  });
  return {
    sentence: terminalsSentence(results, fates),
    directed: fates.isDirected,
    chosen: Boolean(results.options.terminal?.length),
    terminal_states: terminalVerdicts(results).map((end) => ({
      group: end.name,
      verdict: end.verdict,
      reason: end.reason,
      found_in_full_fit: end.collects,
      found_in_halves: end.halves,
      found_in_subsamples: end.subsamples,
      found_at_rest: end.collectsAtRest,
      flow_from: named(end.inflow),
      flow_to: named(end.outflow),
    })),
    other_ends: named(otherEnds(fates)),
    failure: fates.failure,
    refits: fates.refits,
    changed_by_velocity: fates.added,
    groups: byName(branchPoints(results, fates).map((node) => [names[node], ofNode(node)])),
    drivers:
      results.findings.drivers &&
      byName(results.findings.drivers.map((tests, at) => [names[fates.terminals[at]], driversOf(tests)])),
  };
}

const driversHead = "fate,gene,effect,p,adjusted_p,top_50,beyond_rest";

/** Each fate's genes, from the largest effect down. Only the head if there are no fates to tell apart. */
export function driversCsv(results: Results): string {
  const { drivers = [], fates } = results.findings;
  const moving = beyondRest(results);
  const rows = drivers.flatMap(({ genes, effect, p, adjustedP, topShare }, fate) =>
    range(genes.length)
      .sort((a, b) => effect[b] - effect[a] || 0)
      .map((at) => ({
        fate: nodeNames(results)[fates?.terminals[fate] ?? -1],
        gene: results.geneNames[genes[at]],
        effect: effect[at],
        p: p[at],
        adjusted_p: adjustedP[at],
        top_50: topShare[at],
        beyond_rest: Number(moving.get(genes[at])),
        ...(results.geneSymbols && { symbol: results.geneSymbols[genes[at]] }),
      })),
  );
  return rows.length > 0 ? csv(columnsOf(rows)) : `${driversHead}\n`;
}
