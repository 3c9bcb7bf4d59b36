// What was read, in sentences, for the page and the terminal alike.
import type { ReadingRecord } from "../model/annotations.js";
import { listed } from "../model/errors.js";
import type { Reading, TableReading } from "./reading.js";

export const ambiguousWords = { "leave-out": "left out", spliced: "added to spliced", unspliced: "added to unspliced" };

type Dropped = Pick<ReadingRecord, "belowCut" | "notInTables">;

export function droppedBarcodes({ samples }: { samples: Dropped[] }): Dropped {
  const sum = (field: "belowCut" | "notInTables"): number =>
    samples.reduce((total, sample) => total + sample[field], 0);
  return { belowCut: sum("belowCut"), notInTables: sum("notInTables") };
}

export function joinSentence({ matched, unmatchedCells, unmatchedRows }: TableReading): string {
  const unmatched = ({ count, examples }: TableReading["unmatchedRows"], what: string): string =>
    count > 0 ? ` ${what}: ${count}, such as ${listed(examples)}.` : "";
  return `Cells matched: ${matched}.${unmatched(unmatchedCells, "Cells with no row")}${unmatched(unmatchedRows, "Rows with no cell")}`;
}

export function readingNotes({ samples, notes }: Reading): string[] {
  return [...new Set(samples.flatMap((sample) => sample.notes)), ...notes];
}
