// The recommendation in a sentence, for the page and the terminal alike.
import { inWords } from "../../words.js";
import { methodLabel } from "../method-traits.js";
import type { Options } from "../options.js";
import type { Results } from "../results.js";
import { isCalled } from "../signal/results.js";
import { type MethodSelection, succeeded, type Verdict } from "./results.js";

function recommendation(verdict: Verdict, scored: number, options: Options): string {
  const [best, ...rivals] = [verdict.best, ...verdict.rivals].map((name) => methodLabel(options, name));
  if (!verdict.anyBeatsControls)
    return `The ${best} method scores highest, but no method beats its controls by more than sets of controls differ among themselves.`;
  if (scored === 1) return `The ${best} method beats its controls. Add another method to compare it with.`;
  return rivals.length > 0
    ? `The score recommends ${best}, but its lead over ${inWords(rivals)} is within the noise between seeds.`
    : `The score recommends ${best}.`;
}

export function verdictSentence({ verdict, scores, matching }: MethodSelection, results: Results): string {
  const { options, findings, withoutTwins } = results;
  const scored = Object.keys(scores).filter((name) => !Number.isNaN(succeeded(scores[name])?.score ?? Number.NaN));
  if (scored.length === 0)
    return matching.controls.length < 2
      ? "A score needs at least two seeds."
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
  "The score is descriptive, not a test: it grows with the number of seeds, depends on the gene set, and does not prove a fit accurate.";
