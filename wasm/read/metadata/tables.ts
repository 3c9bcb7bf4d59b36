// All the tables of cells that came with the counts, and what they add to them.

import type { Column, Embedding } from "../../model/annotations.js";
import { range } from "../../model/arrays.js";
import { InputError, listed } from "../../model/errors.js";
import type { ReadOptions } from "../../model/read-options.js";
import { type Access, about, baseName, type Entry } from "../entries.js";
import { readRTable } from "../formats/r-objects.js";
import { numberOf } from "../formats/text.js";
import type { TableReading } from "../reading.js";
import { reductionsAmong } from "../reduction.js";
import type { Staged } from "../staged.js";
import { parseCellName } from "./barcodes.js";
import { type Joined, joinTable, type Unit } from "./join.js";
import { type CellTable, groupColumn, readCellTable } from "./table.js";

export type JoinedTable = CellTable & Joined;

const examples = 3;
const mostColumns = 1000;

/** With `column`, by the samples' other names for their cells. */
function unitsOf(samples: Staged[], column?: number): Unit[] {
  return samples.flatMap(({ name, sample, depth, ranks }, number) => {
    const units = new Map<string, Unit>();
    for (let cell = 0; cell < depth.length; cell++) {
      if (ranks.cut > 0 && depth[cell] === 0) continue;
      const { barcode, affix } = parseCellName((sample.otherNames?.[column ?? -1] ?? sample.cells).at(cell) ?? "");
      const unit = units.get(affix) ?? {
        label: name,
        affix,
        sampleName: name,
        sample: number,
        cells: new Map(),
        likely: new Set(),
      };
      units.set(affix, unit);
      if (unit.cells.has(barcode))
        throw new InputError(
          `${listed([name])} has two cells named ${listed([sample.cells.at(cell) ?? ""])}, so no table can be joined to it. Give each sample as its own file.`,
        );
      unit.cells.set(barcode, cell);
      if (depth[cell] >= ranks.cut) unit.likely.add(barcode);
    }
    return [...units.values()].map((unit) => (units.size > 1 ? { ...unit, label: `${name} ${unit.affix}` } : unit));
  });
}

const hasRows = ({ rows }: Joined): boolean => rows.some(({ size }) => size > 0);

/** R numbers its rows from 1, and anndata from 0. */
function requireSameNumbering(names: string[], samples: Staged[]): void {
  const startsAtZero = samples.some(({ sample }) => sample.cells.at(0) === "0" && sample.cells.at(1) === "1");
  if (startsAtZero && names.every((name, row) => name === String(row + 1)))
    throw new InputError(
      "Its rows are numbered from 1 and the counts' cells from 0, and neither has barcodes. Add the cells' names to it.",
    );
}

/** A table that merely lies in a folder may list doublets, or one sample's cells, unless its name says otherwise. */
export function choosesCells(entry: Entry): boolean {
  return entry.depth === 0 || entry.use !== undefined || /meta/i.test(baseName(entry));
}

