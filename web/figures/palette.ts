import * as Plot from "@observablehq/plot";
import type { Columns } from "../../wasm/api.js";
import { significant } from "../format.js";
import type { Legend } from "./drawing.js";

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
export const paper = "var(--plot-background, white)";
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
  /** What the colours show, as up to three columns of a CSV. */
  columns?: Columns;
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
/** The first four are for dots, so no end of theirs is lost in either theme. */
const ramps: Record<"score" | "doubt" | "signed" | "amount" | "darker" | "lighter", Plot.ScaleOptions> = {
  score: { scheme: "viridis", domain: [-0.25, 1.06] },
  doubt: { range: ["#56b4e9", "#e6b800", "#d7263d"], domain: [0, 0.5, 1] },
  signed: { range: [accent, "#b9bec6", "#d55e00"], domain: [0, 0.5, 1] },
  amount: { range: ["#b9bec6", "#e69f00", "#d7263d"], domain: [0, 0.4, 1] },
  darker: { scheme: "blues", domain: [0, 1] },
  lighter: { scheme: "blues", domain: [1, 0] },
};

/** Values outside the domain take the colour of its ends. */
export function byValue(
  label: string,
  values: ArrayLike<number>,
  domain: [number, number],
  ramp: keyof typeof ramps = "score",
): Colouring {
  const scale = Plot.scale({ color: { type: "linear", ...ramps[ramp] } });
  const colours = Array.from({ length: rampSteps }, (_, step): string => scale.apply(step / (rampSteps - 1)));
  const [low, high] = domain;
  const step = (value: number): number =>
    Math.round((rampSteps - 1) * Math.min(1, Math.max(0, (value - low) / (high - low || 1))));
  return {
    columns: {
      [label
        .toLowerCase()
        .replace(/[^a-z\d]+/g, "_")
        .replace(/_$/, "") || "value"]: values,
    },
    colour: (cell) => (Number.isNaN(values[cell]) ? noValue : colours[step(values[cell])]),
    describe: (cell) => `${label}: ${significant(values[cell])}`,
    legend: { label, colours, ends: [significant(low), significant(high)] },
  };
}
