// Finds each cell's row in a table, when the two spell their names differently and barcodes recur across samples.
import { InputError, listed, type SampleMatch } from "../../model/errors.js";
import { barcodeIn, parseCellName } from "./barcodes.js";
import type { CellTable } from "./table.js";

/** The cells of one sample that share one affix. */
export interface Unit {
  label: string;
  /** The affix, and the sample's own name. */
  affix: string;
  sampleName: string;
  sample: number;
  /** For each barcode, its cell in the sample. */
  cells: Map<string, number>;
  /** The barcodes that are surely cells. In unfiltered output the others are in every sample, and would hide the match. */
  likely: Set<string>;
}

/** The rows of a table that share one affix. */
interface Tag {
  label: string;
  affix: string;
  ident?: string;
  rows: Map<string, number>;
}

/** Far above what two unrelated samples share. */
const leastShare = 0.2;
const identNames = [/^orig[._ ]?ident$/i, /^(sample|library)([._ ]?(id|name))?$/i, /^batch$/i];

function tagsBy({ names, columns }: CellTable, idents?: (string | undefined)[]): Tag[] | string {
  const tags = new Map<string, Tag>();
  for (const [row, name] of names.entries()) {
    const { barcode, affix } = parseCellName(name);
    const ident = idents?.[row];
    const label = ident === undefined ? affix : `${affix} (${ident})`;
    const tag = tags.get(label) ?? { label, affix, ident, rows: new Map() };
    tags.set(label, tag);
    const earlier = tag.rows.get(barcode);
    if (earlier !== undefined && columns.some(({ values }) => values[row] !== values[earlier])) return name;
    tag.rows.set(barcode, row);
  }
  return [...tags.values()];
}

/** By the affixes of the names, and by a column such as orig.ident where those do not tell the samples apart. */
function tagsOf(table: CellTable, units: number): Tag[] {
  const plain = tagsBy(table);
  const idents = identNames.flatMap((pattern) => table.columns.filter(({ name }) => pattern.test(name)))[0]?.values;
  const tags = idents && (typeof plain === "string" || plain.length < units) ? tagsBy(table, idents) : plain;
  if (typeof tags === "string")
    throw new InputError(
      `It has two different rows for ${listed([tags])}. Add a column named orig.ident or sample that tells them apart.`,
    );
  if (idents) {
    for (const tag of tags) {
      const own = new Set([...tag.rows.values()].map((row) => idents[row]));
      if (own.size === 1) [tag.ident] = own;
    }
  }
  return tags;
}

const bare = (text: string): string => text.toLowerCase().replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "");

/** Whether a text, such as S1, S1_ or _1, is this tag's prefix, suffix or ident. */
function answersTo({ label, affix, ident }: Tag, text: string): boolean {
  const [prefix, suffix] = affix.split("*");
  const lastPart = /[-_.][^-_.]*$/.exec(suffix)?.[0] ?? "";
  return (
    text === label ||
    (bare(text) !== "" && [prefix, suffix, lastPart, ident ?? ""].some((part) => bare(part) === bare(text)))
  );
}

function chosenTags(unit: Unit, tags: Tag[], choices: string[]): Tag[] | undefined {
  const wanted = choices
    .filter((choice) => choice.toLowerCase().startsWith(`${unit.label.toLowerCase()}=`))
    .map((choice) => choice.slice(unit.label.length + 1));
  if (wanted.length === 0) return undefined;
  const found = tags.filter((tag) =>
    wanted.some((text) => (tags.some(({ label }) => label === text) ? tag.label === text : answersTo(tag, text))),
  );
  // Another table may be the one that has the affix.
  return found.length > 0 || wanted.includes("none") ? found : undefined;
}

function overlapOf(unit: Unit, tag: Tag): number {
  let overlap = 0;
  for (const barcode of tag.rows.size < unit.likely.size ? tag.rows.keys() : unit.likely)
    if (tag.rows.has(barcode) && unit.likely.has(barcode)) overlap++;
  return overlap;
}

