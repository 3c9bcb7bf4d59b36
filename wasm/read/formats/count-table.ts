// A pair of CSV or TSV tables, either way round, joined by their names.
import { InputError, listed } from "../../model/errors.js";
import type { Orientation } from "../../model/read-options.js";
import { unpacked } from "../compression.js";
import { about, type Entry } from "../entries.js";
import { type Context, chooseLayers, chosenEntries, conventionOf, requireShape, type SampleCounts } from "../sample.js";
import { checkedCount, describingColumns, isTotal, type Layout, layoutOf, withoutColumns } from "./count-layout.js";
import { orientationByNames, unknownOrientation } from "./names.js";
import { readRows } from "./text.js";

/** Numbers the names of one axis as the first table has them. Letter case counts only where it tells two apart, and repeats go by turn. */
class Axis {
  readonly names: string[] = [];
  private readonly places = new Map<string, number[]>();
  private readonly seen = new Set<number>();
  private isClosed = false;

  constructor(private readonly noun: string) {}

  place(name: string): number {
    if (!this.isClosed) {
      const own = this.places.get(name.toLowerCase()) ?? [];
      this.places.set(name.toLowerCase(), own);
      own.push(this.names.length);
      this.seen.add(this.names.length);
      return this.names.push(name) - 1;
    }
    const open = this.places.get(name.toLowerCase())?.filter((place) => !this.seen.has(place)) ?? [];
    const place = open.find((at) => this.names[at] === name) ?? open.at(0);
    if (place === undefined)
      throw new InputError(
        `It has the ${this.noun} ${listed([name])}, which the spliced table lacks. Both need the same ${this.noun}s.`,
      );
    this.seen.add(place);
    return place;
  }

  endTable(): void {
    if (this.seen.size < this.names.length) {
      const lacking = this.names.filter((_, place) => !this.seen.has(place));
      throw new InputError(
        `It has ${this.seen.size} of the spliced table's ${this.names.length} ${this.noun}s, and lacks ${listed(lacking, 3)}. It may be truncated.`,
      );
    }
    if (this.places.size < this.names.length / 2)
      throw new InputError(
        `Most of its ${this.noun} names are repeats, such as ${listed(this.names.slice(0, 3))}. The table needs names in its first row and column.`,
      );
    this.seen.clear();
    this.isClosed = true;
  }
}

interface Table {
  entry: Entry;
  role: number;
  layout: Layout;
}

async function stageTable(
  context: Context,
  { entry, role, layout }: Table,
  byCell: boolean,
  [ofRows, ofColumns]: Axis[],
): Promise<void> {
  const { header, width, label, fields: counted, columns } = layout;
  const places = columns.map((name) => ofColumns.place(name));
  for await (const { rows, delimiter } of readRows(entry)) {
    for (const row of rows.filter(({ line }) => line > header)) {
      const { line, fields } = row;
      const isNote = fields.filter(Boolean).length === 1 || fields[0].startsWith("# ");
      if (isNote || isTotal(fields[label]) || counted.every((at, column) => fields[at] === columns[column])) continue;
      if (fields.length > width || fields.length <= counted[counted.length - 1])
        throw new InputError(`Line ${line} has ${fields.length} fields, but the header has ${width}.`);
      if (!fields[label]) throw new InputError(`Line ${line} has counts but no name.`);
      const list = { width: ofColumns.names.length, index: [] as number[], value: [] as number[] };
      counted.forEach((at, column) => {
        if (fields[at] === "0") return;
        list.index.push(places[column]);
        list.value.push(checkedCount(row, at, delimiter));
      });
      context.staging.addLists(role, { ...list, start: [0, list.index.length] }, ofRows.place(fields[label]), byCell);
    }
  }
  for (const axis of [ofRows, ofColumns]) axis.endTable();
}

async function firstLayout(entry: Entry): Promise<Layout> {
  for await (const rows of readRows(entry)) return layoutOf(rows);
  throw new InputError("The file is empty.");
}

export async function readCountTables(context: Context, files: Map<string, Entry>): Promise<SampleCounts> {
  const { core, options } = context;
  const available = [...files.keys()];
  const layers = chooseLayers(available, options);
  const tables: Table[] = [];
  for (const [role, name] of chosenEntries(layers)) {
    const packed = files.get(name) as Entry;
    await about(core, packed, async () => {
      const entry = await unpacked(context, packed);
      tables.push({ entry, role, layout: await firstLayout(entry) });
    });
  }
  const describing = describingColumns(tables[0].layout, tables[1].layout);
  for (const table of tables) table.layout = withoutColumns(table.layout, describing);
  const { firstLabels, columns, corner } = tables[0].layout;
  const orientation: Orientation | undefined =
    options.orientation === "auto" ? orientationByNames(firstLabels, columns, corner) : options.orientation;
  if (!orientation) throw unknownOrientation();
  const [cells, genes] = [new Axis("cell"), new Axis("gene")];
  const firstColumns = new Set(columns.map((name) => name.toLowerCase()));
  const shareAmongColumns = (names: string[]): number =>
    names.filter((name) => firstColumns.has(name.toLowerCase())).length / names.length;
  for (const table of tables) {
    const isTurned = shareAmongColumns(table.layout.firstLabels) > shareAmongColumns(table.layout.columns);
    const byCell = (orientation === "cells-by-genes") !== isTurned;
    await about(core, table.entry, () => stageTable(context, table, byCell, byCell ? [cells, genes] : [genes, cells]));
  }
  requireShape(context, cells.names.length, genes.names.length);
  return {
    format: "tables",
    layers,
    available,
    orientation,
    convention: conventionOf(layers),
    cells: cells.names,
    genes: genes.names,
    notes:
      describing.length > 0
        ? [`Columns that are the same in both tables are not taken for counts: ${listed(describing)}.`]
        : [],
  };
}
