import { type Annotations, type Column, mostGroups, numberedSample } from "./annotations.js";
import { positionsWhere } from "./arrays.js";
import { InputError, listed } from "./errors.js";

export interface Groups {
  column?: string;
  names: string[];
  codes: Uint32Array;
  /** The last group, if it stands for the cells that have none. */
  ungrouped?: number;
}

// A report shows the groups, so a column of unknown meaning, which might name patients, is never chosen unasked.
const likelyColumns = [
  /^cell.?types?$/i,
  /^annotations?$/i,
  /^clusters?$/i,
  /cell.?type|annot/i,
  /leiden|louvain|cluster/i,
  /^(cell.?)?(group|state|stage|type|label|lineage|class)s?$/i,
];
const mostDefaultGroups = 50;

/** The exact name, else the only one that differs from it in letter case alone. */
export function named(wanted: string, names: string[]): number {
  if (names.includes(wanted)) return names.indexOf(wanted);
  const close = names.filter((name) => name.toLowerCase() === wanted.toLowerCase());
  return close.length === 1 ? names.indexOf(close[0]) : -1;
}

function chooseColumn(columns: Column[], wanted: string | undefined): Column | undefined {
  if (wanted === undefined) {
    const usable = columns.filter(
      ({ levels, perFile }) => !perFile && levels.length >= 2 && levels.length <= mostDefaultGroups,
    );
    return likelyColumns.flatMap((pattern) => usable.filter(({ name }) => pattern.test(name)))[0];
  }
  const names = columns.map(({ name }) => name);
  const column = columns[named(wanted, names)];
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
    names: codes.includes(-1) ? [...levels, "(no group)"] : levels,
    ungrouped: codes.includes(-1) ? levels.length : undefined,
    codes: Uint32Array.from(codes, (code) => (code < 0 ? levels.length : code)),
  };
}

export function groupNamed({ column, names }: Groups, wanted: string): number {
  const numbered = column === "sample" ? names.map((_, sample) => numberedSample(sample)) : [];
  const group = [named(wanted, names), numbered.indexOf(wanted)].find((place) => place >= 0);
  if (group !== undefined) return group;
  const known =
    column === undefined
      ? "No column of groups is chosen (--groups); one is chosen unasked only if it has 2 to 50 groups and a usual name"
      : `The groups in ${listed([column])} are ${listed(names, 30)}`;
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