function pairUp(units: Unit[], tags: Tag[], choices: string[]): { tags: Tag[]; match: SampleMatch }[] {
  const overlaps = units.map((unit) => tags.map((tag) => overlapOf(unit, tag)));
  const shares = overlaps.map((row, at) =>
    row.map((overlap, tag) => overlap / Math.min(units[at].likely.size, tags[tag].rows.size) || 0),
  );
  const largest = (values: number[]): number => values.reduce((most, value) => Math.max(most, value), 0);
  const plausible = shares.map((row) => tags.filter((_, tag) => row[tag] >= leastShare && row[tag] > largest(row) / 2));

  const byName = units.map((unit, at): [SampleMatch["rule"], Tag[]] | undefined => {
    const chosen = chosenTags(unit, tags, choices);
    if (chosen) return ["chosen", chosen];
    const isOwnAffix = units.every((other) => other === unit || other.affix !== unit.affix);
    const exact = plausible[at].filter(({ affix }) => isOwnAffix && affix === unit.affix);
    if (exact.length === 1) return ["exact name", exact];
    const prefix = unit.affix.split("*")[0];
    const named = plausible[at].filter((tag) => answersTo(tag, unit.sampleName) || answersTo(tag, prefix));
    return named.length > 0 ? ["sample name", named] : undefined;
  });
  const taken = new Set(byName.flatMap((found) => found?.[1] ?? []));
  return units.map((unit, at) => {
    const overlapping = plausible[at].filter((tag) => {
      const column = shares.map((row) => row[tags.indexOf(tag)]);
      return !taken.has(tag) && column[at] > largest(column) / 2;
    });
    const [rule, own] = byName[at] ?? [overlapping.length > 0 ? "barcode overlap" : "no match", overlapping];
    const match = {
      sample: unit.label,
      affixes: own.map(({ label }) => label),
      rule,
      overlaps: Object.fromEntries(tags.map(({ label }, tag) => [label, overlaps[at][tag]])),
    };
    return { tags: own, match };
  });
}

export interface Joined {
  /** For each sample, the row of each of its cells that has one. */
  rows: Map<number, number>[];
  matches: SampleMatch[];
}

const mostTags = 500;

/** scVelo's merge cuts barcodes to this many bases. */
const cutBases = 12;

/** Keeps the first bases of each barcode, and leaves out any that are then alike. */
function shortened<Value>(byBarcode: Iterable<[string, Value]>): Map<string, Value> {
  const [short, repeated] = [new Map<string, Value>(), new Set<string>()];
  for (const [barcode, value] of byBarcode) {
    if (short.has(barcode.slice(0, cutBases))) repeated.add(barcode.slice(0, cutBases));
    short.set(barcode.slice(0, cutBases), value);
  }
  for (const barcode of repeated) short.delete(barcode);
  return short;
}

/** Where one side's barcodes were cut and the other's were not, cuts those too. */
function atOneLength(units: Unit[], tags: Tag[]): [Unit[], Tag[]] {
  const lengths = [units[0]?.cells, tags[0]?.rows].map(
    (own) => barcodeIn(own?.keys().next().value ?? "")?.barcode.length ?? 0,
  );
  if (Math.min(...lengths) !== cutBases || Math.max(...lengths) === cutBases) return [units, tags];
  const cut = units.map((unit) => {
    const cells = shortened([...unit.cells].filter(([barcode]) => unit.likely.has(barcode)));
    return { ...unit, cells, likely: new Set(cells.keys()) };
  });
  return [cut, tags.map((tag) => ({ ...tag, rows: shortened(tag.rows) }))];
}

export function joinTable(table: CellTable, whole: Unit[], samples: number, choices: string[]): Joined {
  const [units, tags] = atOneLength(whole, tagsOf(table, whole.length));
  if (tags.length > mostTags && tags.length * units.length > 1e6)
    throw new InputError(`Its names have ${tags.length} different prefixes and suffixes, too many to be samples.`);
  const pairs = pairUp(units, tags, choices);
  const matches = pairs.map(({ match }) => match);
  const rows = Array.from({ length: samples }, () => new Map<number, number>());
  const owners = new Map<number, Unit>();
  const unclear = (what: string): InputError =>
    new InputError(
      `${what}, so the join could go either way. Say which prefix or suffix belongs to each sample (--match SAMPLE=AFFIX).`,
      { matches },
    );
  for (const [at, unit] of units.entries()) {
    for (const [barcode, row] of pairs[at].tags.flatMap((tag) => [...tag.rows])) {
      const cell = unit.cells.get(barcode);
      if (cell === undefined) continue;
      const [owner, earlier] = [owners.get(row), rows[unit.sample].get(cell)];
      if (owner)
        throw unclear(
          `Its row ${listed([table.names[row]])} fits a cell of both ${listed([owner.label])} and ${listed([unit.label])}`,
        );
      if (earlier !== undefined)
        throw unclear(
          `A cell of ${listed([unit.label])} fits both ${listed([table.names[earlier], table.names[row]])}`,
        );
      owners.set(row, unit);
      rows[unit.sample].set(cell, row);
    }
  }
  return { rows, matches };
}