/** A table that was merely found in a folder is used only if it fits. */
export async function joinTables(
  access: Access,
  entries: Entry[],
  ready: CellTable[],
  samples: Staged[],
  options: ReadOptions,
): Promise<JoinedTable[]> {
  const units = entries.length + ready.length > 0 ? unitsOf(samples) : [];
  const choices = options.match ?? [];
  const stray = choices.find(
    (choice) => !units.some(({ label }) => choice.toLowerCase().startsWith(`${label.toLowerCase()}=`)),
  );
  if (stray !== undefined)
    throw new InputError(
      `${listed([stray])} (--match) must be SAMPLE=AFFIX, and needs a table. The samples are ${listed(units.map(({ label }) => label))}.`,
    );
  const otherColumns = Math.max(0, ...samples.map(({ sample }) => sample.otherNames?.length ?? 0));
  const namings = [units, ...(units.length > 0 ? range(otherColumns) : []).map((column) => unitsOf(samples, column))];
  const isKnown = (name: string): boolean => {
    const { barcode } = parseCellName(name);
    return namings.some((own) => own.some(({ cells }) => cells.has(barcode)));
  };
  const joinedBy = (table: CellTable): Joined => {
    requireSameNumbering(table.names, samples);
    const first = joinTable(table, units, samples.length, choices);
    const others = (): Joined[] => namings.slice(1).map((own) => joinTable(table, own, samples.length, choices));
    return hasRows(first) ? first : (others().find(hasRows) ?? first);
  };
  const tables: JoinedTable[] = [];
  for (const entry of [...entries, ...ready.map((table) => table.entry)]) {
    const isAsked = entry.depth === 0 || entry.use !== undefined;
    await about(access.core, entry, async () => {
      const table =
        ready.find((own) => own.entry === entry) ??
        (await (entry.isFromR
          ? readRTable(access, entry, options.reduction)
          : readCellTable(access, entry, isKnown)
        ).catch((error) => (isAsked ? Promise.reject(error) : undefined)));
      if (!isAsked && !(table?.columns.length && table.columns.length < mostColumns)) return;
      const joined = table && joinedBy(table);
      if (table && joined && hasRows(joined))
        tables.push({ ...reductionsAmong(table.columns, options.reduction), ...table, ...joined });
      else if (isAsked) {
        const theirs = table
          ? `names its cells like ${listed(table.names.slice(0, 2))}`
          : "has no column of cell names";
        throw new InputError(
          `It does not match the counts: it ${theirs}, and theirs are like ${listed([samples[0].sample.cells.at(0) ?? ""])}. Is it from another sample?`,
          joined && { matches: joined.matches },
        );
      }
    }).catch((error) => {
      if (!(error instanceof InputError)) throw error;
      if (choosesCells(entry)) throw new InputError(error.message, { ...error.remedy, table: entry.path });
    });
  }
  const isUnused = (choice: string): boolean =>
    !tables.some(({ matches }) =>
      matches.some(
        ({ sample, rule }) => rule === "chosen" && choice.toLowerCase().startsWith(`${sample.toLowerCase()}=`),
      ),
    );
  const unused = choices.find(isUnused);
  if (unused !== undefined) {
    const matches = tables.flatMap((table) => table.matches);
    throw new InputError(
      `${listed([unused])} (--match) names no prefix or suffix of the tables, which have ${listed([...new Set(matches.flatMap(({ overlaps }) => Object.keys(overlaps)))])}.`,
      { matches },
    );
  }
  return tables;
}

/** A cell is kept if some table of groups lists it, and some table of a map, and the user's fit. */
export function isListed(tables: JoinedTable[]): (sample: number, cell: number) => boolean {
  const isMapOnly = ({ entry, columns, embeddings }: CellTable): boolean =>
    entry.use === "embedding" ||
    (embeddings.length > 0 &&
      columns.length <= 3 &&
      columns.every(({ values }) => !Number.isNaN(numberOf(values[0] ?? ""))));
  const kindOf = (table: CellTable): string =>
    table.entry.use === "fit" ? "fit" : isMapOnly(table) ? "map" : "groups";
  const kinds = [...new Set(tables.map(kindOf))].map((kind) => tables.filter((table) => kindOf(table) === kind));
  return (sample, cell) => kinds.every((kind) => kind.some(({ rows }) => rows[sample].has(cell)));
}

/** For each kept cell, the value of the last table that gives one, so that a corrected table wins. */
function merged<Value>(
  tables: JoinedTable[],
  kept: Uint32Array[],
  readerOf: (table: JoinedTable) => ((row: number) => Value | undefined) | undefined,
): (Value | undefined)[] {
  const sources = tables
    .toReversed()
    .map((table) => ({ rows: table.rows, read: readerOf(table) }))
    .filter(({ read }) => read);
  return kept.flatMap((cells, sample) =>
    Array.from(cells, (cell) => {
      for (const { rows, read } of sources) {
        const row = rows[sample].get(cell);
        const value = row === undefined ? undefined : read?.(row);
        if (value !== undefined) return value;
      }
      return undefined;
    }),
  );
}

