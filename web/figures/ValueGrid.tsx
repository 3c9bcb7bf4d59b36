import * as Plot from "@observablehq/plot";
import type { ComponentChildren, JSX } from "preact";
import { columnsOf } from "../../wasm/api.js";
import { fixed } from "../format.js";
import { extent } from "./domains.js";
import type { Drawing } from "./drawing.js";
import { Figure } from "./Figure.js";
import { byValue } from "./palette.js";

interface Square {
  x: string | number;
  y: string | number;
  value: number;
  notes: string[];
}

interface GridProps {
  id: string;
  title: string;
  caption?: ComponentChildren;
  axes: { x: string; y: string; value: string };
  /** The value that is drawn palest. */
  best: number;
  squares: Square[];
}

/** The colours always span this much, so that they do not dramatise a trifle. */
const leastSpan = 0.2;

export function ValueGrid({ axes, best, squares, ...figure }: GridProps): JSX.Element {
  const draw = (): Drawing => {
    const values = squares.map(({ value }) => value);
    const [low, high] = extent(values, [best, best === 0 ? leastSpan : best - leastSpan]);
    const { colour, legend } = byValue(axes.value, values, [low, high], best === high ? "lighter" : "darker");
    const [columns, rows] = (["x", "y"] as const).map((axis) => [...new Set(squares.map((square) => square[axis]))]);
    const describe = ({ value, notes }: Square): string => [`${axes.value}: ${fixed(value, 3)}`, ...notes].join("\n");
    return {
      plot: {
        height: 60 + 46 * rows.length,
        marginLeft: 88,
        x: { type: "band", domain: columns, label: axes.x, tickSize: 0, padding: 0.04 },
        y: { type: "band", domain: rows, label: axes.y, tickSize: 0, padding: 0.06 },
        color: { type: "identity" },
        marks: [
          Plot.cell(squares, { x: "x", y: "y", fill: (_, at) => colour(at), title: describe, tip: true }),
          Plot.text(squares, {
            x: "x",
            y: "y",
            text: ({ value }: Square) => (Number.isNaN(value) ? "failed" : fixed(value, 3)),
            fill: ({ value }: Square) => (Math.abs(value - best) > 0.55 * (high - low) ? "white" : "black"),
          }),
        ],
      },
      legend,
    };
  };
  return (
    <Figure
      {...figure}
      inputs={[JSON.stringify(squares)]}
      draw={draw}
      table={() => columnsOf(squares.map(({ x, y, value }) => ({ [axes.x]: x, [axes.y]: y, [axes.value]: value })))}
    />
  );
}
