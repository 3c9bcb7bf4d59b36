// The answer in a sentence, in the terminal's lines, and in a paragraph for a paper.
import { methodLabel } from "../../model/method-traits.js";
import { counted, firstInWords, inWords, pText } from "../../model/words.js";
import { cyclesIn, isCalled } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import { given } from "../analysis.js";
import { conditionsCaveat, conditionsSentence } from "../conditions/words.js";
import { excludedSentence, exclusionChangeSentence } from "../exclusion/words.js";
import { addedSentence, fateWarnings, terminalsSentence, terminalVerdicts } from "../fates/words.js";
import { fullDepthSentence } from "../forecast/words.js";
import { unorientedSentence } from "../pseudotime/words.js";
import { trendsSentence } from "../trends/words.js";
import { groupVerdicts, overallVerdict, type Support, transitionVerdicts } from "./verdicts.js";
import { warningsOf } from "./warnings.js";

function namesOf(rows: { name: string; verdict: Support }[], wanted: Support): string[] {
  return rows.filter(({ verdict }) => verdict === wanted).map(({ name }) => name);
}

/** Joins the supported transitions end to end, the longest run first. */
function paths(results: Results): string[] {
  const left = transitionVerdicts(results).filter(({ verdict }) => verdict === "supported");
  const found: number[][] = [];
  while (left.length > 0) {
    const start = left.find(({ from }) => !left.some(({ to }) => to === from)) ?? left[0];
    const path = [start.from];
    for (let at = left.indexOf(start); at >= 0; at = left.findIndex(({ from }) => from === path.at(-1)))
      path.push(left.splice(at, 1)[0].to);
    found.push(path);
  }
  return found
    .sort((a, b) => b.length - a.length)
    .map((path) => path.map((group) => results.groups.names[group]).join(" → "));
}

function directionClause(results: Results): string {
  const { findings, groups } = results;
  if (!findings.flows) return ".";
  const [cycle] = cyclesIn(findings.flows, groups.names);
  if (overallVerdict(results) === "conflicting") return ", but the evidence on its direction conflicts.";
  if (cycle) return `, and the cells go round a cycle: ${cycle.join(" → ")}.`;
  const [longest] = paths(results);
  if (!longest) return ", but no transition between groups has a supported direction.";
  const others = namesOf(transitionVerdicts(results), "supported").length - longest.split(" → ").length + 1;
  return `, and it runs ${longest}${others > 0 ? `, with ${counted(others, "more transition")}` : ""}.`;
}

export function answerSentence(results: Results): string | undefined {
  const verdict = overallVerdict(results);
  if (!verdict) return undefined;
  if (verdict === "no evidence")
    return `There is no evidence of velocity in this data: its ${methodLabel(results.options, results.methods[0])} arrows cannot be told from those drawn when nothing moves.`;
  const rows = groupVerdicts(results);
  const moving = namesOf(rows, "supported");
  const where =
    rows.length < 2 || moving.length === 0
      ? ""
      : moving.length === rows.length
        ? ", in every group"
        : `, in ${moving.length} of its ${rows.length} groups`;
  return `There is velocity in this data${where}${directionClause(results)}`;
}

/** Which of several methods to use. */
export function recommendation(results: Results): string | undefined {
  const { findings, methods, options, complete } = results;
  const tested = methods.flatMap((name) => (findings.signal[name] ? [{ name, ...findings.signal[name] }] : []));
  if (tested.length < 2 || !complete) return undefined;
  const [strongest] = tested.filter(({ p }) => isCalled(p)).sort((a, b) => b.ratio - a.ratio);
  if (!strongest)
    return `None of the ${tested.length} methods finds velocity here, so draw no conclusion from any of their arrows.`;
  const scored = findings.selection?.verdict?.anyBeatsControls ? findings.selection.verdict : undefined;
  const [best, ...rivals] = [scored?.best ?? strongest.name, ...(scored?.rivals ?? [])].map((name) =>
    methodLabel(options, name),
  );
  return given([
    `Use the ${best} method: of those that find a directed signal, it ${scored ? "repeats best on the informative genes, against their controls" : "finds the strongest"}.`,
    rivals.length > 0 && `The evidence for ${inWords(rivals)} is about as good.`,
    overallVerdict(results) === "conflicting" && "Leave out the transitions that conflict, whichever you use.",
    !findings.clock && "Models can share a mistake, so only known times of collection can confirm a direction.",
  ]).join(" ");
}

