import * as Plot from "@observablehq/plot";
import type { ComponentChildren, JSX } from "preact";
import { columnsOf } from "../../wasm/api.js";
import { fixed } from "../format.js";
import { cosineDomain } from "./domains.js";
import type { Drawing } from "./drawing.js";
import { Figure } from "./Figure.js";
import { groupAxis } from "./GroupBoxes.js";
import { accent, amber, grey, ink, restingColour } from "./palette.js";

export const measureKeys = {
  replicate: { label: "Replicate coherence", colour: accent },
  resting: { label: "In a twin at rest", colour: restingColour },
  shuffledWithinGroups: { label: "Shuffled within groups", colour: amber },
  shuffled: { label: "Shuffled", colour: grey },
  local: { label: "Local coherence", colour: ink },
};

export interface MedianRow {
  label: string;
  medians: Partial<Record<keyof typeof measureKeys, number>>;
}

/** Median coherence beside its nulls, for each of a few seeds, methods or estimators. */
export function MedianDots({
  rows,
  ...figure
}: {
  id: string;
  title: string;
  caption?: ComponentChildren;
  rows: MedianRow[];
}): JSX.Element {
  const dots = rows.flatMap(({ medians }, row) =>
    Object.entries(measureKeys).flatMap(([measure, key]) => {
      const median = medians[measure as keyof typeof measureKeys];
      return median === undefined ? [] : [{ row, median, ...key }];
    }),
  );
  type Dot = (typeof dots)[0];
  const draw = (): Drawing => ({
    plot: {
      ...groupAxis(
        rows.map(({ label }) => label),
        [...rows.keys()],
      ),
      height: 56 + (rows.length > 8 ? 20 : 44) * rows.length,
      x: {
        label: "Median over cells (cosine)",
        domain: cosineDomain(dots.map(({ median }) => median)),
        grid: true,
        ticks: 6,
      },
      color: { type: "identity" },
      marks: [
        Plot.ruleY([...rows.keys()], { strokeOpacity: 0.15 }),
        Plot.dot(dots, {
          x: "median",
          y: "row",
          fill: "colour",
          r: 5.5,
          title: ({ label, median }: Dot) => `${label}: ${fixed(median, 3)}`,
          tip: true,
        }),
        Plot.text(rows.length > 8 ? [] : dots.filter(({ colour }) => colour === accent), {
          x: "median",
          y: "row",
          text: ({ median }: Dot) => fixed(median),
          dy: -14,
        }),
      ],
    },
    legend: { keys: Object.values(measureKeys).filter((key) => dots.some(({ label }) => label === key.label)) },
  });
  return (
    <Figure
      {...figure}
      inputs={[JSON.stringify(rows)]}
      draw={draw}
      table={() => columnsOf(dots.map(({ row, label, median }) => ({ row: rows[row].label, measure: label, median })))}
    />
  );
}
