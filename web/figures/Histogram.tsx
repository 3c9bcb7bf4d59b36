import * as Plot from "@observablehq/plot";
import type { ComponentChildren, JSX } from "preact";
import { columnsOf, range } from "../../wasm/api.js";
import { percent, significant } from "../format.js";
import { useScene } from "../state/context.js";
import { extent } from "./domains.js";
import { type Drawing, type Key, plotHeight } from "./drawing.js";
import { Figure } from "./Figure.js";

interface HistogramSeries extends Key {
  /** Pooled. */
  values: Float32Array[];
}

interface HistogramProps {
  id: string;
  title: string;
  caption?: ComponentChildren;
  axis: string;
  /** What is being counted. A histogram of cells follows the selection. */
  unit: "cells" | "genes" | "edges" | "refits" | "resamples";
  series: HistogramSeries[];
  domain?: [number, number];
  bins?: number;
  /** Where to draw a reference line. */
  rule?: number;
}

export function Histogram({ axis, unit, series, domain, bins = 50, rule, ...figure }: HistogramProps): JSX.Element {
  const { picked, results } = useScene();
  const mask = unit === "cells" ? picked?.cells : undefined;

  const binned = (): { measure: string; from: number; to: number; share: number }[][] => {
    const [low, high] = domain ?? extent(...series.flatMap(({ values }) => values));
    const step = (high - low || 0.001) / bins;
    return series.map(({ label, values }) => {
      const { index } = results.findings.cells;
      const counts = new Array<number>(bins).fill(0);
      let kept = 0;
      for (const row of values) {
        for (let at = 0; at < row.length; at++) {
          if (!Number.isFinite(row[at]) || (mask && mask[index[at]] !== 1)) continue;
          counts[Math.min(bins - 1, Math.max(0, Math.floor((row[at] - low) / step)))]++;
          kept++;
        }
      }
      return counts.map((count, bin) => ({
        measure: label,
        from: low + bin * step,
        to: low + (bin + 1) * step,
        share: count / kept,
      }));
    });
  };

  const draw = (width: number): Drawing => {
    const rows = binned();
    const marks = series.map(({ colour, shape }, at) =>
      shape === "box"
        ? Plot.rectY(rows[at], {
            x1: "from",
            x2: "to",
            y: "share",
            fill: colour,
            fillOpacity: series.length > 1 ? 0.6 : 0.9,
            inset: bins < 30 ? 0.5 : 0,
          })
        : Plot.line(
            rows[at].flatMap(({ from, to, share }) => [
              [from, share],
              [to, share],
            ]),
            { stroke: colour, strokeWidth: 1.6, strokeDasharray: shape === "dashed" ? "4 2" : undefined },
          ),
    );
    const describe = (bin: number): string =>
      [
        `${significant(rows[0][bin].from)} to ${significant(rows[0][bin].to)}`,
        ...rows.map((row) => `${row[bin].measure}: ${percent(row[bin].share, 1)}`),
      ].join("\n");
    return {
      plot: {
        height: plotHeight(width, 0.52),
        x: { label: axis, ticks: Math.min(8, width / 90) },
        y: { label: `Share of ${mask ? "selected " : ""}${unit}`, tickFormat: "~%", ticks: 5, grid: true },
        marks: [
          marks,
          Plot.ruleY([0]),
          Plot.ruleX(rule === undefined ? [] : [rule], { strokeOpacity: 0.5 }),
          Plot.tip(
            range(bins),
            Plot.pointerX({
              x: (bin: number) => (rows[0][bin].from + rows[0][bin].to) / 2,
              y: (bin: number) => rows[0][bin].share,
              title: describe,
              lineWidth: 40,
            }),
          ),
        ],
      },
      legend: series.length > 1 ? { keys: series } : undefined,
    };
  };

  return (
    <Figure
      {...figure}
      inputs={[rule, series.flatMap(({ values }) => values).length, ...series.map(({ values }) => values.at(-1))]}
      draw={draw}
      table={() => columnsOf(binned().flat())}
    />
  );
}
