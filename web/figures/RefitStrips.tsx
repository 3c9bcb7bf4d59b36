import * as Plot from "@observablehq/plot";
import type { ComponentChildren, JSX } from "preact";
import { columnsOf, counted } from "../../wasm/api.js";
import { fixed } from "../format.js";
import { extent } from "./domains.js";
import type { Drawing } from "./drawing.js";
import { Figure } from "./Figure.js";
import { groupAxis } from "./GroupBoxes.js";
import { ink } from "./palette.js";

interface Strip {
  label: string;
  colour: string;
  /** One for each refit. */
  values: Float32Array;
  median: number;
}

interface StripsProps {
  id: string;
  title: string;
  caption?: ComponentChildren;
  axis: string;
  /** The value of a perfect refit, which the axis always reaches. */
  best: number;
  strips: Strip[];
  /** For each strip, where it is a group. */
  cells?: number[];
  onClick?(strip: number): void;
}

/** One row of dots for each strip, so that a few very different refits show where a box would hide them. */
export function RefitStrips({ axis, best, strips, cells, caption, onClick, ...figure }: StripsProps): JSX.Element {
  const rows = strips.map((strip, row) => ({ ...strip, row }));
  const dots = rows.flatMap(({ row, colour, values }) => Array.from(values, (value) => ({ row, colour, value })));
  type Row = (typeof rows)[0];
  const describe = ({ label, values, median }: Row): string => {
    const [low, high] = extent(values);
    return `${label}\nMedian ${fixed(median, 3)}\n${fixed(low, 3)} to ${fixed(high, 3)} in ${counted(values.length, "refit")}`;
  };
  const draw = (width: number): Drawing => ({
    plot: {
      ...groupAxis(
        strips.map(({ label }) => label),
        [...strips.keys()],
        undefined,
        cells,
      ),
      height: 56 + 30 * strips.length,
      x: {
        label: axis,
        domain: extent([best], ...strips.map(({ values }) => values)),
        nice: true,
        grid: true,
        ticks: width / 110,
      },
      color: { type: "identity" },
      marks: [
        Plot.dot(dots, { x: "value", y: "row", fill: "colour", r: 4, fillOpacity: 0.4 }),
        Plot.tickX(rows, { x: "median", y: "row", stroke: ink, strokeWidth: 2, inset: 6, ariaDescription: "Median" }),
        Plot.tip(rows, Plot.pointerY({ x: "median", y: "row", title: describe, lineWidth: 40 })),
      ],
    },
    onClick: onClick && (({ row }: Row) => onClick(row)),
  });
  return (
    <Figure
      {...figure}
      caption={<>{caption} Each dot is a refit, and the bar is their median.</>}
      inputs={[axis, strips.length, dots.map(({ value }) => value).join()]}
      draw={draw}
      table={() => columnsOf(dots.map(({ row, value }) => ({ row: strips[row].label, value })))}
    />
  );
}