export function answerLines(results: Results): string[] {
  const sentence = answerSentence(results);
  const groups = groupVerdicts(results);
  const rows = [...(groups.length > 1 ? groups : []), ...transitionVerdicts(results)];
  const width = Math.max(0, ...rows.map(({ name }) => name.length));
  const forShell = (text: string): string => (/^[\w,.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
  const flagsOf = (change = {}): string =>
    Object.entries(change)
      .map(([name, value]) => `--${name} ${forShell(String(value))}`)
      .join(" ");
  return given([
    sentence,
    ...rows.map(({ name, verdict, reason }) => `  ${name.padEnd(width)}  ${verdict.padEnd(13)}  ${reason}`),
    recommendation(results),
    ...warningsOf(results).map(
      ({ sentence: own, step, change }) => `Warning: ${own}${change ? ` ${step}: ${flagsOf(change)}` : ""}`,
    ),
  ]);
}

/** It claims only what was run. */
export function resultsParagraph(results: Results): string {
  const { findings, methods, options } = results;
  const [method] = methods;
  const [signal, coherence, resting] = [
    findings.signal[method],
    findings.coherence[method],
    findings.restingCoherence[method],
  ];
  const { pseudotime, geneExcess, fates, trends, conditions, exclusion } = findings;
  const groups = groupVerdicts(results);
  const transitions = transitionVerdicts(results);
  const [moving, called, disputed] = [
    namesOf(groups, "supported"),
    namesOf(transitions, "supported"),
    namesOf(transitions, "conflicting"),
  ];
  const restingEnds = terminalVerdicts(results).flatMap(({ name, verdict, collectsAtRest }) =>
    verdict === "supported" && collectsAtRest ? [name] : [],
  );
  const flagged = geneExcess?.adjustedP.filter(isCalled).length;
  const figures =
    signal &&
    (signal.genes > 0
      ? `ratio ${signal.ratio.toFixed(1)}, where 1 is none; ${pText(signal.p)}`
      : "too few genes fitted the model");
  return given([
    `We assessed RNA velocity in ${counted(findings.cells.index.length, "cell")} under the ${methodLabel(options, method)} model.`,
    results.input.simulated && "The counts were simulated.",
    signal &&
      `Compared with copies of the data that hold no velocity, it showed ${isCalled(signal.p) ? "a" : "no"} directed signal (${figures}).`,
    groups.length > 1 && moving.length > 0 && `The signal was significant in ${firstInWords(moving, 12)}.`,
    transitions.length > 0 &&
      `Of ${counted(transitions.length, "pair")} of neighbouring groups, ` +
        `${called.length > 0 ? `${called.length} had a supported direction at a false discovery rate of 0.05: ${called.join("; ")}` : "none had a supported direction"}.`,
    disputed.length > 0 && `The evidence conflicted for ${disputed.join("; ")}.`,
    ...cyclesIn(findings.flows ?? [], results.groups.names).map(
      (loop) => `The flows formed a cycle, ${loop.join(" → ")}.`,
    ),
    coherence &&
      "Velocities fitted on two independent halves of the counts had a median cosine of " +
        `${coherence.replicate.median.toFixed(2)}, against ${coherence.shuffled.median.toFixed(2)} for ` +
        `shuffled cells${resting ? ` and ${resting.median.toFixed(2)} without velocity` : ""}.`,
    coherence &&
      resting &&
      "A model’s bias repeats in both halves too, so that cosine measures repeatability and is no evidence of velocity.",
    fullDepthSentence(results, method),
    flagged !== undefined && `${counted(flagged, "gene")} had a velocity beyond that in the copies with none.`,
    pseudotime &&
      !Number.isNaN(pseudotime.spearmanMedian) &&
      `Pseudotime ranks had a median Spearman correlation of ${pseudotime.spearmanMedian.toFixed(3)} with those of ${counted(pseudotime.spearman.length, "refit")}.`,
    pseudotime && unorientedSentence(pseudotime),
    fates && terminalsSentence(results, fates),
    restingEnds.length > 0 && `Walks also ended in ${inWords(restingEnds)} without velocity.`,
    ...(fates ? [fates.fates.length > 1 && addedSentence(fates), ...fateWarnings(results, fates)] : []),
    trends && trendsSentence(results, trends),
    ...(conditions ? [conditionsSentence(results, conditions), conditionsCaveat(conditions)] : []),
    ...(exclusion ? [excludedSentence(results, exclusion), exclusionChangeSentence(results, exclusion)] : []),
    ...warningsOf(results).map(({ sentence }) => sentence),
  ]).join(" ");
}
