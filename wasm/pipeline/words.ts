// What was left out or set aside, for the page, the terminal and the methods paragraph.
import { InputError } from "../model/errors.js";
import { fewestCellsInGroup } from "../model/groups.js";
import { firstInWords } from "../model/words.js";
import type { Input, Results } from "./results.js";

const mostNamedLosses = 8;

/** Such as "3 of 120 in Alpha". The largest shares come first. */
export function lossesInWords({ shallowFrom = [] }: Results["leftOut"]): string {
  const losses = shallowFrom.toSorted((a, b) => b.lost / b.of - a.lost / a.of);
  const named = losses.slice(0, mostNamedLosses).map(({ name, lost, of }) => `${lost} of ${of} in ${name}`);
  return losses.length > 0 ? ` (${named.join("; ")}${losses.length > named.length ? "; and others" : ""})` : "";
}

export function setAsideSentence({ groups, findings: { cells } }: Results): string | undefined {
  const names = cells.setAside?.map((group) => `${groups.names[group]} (${cells.perGroup[group]})`).sort();
  return (
    names &&
    `Groups with fewer than ${fewestCellsInGroup} cells are set aside: ${firstInWords(names, 12)}. Their cells are analysed, but they have no figures of their own and no place in a tree or a flow.`
  );
}

export function fewUnsplicedSentence({ totals }: Input): string | undefined {
  const share = totals.unspliced / (totals.spliced + totals.unspliced);
  return share < 0.02
    ? `Only ${(100 * share).toPrecision(share < 0.01 ? 1 : 2)}% of the molecules are unspliced, where 10 ` +
        "to 40% is usual. Probe-based libraries, such as 10x Flex, and counts made without introns have too " +
        "few for RNA velocity."
    : undefined;
}

/** Where there is nothing to fit, a failed fit's usual advice would mislead, so the cause takes its place. */
export function withCause(input: Input, error: Error): Error {
  const cause = error.name === "InputError" && /^Only \d+ /.test(error.message) && fewUnsplicedSentence(input);
  return cause ? new InputError(`${cause} ${error.message.split(/(?<=\.) /)[0]}`) : error;
}
