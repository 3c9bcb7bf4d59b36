import { fewestCellsInGroup } from "../../model/groups.js";
import { counted, firstInWords, inWords, percent, pText } from "../../model/words.js";
import { flowAlong, isCalled, isClear } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import { given } from "../analysis.js";
import { calledNames } from "../direction/words.js";
import type { ComparedFlow, Condition, Conditions } from "./results.js";

export type Change = "weaker" | "stronger" | "reversed" | "no evidence" | "too few cells";

export interface ConditionVerdict extends ComparedFlow {
  name: string;
  verdict: Change;
  reason: string;
}

/** A half of a condition must hold a group's boundary. */
function shortage(
  { groups }: Results,
  { each, comparisons }: Conditions,
  { condition, from, to }: ComparedFlow,
): string {
  const [fewest] = [each[0], each[condition]]
    .flatMap(({ name, perGroup }) => [from, to].map((group) => ({ name, group, cells: perGroup[group] })))
    .sort((a, b) => a.cells - b.cells);
  if (fewest.cells < 2 * fewestCellsInGroup)
    return `${fewest.name} has ${counted(fewest.cells, "cell")} of ${groups.names[fewest.group]}`;
  return comparisons[condition - 1].failure
    ? "too many halves could not be fitted"
    : "too few matched cells meet there";
}

/** A difference counts only where one of the two conditions has a called flow, since the methods' biases can differ too. */
export function conditionVerdicts(results: Results, conditions: Conditions): ConditionVerdict[] {
  const { names } = results.groups;
  return conditions.flows.map((flow) => {
    const { condition, from, to, difference, adjustedP } = flow;
    const called = [0, condition]
      .flatMap((at) => flowAlong(conditions.each[at].fit?.flows, from, to) ?? [])
      .filter(isClear);
    const row = { ...flow, name: `${names[from]} ${called.length > 0 ? "→" : "–"} ${names[to]}` };
    if (Number.isNaN(difference))
      return { ...row, verdict: "too few cells", reason: shortage(results, conditions, flow) };
    if (called.length === 0)
      return { ...row, verdict: "no evidence", reason: "neither condition has a supported flow here" };
    const change = called.some(({ net }) => net < 0) ? "reversed" : difference < 0 ? "weaker" : "stronger";
    return { ...row, verdict: isCalled(adjustedP) ? change : "no evidence", reason: pText(adjustedP) };
  });
}

/** With its condition, if there are several to compare with the baseline. */
export function comparedLabel({ each }: Conditions, { name, condition }: ConditionVerdict): string {
  return each.length > 2 ? `${each[condition].name}: ${name}` : name;
}

export function isChanged({ verdict }: ConditionVerdict): boolean {
  return verdict !== "no evidence" && verdict !== "too few cells";
}

/** A bare number needs its column's name. */
function spoken({ column, each }: Conditions, at: number): string {
  return Number.isNaN(Number(each[at].name)) ? each[at].name : `${column} ${each[at].name}`;
}

function noDifference(conditions: Conditions, condition?: number): string {
  const other = condition === undefined ? "any other condition" : spoken(conditions, condition);
  return `There is no evidence that any transition differs between ${spoken(conditions, 0)} and ${other}.`;
}

function comparisonSentence(results: Results, conditions: Conditions, condition: number): string {
  const [baseline, other] = [0, condition].map((at) => spoken(conditions, at));
  const rows = conditionVerdicts(results, conditions).filter((row) => row.condition === condition);
  const namesOf = (wanted: Change): string[] =>
    rows.filter(({ verdict }) => verdict === wanted).map(({ name }) => name);
  const changes = (["reversed", "weaker", "stronger"] as const).flatMap((change) => {
    const own = namesOf(change);
    return own.length > 0 ? [`${firstInWords(own, 3)} ${own.length === 1 ? "is" : "are"} ${change}`] : [];
  });
  const untested = namesOf("too few cells");
  if (untested.length === rows.length) return `No transition could be compared between ${baseline} and ${other}.`;
  const lost = untested.filter((name) => name.includes("→"));
  return given([
    changes.length > 0 ? `In ${other}, against ${baseline}, ${inWords(changes)}.` : noDifference(conditions, condition),
    lost.length > 0 && `Too few cells are left to compare ${firstInWords(lost, 3)}.`,
  ]).join(" ");
}

