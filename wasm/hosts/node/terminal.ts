// What the command says on stderr.

import { given, indented } from "../../analyses/analysis.js";
import { answerLines } from "../../analyses/answer/words.js";
import { reductionSentence } from "../../analyses/direction/words.js";
import { analysesOf } from "../../analyses/list.js";
import { listed } from "../../model/errors.js";
import { unmatchedLines } from "../../model/gene-list.js";
import type { Findings, Results } from "../../pipeline/results.js";
import { lossesInWords } from "../../pipeline/words.js";
import { ambiguousWords, droppedBarcodes, joinSentence, readingNotes } from "../../read/account.js";
import type { Reading } from "../../read/reading.js";
import type { Progress } from "../../runtime/progress.js";

/** One line that updates on a terminal, and a line for each stage in a log. */
export function progressPrinter(): { show(progress: Progress): void; clear(): void } {
  const { stderr } = process;
  let lastStage = "";
  const clear = (): void => void (stderr.isTTY && stderr.write("\r\x1b[K"));
  return {
    clear,
    show({ stage, fraction, secondsLeft }) {
      const line = `${Math.round(100 * fraction)}% ${stage}${secondsLeft === undefined ? "" : `, about ${Math.ceil(secondsLeft)} s left`}`;
      clear();
      if (stderr.isTTY) stderr.write(line);
      else if (stage !== lastStage) stderr.write(`${line}\n`);
      lastStage = stage;
    },
  };
}

export function readingLines(reading: Reading): string[] {
  const { belowCut, notInTables } = droppedBarcodes(reading);
  return [
    ...reading.samples.map(({ name, format, layers, orientation, ambiguous, kept, cut }) => {
      const how = [
        `${layers.spliced} and ${layers.unspliced}`,
        orientation,
        ambiguous && `ambiguous counts ${ambiguousWords[ambiguous]}`,
        cut > 0 && `cut at ${cut} molecules`,
      ];
      return `Read ${listed([name])} as ${format}: ${kept} cells (${how.filter(Boolean).join("; ")})`;
    }),
    ...reading.tables.flatMap((table) => [
      `Joined ${table.file}. ${joinSentence(table)}`,
      ...table.samples.map(({ sample, affixes, rule }) => `  ${listed([sample])} is ${listed(affixes)} (${rule})`),
    ]),
    ...(belowCut > 0 ? [`Barcodes left out as empty droplets (--min-counts): ${belowCut}`] : []),
    ...(notInTables > 0
      ? [`Cells left out because the tables lack them (--all-cells keeps them): ${notInTables}`]
      : []),
    ...readingNotes(reading),
  ];
}

export function shallowLines(cells: number, losses = ""): string[] {
  return cells > 0 ? [`Cells left out for having too few molecules (--min-depth): ${cells}${losses}`] : [];
}

function findingLines(results: Results, findings: Findings): string[] {
  const own = analysesOf(results, findings);
  return given([
    ...own.flatMap(({ answers }) => answers?.(results, findings)),
    ...own.flatMap(({ lines }) => lines(results, findings)),
  ]);
}

export function closingLines(results: Results, columns: string[] = []): string[] {
  const { unmatchedGenes, without, options, leftOut, input, groups, findings } = results;
  return given([
    ...answerLines(results),
    ...shallowLines(leftOut.shallow, lossesInWords(leftOut)),
    leftOut.unplaced && `Cells left out because the map has no place for them (--map): ${leftOut.unplaced}`,
    leftOut.undrawn > 0 && `Cells left out of the subsample (--max-cells): ${leftOut.undrawn}`,
    leftOut.byGroup > 0 && `Cells left out for their group (--keep, --drop): ${leftOut.byGroup}`,
    groups.column === undefined
      ? `No column of groups was chosen (--groups)${columns.length > 0 ? `, since none of ${listed(columns)} is named like cell types or clusters of all samples` : ""}`
      : `Groups: ${listed([groups.column])}`,
    ...unmatchedLines(unmatchedGenes),
    input.reduction && reductionSentence(input.reduction),
    ...findingLines(results, findings),
    without && `Without ${listed(options.leaveOut ?? [])}:`,
    ...(without ? findingLines(results, without.findings).map(indented) : []),
    // A group's name must not steer the terminal.
  ]).map((line) => line.replace(/\p{Cc}/gu, "\ufffd"));
}