/** Whether a column is one of those that a map was made from. */
function isAxis({ embeddings }: CellTable, values: (string | undefined)[]): boolean {
  const isSame = (axis: number[]): boolean => axis.every((place, row) => Object.is(place, numberOf(values[row] ?? "")));
  return embeddings.some(({ axes }) => axes.some(isSame));
}

export function tableAnnotations(
  tables: JoinedTable[],
  kept: Uint32Array[],
): { columns: Column[]; embeddings: Embedding[]; names: (string | undefined)[]; notes: string[] } {
  const namesOf = (part: "columns" | "embeddings"): string[] => [
    ...new Set(tables.flatMap((table) => table[part].map(({ name }) => name))),
  ];
  const columns = namesOf("columns").flatMap((name) => {
    const valuesIn = (some: JoinedTable[]): (string | undefined)[] =>
      merged(some, kept, (table) => {
        const column = table.entry.use === "embedding" ? undefined : table.columns.find((own) => own.name === name);
        return column && !isAxis(table, column.values) ? (row) => column.values[row] : undefined;
      });
    const values = valuesIn(tables);
    const isPieced = (): boolean =>
      tables.length > 1 && !tables.some((table) => valuesIn([table]).every((value, cell) => value === values[cell]));
    return groupColumn(name, values).map((column) =>
      !column.numbers && column.levels.every((level) => /^\d+$/.test(level)) && isPieced()
        ? { ...column, perFile: true as const }
        : column,
    );
  });
  const notes: string[] = [];
  const embeddings = namesOf("embeddings").flatMap((name) => {
    const placesIn = (some: JoinedTable[]): (number[] | undefined)[] =>
      merged(some, kept, (table) => {
        const axes = table.embeddings.find((own) => own.name === name)?.axes;
        return (
          axes &&
          ((row) =>
            Number.isFinite(Math.fround(axes[0][row] + axes[1][row]))
              ? axes.map((axis) => Math.fround(axis[row]))
              : undefined)
        );
      });
    const each = tables
      .filter((table) => table.embeddings.some((own) => own.name === name))
      .map((table) => placesIn([table]));
    const lackingIn = (places: unknown[]): number => places.filter((place) => !place).length;
    const best = each.toReversed().reduce((one, other) => (lackingIn(other) < lackingIn(one) ? other : one));
    if (lackingIn(best) <= lackingIn(placesIn(tables)))
      return [{ name, coordinates: best.flatMap((place) => place ?? [Number.NaN, Number.NaN]) }];
    notes.push(
      `The embedding ${name} is not used: it comes in several tables, which need not share their axes. If they do, save them as one.`,
    );
    return [];
  });
  return { columns, embeddings, notes, names: merged(tables, kept, (table) => (row) => table.names[row]) };
}

export function describeTable(table: JoinedTable, samples: Staged[], columns: Column[]): TableReading {
  const matchedRows = new Set(table.rows.flatMap((rows) => [...rows.values()]));
  const matchedNames = new Set([...matchedRows].map((row) => table.names[row]));
  const unmatchedRows = table.names.filter((name) => !matchedNames.has(name));
  const unmatchedCells = { count: 0, examples: [] as string[] };
  for (const [at, { sample, depth, ranks }] of samples.entries()) {
    for (let cell = 0; cell < depth.length; cell++) {
      if (depth[cell] < ranks.cut || table.rows[at].has(cell)) continue;
      if (unmatchedCells.count++ < examples) unmatchedCells.examples.push(sample.cells.at(cell) ?? "");
    }
  }
  return {
    file: table.entry.path,
    columns: table.columns.map(({ name }) => name).filter((name) => columns.some((column) => column.name === name)),
    embeddings: table.embeddings.map(({ name }) => name),
    matched: matchedRows.size,
    unmatchedCells,
    unmatchedRows: { count: unmatchedRows.length, examples: unmatchedRows.slice(0, examples) },
    samples: table.matches,
  };
}