export function conditionsSentence(results: Results, conditions: Conditions): string {
  if (conditions.flows.length === 0)
    return "No transition can be compared: that needs neighbouring groups, such as cell types.";
  if (conditions.flows.every(({ p }) => Number.isNaN(p)))
    return "No transition can be compared: that needs enough cells of two neighbouring groups in both conditions.";
  const sentences = conditions.comparisons.map((_, at) => comparisonSentence(results, conditions, at + 1));
  const isAlike = sentences.length > 1 && sentences.every((own, at) => own === noDifference(conditions, at + 1));
  return isAlike ? noDifference(conditions) : sentences.join(" ");
}

function batchCaveat({ each, samplesColumn }: Conditions): string | undefined {
  const single = each.filter(({ samples }) => samples < 2).map(({ name }) => name);
  if (single.length === 0) return undefined;
  const cause =
    samplesColumn === undefined
      ? "No column of samples is known, so each condition counts as one sample"
      : `${inWords(single)} ${single.length === 1 ? "has" : "each have"} one sample`;
  return `${cause}, and a condition cannot be told from a batch. The intervals allow only for chance in the cells.`;
}

/** Nothing if every comparison resampled whole samples, and every cell could take part. */
export function conditionsCaveat(conditions: Conditions): string | undefined {
  const { each, ofCell, comparisons } = conditions;
  const lacking = {
    condition: ofCell.filter((own) => own === each.length).length,
    sample: Math.max(...comparisons.map(({ withoutSample }) => withoutSample)),
  };
  const leftOut = Object.entries(lacking).map(
    ([what, cells]) => cells > 0 && `The comparison leaves out ${counted(cells, "cell")} with no ${what}.`,
  );
  return given([batchCaveat(conditions), ...leftOut]).join(" ") || undefined;
}

export function endsInWords({ groups }: Results, { fit }: Condition): string {
  const ends = (fit?.terminals ?? []).map((group) => {
    const fate = fit?.fates.find((own) => own.group === group);
    const atRest = fate && !Number.isNaN(fate.restingShare) ? `; ${percent(fate.restingShare)} at rest` : "";
    return groups.names[group] + (fate ? ` (${percent(fate.share)}${atRest})` : "");
  });
  return ends.join(", ") || "none";
}

/** One condition's own findings. */
export function conditionLine(results: Results, condition: Condition): string {
  const { name, perGroup, samples, fit, failure } = condition;
  const about = `${name} (${counted(
    perGroup.reduce((sum, cells) => sum + cells),
    "cell",
  )}, ${counted(samples, "sample")})`;
  if (!fit) return `${about} could not be fitted. ${failure}`;
  if (!isCalled(fit.signal.p)) return `${about} has no directed signal (${pText(fit.signal.p)}).`;
  const flows = calledNames(fit.flows, results.groups.names);
  return (
    `${about} has a directed signal (${fit.signal.ratio.toFixed(1)}, ${pText(fit.signal.p)}). ` +
    `Called flows: ${flows.join("; ") || "none"}. Terminal states: ${endsInWords(results, condition)}.`
  );
}

export function conditionsMethod({ column, each, comparisons }: Conditions): string {
  const units = inWords([
    ...new Set(comparisons.map(({ resampled }) => (resampled === "samples" ? "whole samples" : "cells"))),
  ]);
  return (
    `Each condition of “${column}” was analysed alone, against twins of its own. To compare one with ${each[0].name}, we repeatedly divided ` +
    `the ${units} of both into halves, matched the four in their cells of each group and in depth, and refitted each against its own twin. ` +
    "A difference is that of the mean net flows. Its 95% interval is Student’s, from the differences between a condition’s two halves, " +
    "and it was called at a false discovery rate of 0.05 if either condition had a called flow there."
  );
}
