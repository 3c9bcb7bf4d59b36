// The recommendation in a sentence, for the page and the terminal alike.
import { methodLabel } from "../method-traits.js";
import type { Options } from "../options.js";
import type { MethodSelection } from "./results.js";

export function verdictSentence({ verdict, scores, matching }: MethodSelection, options: Options): string {
  if (!verdict)
    return matching.controls.length < 2
      ? "A score needs at least two seeds."
      : "No method could be scored on these genes.";
  const { anyBeatsControls } = verdict;
  const [best, ...rivals] = [verdict.best, ...verdict.rivals].map((name) => methodLabel(options, name));
  if (!anyBeatsControls)
    return `The ${best} method scores highest, but no method beats its controls by more than sets of controls differ among themselves.`;
  if (Object.keys(scores).length === 1)
    return `The ${best} method beats its controls. Add another method to compare it with.`;
  return rivals.length > 0
    ? `The score recommends ${best}, but its lead over ${new Intl.ListFormat("en-GB").format(rivals)} is within the noise between seeds.`
    : `The score recommends ${best}.`;
}

export const scoreCaveat =
  "The score is descriptive, not a test: it grows with the number of seeds, depends on the gene set, and does not prove a fit accurate.";
