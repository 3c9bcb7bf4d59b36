import * as Plot from "@observablehq/plot";
import { significant } from "../format.js";
import type { Legend } from "./legend.js";

/** Okabe and Ito's colours, then some of Tol's: distinct with colour blindness, on light and on dark. */
const groupColours = [
  "#0072b2",
  "#56b4e9",
  "#e69f00",
  "#009e73",
  "#d55e00",
  "#cc79a7",
  "#8f6fd6",
  "#a3a32e",
  "#aa3366",
  "#44aa99",
  "#8c6d46",
  "#ddcc77",
];

export const ink = "currentColor";
export const grey = "#949aa3";
export const accent = "#2a7fc1";
export const amber = "#d98a00";
export const truthColour = "#d1477a";
export const restingColour = "#8f6fd6";
export const noValue = "#a4aab3";
export const layerColours = { spliced: accent, unspliced: amber };

export function groupColour(group: number): string {
  return groupColours[group] ?? `hsl(${Math.round(group * 137.5) % 360} 55% ${42 + 11 * (group % 3)}%)`;
}

export interface Colouring {
  colour(cell: number): string;
  legend: Legend;
  /** For the tooltip; groups need none. */
  describe?(cell: number): string;
  values?: ArrayLike<number>;
  /** Anything else that the colours depend on. */
  key?: unknown;
}

/** Clusters that are not the analysis's groups cannot be picked from the legend. */
export function byGroup(names: string[], group: ArrayLike<number>, pickable = true): Colouring {
  const present = new Set(Array.from(group));
  return {
    colour: (cell) => groupColour(group[cell]),
    legend: {
      keys: names.flatMap((label, code) =>
        present.has(code) ? [{ label, colour: groupColour(code), group: pickable ? code : undefined }] : [],
      ),
    },
  };
}

const rampSteps = 64;

/** Values outside the domain take the colour of its ends. */
export function byValue(
  label: string,
  values: ArrayLike<number>,
  domain: [number, number],
  scheme: Plot.ColorScheme = "viridis",
  reverse = false,
): Colouring {
  const scale = Plot.scale({ color: { type: "linear", scheme, reverse, domain: [0, rampSteps - 1] } });
  const colours = Array.from({ length: rampSteps }, (_, step): string => scale.apply(step));
  const [low, high] = domain;
  const step = (value: number): number =>
    Math.round((rampSteps - 1) * Math.min(1, Math.max(0, (value - low) / (high - low || 1))));
  return {
    values,
    colour: (cell) => (Number.isNaN(values[cell]) ? noValue : colours[step(values[cell])]),
    describe: (cell) => `${label}: ${significant(values[cell])}`,
    legend: { label, colours, ends: [significant(low), significant(high)] },
  };
}

/** Of the finite values. */
export function extent(...arrays: ArrayLike<number>[]): [number, number] {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const values of arrays) {
    for (let at = 0; at < values.length; at++) {
      if (Number.isFinite(values[at])) [low, high] = [Math.min(low, values[at]), Math.max(high, values[at])];
    }
  }
  return low <= high ? [low, high] : [0, 1];
}

/** A cosine's axis: up to 1, and down to 0 or to the tenth below the lowest value. */
export function cosineDomain(...arrays: ArrayLike<number>[]): [number, number] {
  return [Math.min(0, Math.floor(10 * extent(...arrays)[0]) / 10), 1];
}
