import * as Plot from "@observablehq/plot";
import { range } from "../../wasm/arrays.js";
import type { ArrowGrid } from "../../wasm/core/fit.js";
import { ink } from "./palette.js";
import { type Position, streamLines } from "./streams.js";

export type FieldStyle = "arrows" | "streams" | "none";

function onMap(grid: ArrowGrid, [column, row]: Position): Position {
  return [grid.left + column * grid.step, grid.bottom + row * grid.step];
}

function bearing(dx: number, dy: number): number {
  return (Math.atan2(dx, dy) * 180) / Math.PI;
}

/** Lengths are relative: all but the longest tenth fit between two drawn nodes. */
function arrows(grid: ArrowGrid, pixelsPerUnit: number): Plot.Markish {
  const nodes = range(grid.dx.length)
    .map((node) => ({
      at: [node % grid.columns, Math.floor(node / grid.columns)] as Position,
      dx: grid.dx[node],
      dy: grid.dy[node],
    }))
    .filter(({ at, dx }) => !Number.isNaN(dx) && (at[0] + at[1]) % 2 === 0);
  const speeds = nodes.map(({ dx, dy }) => Math.hypot(dx, dy)).sort((a, b) => a - b);
  const long = speeds[Math.floor(0.9 * speeds.length)] || 1;
  return Plot.vector(nodes, {
    x: ({ at }) => onMap(grid, at)[0],
    y: ({ at }) => onMap(grid, at)[1],
    rotate: ({ dx, dy }) => bearing(dx, dy),
    length: {
      value: ({ dx, dy }) => 1.4 * grid.step * pixelsPerUnit * Math.min(1.2, Math.hypot(dx, dy) / long),
      scale: null,
    },
    stroke: ink,
    strokeWidth: 1.2,
  });
}

const arrowhead: Plot.VectorShapeImplementation = {
  draw(context) {
    context.moveTo(0, -4);
    context.lineTo(2.8, 3);
    context.lineTo(-2.8, 3);
    context.closePath();
  },
};

function streams(grid: ArrowGrid): Plot.Markish {
  const lines = streamLines(grid).map((line) => line.map((position) => onMap(grid, position)));
  const heads = lines.map((line) => line.slice(line.length >> 1));
  return [
    Plot.line(
      lines.flatMap((line, z) => line.map(([x, y]) => ({ x, y, z }))),
      { x: "x", y: "y", z: "z", stroke: ink, strokeWidth: 0.9 },
    ),
    Plot.vector(heads, {
      x: ([at]) => at[0],
      y: ([at]) => at[1],
      rotate: ([at, next]) => bearing(next[0] - at[0], next[1] - at[1]),
      shape: arrowhead,
      length: 1,
      fill: ink,
      stroke: "none",
    }),
  ];
}

export function fieldMarks(grid: ArrowGrid | undefined, style: FieldStyle, pixelsPerUnit: number): Plot.Markish {
  if (!grid || style === "none") return [];
  return style === "arrows" ? arrows(grid, pixelsPerUnit) : streams(grid);
}
