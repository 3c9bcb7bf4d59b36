import { counted, geneList } from "../../model/words.js";
import { isCalled } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import { leadingGenes } from "../fates/results.js";
import type { Trends } from "./results.js";

export function trendsSentence(results: Results, trends: Trends): string {
  const leading = Uint32Array.from(leadingGenes(trends), (at) => trends.genes[at]);
  const [called, tested] = [trends.adjustedP.filter(isCalled).length, counted(trends.genes.length, "gene")];
  const usual =
    trends.usualCalled > called
      ? ` The usual test, which orders and tests the same counts, would call ${counted(trends.usualCalled, "gene")}.`
      : "";
  const apart =
    trends.unreachable > 0 ? ` That leaves out ${counted(trends.unreachable, "cell")} not joined to the root.` : "";
  return called > 0
    ? `Of ${tested}, ${called.toLocaleString("en-US")} ${called > 1 ? "change" : "changes"} along the order of the cells, led by ${geneList(results, leading.slice(0, 5))}.${apart}${usual}`
    : `None of ${tested} can be shown to change along the order of the cells.${apart}${usual}`;
}
