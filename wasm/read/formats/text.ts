// Text files, as lines and as rows of fields.
import Papa from "papaparse";
import { InputError } from "../../model/errors.js";
import type { Entry } from "../entries.js";
import { barcodeIn } from "../metadata/barcodes.js";
import type { Labels } from "../sample.js";

const mostRowLetters = 5e7;
const mostListLetters = 5e8;
/** In order of preference: commas also occur inside fields, as decimal marks, and spaces inside names. */
const delimiters = ["\t", ";", "|", ",", " "];
const judgedLines = 40;

async function* textOf(entry: Pick<Entry, "pieces">): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  const decode = (piece?: Uint8Array): string => {
    try {
      return decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      throw new InputError('It is not UTF-8 text. From a spreadsheet, save it as "CSV UTF-8".');
    }
  };
  for await (const piece of entry.pieces()) yield decode(piece);
  yield decode();
}

/** The lines that are not empty. They stay one string, since there may be millions. */
export async function readLines(entry: Entry): Promise<Labels> {
  let [text, unbroken] = ["", 0];
  for await (const piece of textOf(entry)) {
    unbroken = /[\r\n]/.test(piece) ? 0 : unbroken + piece.length;
    if (unbroken > mostRowLetters) throw new InputError(`It has a line of more than ${mostRowLetters} letters.`);
    if (text.length + piece.length > mostListLetters)
      throw new InputError(`It is longer than the limit for a list of names, ${mostListLetters} letters.`);
    text += piece;
  }
  const starts: number[] = [];
  const line = /[^\r\n]*\S[^\r\n]*/y;
  for (const found of text.matchAll(/^[ \t]*\S/gm)) starts.push(found.index);
  return {
    length: starts.length,
    at(index) {
      line.lastIndex = starts[index];
      return line.exec(text)?.[0].trim();
    },
  };
}

function parsed(text: string, delimiter: string): Papa.ParseResult<string[]> {
  const spaced = delimiter === " " ? text.replace(/^ +| +$/gm, "").replace(/ {2,}/g, " ") : text;
  return Papa.parse<string[]>(spaced, { delimiter, newline: "\n" });
}

/** A quote that does not wrap its field, as in `"stem-like" cells` from R's quote=FALSE, is part of the text. */
function fieldsByLine(text: string, delimiter: string, linesBefore: number): string[][] {
  const { data, errors } = parsed(text, delimiter);
  const swallowsRows = (field: string): boolean =>
    field
      .split("\n")
      .slice(1)
      .some((line) => line.includes(delimiter) && barcodeIn(line));
  if (errors.length === 0 && !(text.includes('"') && data.some((fields) => fields.some(swallowsRows)))) return data;
  return text.split("\n").map((line, at) => {
    const own = parsed(line, delimiter);
    if (own.errors.length === 0) return own.data[0] ?? [];
    const fields = line.split(delimiter);
    if (fields.some((field) => field.trim().startsWith('"') && field.split('"').length % 2 === 0))
      throw new InputError(`Line ${linesBefore + at + 1} has an unclosed quote.`);
    return fields.map((field) => field.replace(/^"([^"]*)"$/, "$1"));
  });
}

/** One that gives most lines the same number of fields. Titles and notes are outvoted. */
function delimiterOf(text: string): string {
  const head = text
    .split("\n")
    .filter((line) => line.trim())
    .slice(0, judgedLines)
    .join("\n");
  const agreeing = delimiters.map((delimiter) => {
    const widths = parsed(head, delimiter)
      .data.map(({ length }) => length)
      .filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  });
  return delimiters.find((_, at) => agreeing[at] > 0 && agreeing[at] >= 0.7 * Math.max(...agreeing)) ?? ",";
}

export interface Row {
  /** From 1. */
  line: number;
  /** Trimmed, and without the empty ones at the end. */
  fields: string[];
}

export interface Rows {
  delimiter: string;
  rows: Row[];
}

/** The end of the last whole row: a line end outside quotes. */
function lastRowEnd(text: string): number {
  if (!text.includes('"')) return text.lastIndexOf("\n") + 1;
  let [end, quoted] = [0, false];
  for (const { 0: mark, index } of text.matchAll(/["\n]/g)) {
    if (mark === '"') quoted = !quoted;
    else if (!quoted) end = index + 1;
  }
  return end;
}

/** Batches of the rows that are not empty. The first batch is long enough to judge the table by. */
export async function* readRows(entry: Pick<Entry, "pieces">): AsyncGenerator<Rows> {
  let [waiting, line] = ["", 0];
  let delimiter: string | undefined;
  const batchOf = (text: string): Rows => {
    delimiter ??= delimiterOf(text);
    const rows = fieldsByLine(text.replace(/\n$/, ""), delimiter, line).map((untrimmed) => {
      const fields = untrimmed.map((field) => field.trim());
      return { line: ++line, fields: fields.slice(0, fields.findLastIndex(Boolean) + 1) };
    });
    return { delimiter, rows: rows.filter(({ fields }) => fields.length > 0) };
  };
  let endedInReturn = false;
  for await (const piece of textOf(entry)) {
    waiting += (endedInReturn ? piece.replace(/^\n/, "") : piece).replace(/\r\n?/g, "\n");
    endedInReturn = piece.endsWith("\r");
    if (waiting.length > mostRowLetters) throw new InputError(`Line ${line + 1} has an unclosed quote, or no end.`);
    const isEnough =
      /[\r\n]/.test(piece) &&
      (delimiter || (waiting.length > 1e6 && waiting.split("\n", judgedLines).length === judgedLines));
    const end = isEnough ? lastRowEnd(waiting) : 0;
    if (end === 0) continue;
    yield batchOf(waiting.slice(0, end));
    waiting = waiting.slice(end);
  }
  if (waiting.length > mostRowLetters / 10 && !waiting.includes("\n"))
    throw new InputError(`Line ${line + 1} has no end.`);
  yield batchOf(waiting);
}

const plainNumber = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Thousands are told from decimals only where the number has both, with two different marks. */
const groupedNumber = /^[-−]?\d{1,3}([,.'\s])\d{3}(\1\d{3})*(?!\1)[.,]\d+$/;

/** NaN unless it is a number, with a point or a comma as its decimal mark. */
export function numberOf(field: string): number {
  const thousands = groupedNumber.exec(field)?.[1];
  const text = (thousands ? field.replaceAll(thousands, "") : field).replace(",", ".").replace("−", "-");
  return plainNumber.test(text) ? Number(text) : Number.NaN;
}
