import { type Annotations, type Column, likelyGroupColumns, mostGroups, numberedSample } from "./annotations.js";
import { positionsWhere, range } from "./arrays.js";
import { InputError, listed } from "./errors.js";
import type { Options } from "./options.js";

export interface Groups {
  column?: string;
  names: string[];
  codes: Uint32Array;
  /** The last group, if it stands for the cells that have none. */
  ungrouped?: number;
  /** Those that the user drew on a map. */
  drawn?: number[];
}

export const ungroupedName = "(no group)";

/** The exact name, else the only one that differs from it in Unicode form or letter case alone. */
export function named(wanted: string, names: string[]): number {
  const forms = [
    (name: string) => name,
    (name: string) => name.normalize(),
    (name: string) => name.normalize().toLowerCase(),
  ];
  for (const [at, form] of forms.entries()) {
    const own = form(wanted);
    const close = names.filter((name) => form(name) === own);
    if (close.length === 1 || (at === 0 && close.length > 0)) return names.indexOf(close[0]);
  }
  return -1;
}

/** The names in a list with commas or arrows. One that has a comma itself is found among `known`, or may be quoted. */
export function namesIn(list: string, known: string[]): string[] {
  const tokens = list.split(/("(?:[^"]|"")*"|\s*(?:,|-?>|→)\s*)/).filter(Boolean);
  const isSeparator = (token = ","): boolean => /^\s*(,|-?>|→)\s*$/.test(token);
  const names: string[] = [];
  for (let start = 0; start < tokens.length; start++) {
    if (isSeparator(tokens[start])) continue;
    const ends = range(tokens.length + 1).filter((end) => end > start && isSeparator(tokens[end]));
    const textTo = (end: number): string => tokens.slice(start, end).join("").trim();
    const end = ends.findLast((own) => named(textTo(own), known) >= 0);
    names.push(
      end === undefined
        ? textTo(ends[0]).replace(/^"(.*)"$/s, (_, quoted) => quoted.replaceAll('""', '"'))
        : textTo(end),
    );
    start = end ?? ends[0];
  }
  return names;
}

/** Those that could be chosen unasked. */
function usableAsGroups(columns: Column[]): Column[] {
  return columns.filter(({ levels, perFile }) => !perFile && levels.length >= 2);
}

function chooseColumn(columns: Column[], wanted: string | undefined): Column | undefined {
  if (wanted === undefined) {
    const usable = usableAsGroups(columns);
    const numbersClusters = ({ levels }: Column): boolean => levels.every((level) => /^cluster.?\d+$/i.test(level));
    const byName = likelyGroupColumns.flatMap((pattern) => usable.filter(({ name }) => pattern.test(name)));
    return byName[0] ?? usable.find(numbersClusters);
  }
  const grouping = columns.filter(({ numbers }) => !numbers);
  const names = grouping.map(({ name }) => name);
  const column = grouping[named(wanted, names)];
  if (!column) {
    throw new InputError(
      `No column named ${listed([wanted])} holds up to ${mostGroups} groups. The columns that do: ${listed(names)}.`,
    );
  }
  return column;
}

export function chooseGroups(annotations: Annotations, wanted: string | undefined): Groups {
  const column = chooseColumn(annotations.columns, wanted);
  if (!column) return { names: ["All cells"], codes: new Uint32Array(annotations.cells.length) };
  const { name, levels, codes } = column;
  return {
    column: name,
    names: codes.includes(-1) ? [...levels, ungroupedName] : levels,
    ungrouped: codes.includes(-1) ? levels.length : undefined,
    codes: Uint32Array.from(codes, (code) => (code < 0 ? levels.length : code)),
  };
}

export function groupNamed({ column, names }: Groups, wanted: string): number {
  const numbered = column === "sample" ? names.map((_, sample) => numberedSample(sample)) : [];
  const group = [named(wanted, names), numbered.indexOf(wanted)].find((place) => place >= 0);
  if (group !== undefined) return group;
  const known =
    column === undefined && names.length < 2
      ? "No column of groups is chosen (--groups); one is chosen unasked only if it has a usual name"
      : `The groups${column === undefined ? "" : ` in ${listed([column])}`} are ${listed(names, 30)}`;
  throw new InputError(`There is no group named ${listed([wanted])}. ${known}.`);
}

export function cellsPerGroup(codes: ArrayLike<number>, groups: number): number[] {
  const counts = new Array<number>(groups).fill(0);
  for (let cell = 0; cell < codes.length; cell++) counts[codes[cell]]++;
  return counts;
}

/** A smaller group's mean is too noisy to stand for a gene. */
const fewestCellsToStandFor = 20;

export function largeEnough(perGroup: number[]): Uint32Array {
  const enough = Math.min(fewestCellsToStandFor, Math.max(...perGroup));
  return positionsWhere(perGroup, (cells) => cells >= enough);
}

/** A group with fewer analysed cells has no figures of its own, and no place in a tree or a flow. */
export const fewestCellsInGroup = 10;

const likelySampleColumns = [
  /^sample([._ ]?(id|name))?$/i,
  /^orig[._ ]?ident$/i,
  /^(batch|donor|patient|library|replicate)([._ ]?id)?$/i,
];

/** The first column of samples in which some cells, given as positions in the file, are not all alike. */
export function sampleGroups(annotations: Annotations, options: Options, cells: Uint32Array): Groups | undefined {
  const names = annotations.columns.map(({ name }) => name);
  const wanted = options.samples ?? options.batch ?? options.donors;
  const candidates =
    wanted === undefined
      ? likelySampleColumns.flatMap((pattern) => names.filter((name) => pattern.test(name)))
      : [wanted];
  return candidates
    .map((name) => chooseGroups(annotations, name))
    .find(({ codes }) => cells.some((cell) => codes[cell] !== codes[cells[0]]));
}
