// The recommendation in a sentence, for the page and the terminal alike.
import { unmatchedLines } from "../../model/gene-list.js";
import { methodLabel } from "../../model/method-traits.js";
import type { Options } from "../../model/options.js";
import { inWords } from "../../model/words.js";
import { isCalled, significance } from "../../pipeline/calls.js";
import type { Failure } from "../../pipeline/contenders.js";
import type { ByMethod, Findings, Results } from "../../pipeline/results.js";
import { type Enriched, type MethodScore, type MethodSelection, unlessFailed, type Verdict } from "./results.js";

function recommendation(verdict: Verdict, scored: number, options: Options): string {
  const [best, ...rivals] = [verdict.best, ...verdict.rivals].map((name) => methodLabel(options, name));
  if (!verdict.anyBeatsControls)
    return `The ${best} method scores highest, but no method beats its controls by more than sets of controls differ among themselves.`;
  if (scored === 1) return `The ${best} method beats its controls. Add another method to compare it with.`;
  return rivals.length > 0
    ? `The score recommends ${best}, but its lead over ${inWords(rivals)} is within the noise between splits.`
    : `The score recommends ${best}.`;
}

export function verdictSentence({ verdict, scores, matching }: MethodSelection, results: Results): string {
  const { options, findings, withoutTwins } = results;
  const scored = Object.keys(scores).filter((name) => !Number.isNaN(unlessFailed(scores[name])?.score ?? Number.NaN));
  if (scored.length === 0)
    return matching.controls.length < 2
      ? "A score needs at least two splits."
      : "No method could be scored on these genes.";
  const passedOver = {
    "there is no directed signal for": scored.filter((name) => !isCalled(findings.signal[name]?.p ?? 0)),
    "the whole counts and a resting twin must first be fitted with": scored.filter(
      (name) => !findings.signal[name] && !withoutTwins,
    ),
  };
  const reasons = Object.entries(passedOver).flatMap(([reason, names]) =>
    names.length > 0 ? [`${reason} ${inWords(names.map((name) => methodLabel(options, name)))}`] : [],
  );
  if (!verdict) return `No method is recommended, whatever its score: ${reasons.join(", and ")}.`;
  const others = reasons.length > 0 ? ` Not every method was considered: ${reasons.join(", and ")}.` : "";
  return recommendation(verdict, Object.keys(scores).length, options) + others;
}

export const scoreCaveat =
  "The score is descriptive, not a test: it grows with the number of splits, depends on the gene set, and does not prove a fit accurate.";

export function selectionLines(results: Results, { selection, pathways }: Findings): string[] {
  const { methods, options } = results;
  const each = <Value extends object>(
    what: string,
    found: ByMethod<Value | Failure>,
    words: (value: Value) => string,
  ): string[] =>
    methods.map((method) => {
      const outcome = found[method] as Value | Failure;
      return `${what}, ${methodLabel(options, method)}: ${"failure" in outcome ? `none. ${outcome.failure}` : words(outcome)}`;
    });
  const ofScores = selection && [
    ...unmatchedLines(selection.informative.unmatched),
    `Informative genes: ${selection.informative.genes.length}${selection.informative.source === "markers" ? ", chosen on the same data" : ""}`,
    ...each<MethodScore>(
      "Signal-to-random score",
      selection.scores,
      ({ score, difference, means }) =>
        `${Number.isNaN(score) ? "none" : score.toFixed(1)} (difference of means ${difference.toFixed(3)}, seeds: ${means.control.length})`,
    ),
    `${verdictSentence(selection, results)} ${scoreCaveat}`,
  ];
  const ofPathways =
    pathways &&
    each<Enriched>(
      "Pathways",
      pathways.byMethod,
      ({ adjusted }) =>
        `${adjusted.filter(isCalled).length} of ${adjusted.length} at a false discovery rate of ${significance}`,
    );
  return [...(ofScores ?? []), ...(ofPathways ?? [])];
}
