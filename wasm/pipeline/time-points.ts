// The order of a column's days or stages, from their names alone.
import { type Annotations, type Column, isNamedLikeTime } from "../model/annotations.js";
import { InputError, listed } from "../model/errors.js";
import { chooseGroups } from "../model/groups.js";
import type { Run } from "./run.js";

const hoursIn: [unit: RegExp, hours: number][] = [
  [/^min(ute)?s?$/, 1 / 60],
  [/^(h|hrs?|hours?|hp[fi])$/, 1],
  [/^(d|days?|dp[fic])$/, 24],
  [/^(w|wks?|weeks?)$/, 168],
  [/^(mo|months?)$/, 730],
  [/^(y|yrs?|years?)$/, 8766],
];
const stageWords = [/^early$/, /^(mid|middle|intermediate)$/, /^late$/];
/** Puts the days after birth (P0) beyond any embryonic day (E18.5). */
const birth = 1000;

/** A number for each level that rises with time, or nothing if the names do not say. */
function timesOf(levels: string[]): number[] | undefined {
  const names = levels.map((level) => level.trim().toLowerCase());
  const stages = names.map((name) => stageWords.findIndex((word) => word.test(name)));
  if (!stages.includes(-1)) return stages;
  // In "day-1, day-2" the hyphen only joins, and in "day-1, day0" it is a minus.
  const joins = names.every((name) => /[a-z]-\d/.test(name));
  const parts = names.map((name) => /^(\D*?)(-?\d+(?:[.,]\d+)?)(\D*)$/.exec(joins ? name.replace("-", "") : name));
  if (!parts.every((part) => part !== null)) return undefined;
  const numbers = parts.map(([, , digits]) => Number(digits.replace(",", ".")));
  const units = parts.map(([, before, , after]) => (before + after).replace(/[\s._-]/g, ""));
  if (new Set(units).size === 1) return numbers;
  if (units.every((unit) => unit === "e" || unit === "p"))
    return numbers.map((day, at) => (units[at] === "p" ? birth + day : day));
  const hours = numbers.map((number, at) =>
    number === 0 ? 0 : number * (hoursIn.find(([unit]) => unit.test(units[at]))?.[1] ?? Number.NaN),
  );
  return hours.some(Number.isNaN) ? undefined : hours;
}

/** Those that the page offers as a clock. */
export function likelyTimeColumns(columns: Pick<Column, "name" | "levels">[]): string[] {
  return columns
    .filter(({ name, levels }) => isNamedLikeTime(name) && new Set(timesOf(levels)).size > 1)
    .map(({ name }) => name);
}

export interface TimePoints {
  column: string;
  /** Those with an analysed cell, earliest first. */
  names: string[];
  /** Each analysed cell's place in `names`; past the last for a cell with no time. */
  ofCell: Uint32Array;
}

function pointsIn(annotations: Annotations, wanted: string, cells: Uint32Array): TimePoints {
  const { column = wanted, names, codes, ungrouped } = chooseGroups(annotations, wanted);
  const present = [...new Set(cells.map((cell) => codes[cell]))].filter((code) => code !== ungrouped);
  const levels = present.map((code) => names[code]);
  const times = timesOf(levels);
  if (!times)
    throw new InputError(
      `The times in ${listed([column])} (--time) have no clear order: ${listed(levels, 8)}. Each needs one number, as in "day 3", "E14.5" or "12h".`,
    );
  const distinct = [...new Set(times)].sort((a, b) => a - b);
  if (distinct.length < 2)
    throw new InputError(`A clock (--time) needs two times, and the analysed cells have ${listed(levels) || "none"}.`);
  const place = new Map(present.map((code, at) => [code, distinct.indexOf(times[at])]));
  return {
    column,
    names: distinct.map((time) => levels.filter((_, at) => times[at] === time).sort()[0]),
    ofCell: cells.map((cell) => place.get(codes[cell]) ?? distinct.length),
  };
}

export function timePointsOf({ shared, options, cells }: Run): TimePoints | undefined {
  return options.time === undefined ? undefined : pointsIn(shared.annotations, options.time, cells.index);
}
