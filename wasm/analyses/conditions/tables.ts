// The conditions' part of summary.json and cells.csv, and conditions.csv.
import { inNameOrder, positionsWhere } from "../../model/arrays.js";
import type { Results } from "../../pipeline/results.js";
import { columnsOf, csv } from "../../write/csv.js";
import { byName, type Json } from "../../write/json.js";
import type { NumberColumns } from "../analysis.js";
import { boundarySummary } from "../direction/tables.js";
import { pointed } from "../direction/words.js";
import { testSummary } from "../signal/analysis.js";
import type { Condition, Conditions } from "./results.js";
import { conditionsCaveat, conditionsSentence, conditionVerdicts } from "./words.js";

const flowsHead =
  "baseline,condition,from,to,baseline_flow,condition_flow,difference,difference_low,difference_high," +
  "p,adjusted_p,verdict,reason,resampled,matched_cells";

export function comparedRows(results: Results, conditions: Conditions) {
  const { names } = results.groups;
  return conditionVerdicts(results, conditions).map((flow) => ({
    baseline: conditions.each[0].name,
    condition: conditions.each[flow.condition].name,
    from: names[flow.from],
    to: names[flow.to],
    baseline_flow: flow.first,
    condition_flow: flow.second,
    difference: flow.difference,
    difference_low: flow.low,
    difference_high: flow.high,
    p: flow.p,
    adjusted_p: flow.adjustedP,
    verdict: flow.verdict,
    reason: flow.reason,
    resampled: conditions.comparisons[flow.condition - 1].resampled,
    matched_cells: conditions.comparisons[flow.condition - 1].matchedCells,
  }));
}

export function conditionsCsv(results: Results, conditions: Conditions): string {
  return conditions.flows.length > 0 ? csv(columnsOf(comparedRows(results, conditions))) : `${flowsHead}\n`;
}

function conditionSummary(results: Results, { perGroup, samples, fit, failure }: Condition): Json {
  const { names } = results.groups;
  const flows =
    fit &&
    inNameOrder(
      fit.flows.map((flow) => pointed(flow, names)),
      ({ name }) => name,
    );
  return {
    samples,
    group_cells: byName(names.map((name, group) => [name, perGroup[group]])),
    failure,
    signal: fit && testSummary(results, fit.signal),
    flows: flows?.map((flow) => boundarySummary(flow, names)),
    terminal_states: fit?.terminals.map((group) => names[group]),
    fates:
      fit &&
      byName(fit.fates.map((fate) => [names[fate.group], { share: fate.share, share_at_rest: fate.restingShare }])),
  };
}

export function conditionsSummary(results: Results, conditions: Conditions): Json {
  return {
    column: conditions.column,
    baseline: conditions.each[0].name,
    samples_column: conditions.samplesColumn ?? null,
    sentence: conditionsSentence(results, conditions),
    caveat: conditionsCaveat(conditions),
    each: byName(conditions.each.map((own) => [own.name, conditionSummary(results, own)])),
    flows: comparedRows(results, conditions),
  };
}

/** Each cell's fates within its own condition. */
export function conditionColumns({ groups }: Results, { each, ofCell }: Conditions): NumberColumns {
  const columns: Record<string, Float32Array> = {};
  for (const [at, { fit }] of each.entries()) {
    for (const { group, chance } of fit?.fates ?? []) {
      const name = `condition_fate_${groups.names[group]}`;
      columns[name] ??= new Float32Array(ofCell.length).fill(Number.NaN);
      for (const [place, cell] of positionsWhere(ofCell, (own) => own === at).entries())
        columns[name][cell] = chance[place];
    }
  }
  return columns;
}
