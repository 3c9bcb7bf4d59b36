import * as Plot from "@observablehq/plot";
import { type ArrowGrid, needsSignal, type Results, range } from "../../wasm/api.js";
import type { Position } from "./grids.js";
import { ink } from "./palette.js";
import { streamLines } from "./streams.js";

export type FieldStyle = "arrows" | "streams" | "none";

function onMap(grid: ArrowGrid, [column, row]: Position): Position {
  return [grid.left + column * grid.step, grid.bottom + row * grid.step];
}

const mutedOpacity = 0.35;

/** Whether the cells at a place have a signal. */
type IsSupported = (position: Position) => boolean;

function bearing(dx: number, dy: number): number {
  return (Math.atan2(dx, dy) * 180) / Math.PI;
}

export interface FieldNode {
  x: number;
  y: number;
  dx: number;
  dy: number;
  isSupported: boolean;
  /** Every second node has an arrow. */
  isDrawn: boolean;
}

/** Those that have cells nearby. */
export function fieldNodes(grid: ArrowGrid, support?: Float32Array): FieldNode[] {
  return range(grid.dx.length).flatMap((node) => {
    const [column, row, dx, dy] = [node % grid.columns, Math.floor(node / grid.columns), grid.dx[node], grid.dy[node]];
    const [x, y] = onMap(grid, [column, row]);
    const own = { x, y, dx, dy, isSupported: !support || support[node] > 0.5, isDrawn: (column + row) % 2 === 0 };
    return Number.isNaN(dx) || (dx === 0 && dy === 0) ? [] : [own];
  });
}

/** Lengths are relative: all but the longest tenth fit between two drawn nodes. */
function arrows(grid: ArrowGrid, pixelsPerUnit: number, support?: Float32Array): Plot.Markish {
  const nodes = fieldNodes(grid, support).filter(({ isDrawn }) => isDrawn);
  const speeds = nodes.map(({ dx, dy }) => Math.hypot(dx, dy)).sort((a, b) => a - b);
  const long = speeds[Math.floor(0.9 * speeds.length)] || 1;
  return Plot.vector(nodes, {
    x: "x",
    y: "y",
    rotate: ({ dx, dy }) => bearing(dx, dy),
    length: {
      value: ({ dx, dy }) => 1.4 * grid.step * pixelsPerUnit * Math.min(1.2, Math.hypot(dx, dy) / long),
      scale: null,
    },
    stroke: ink,
    strokeOpacity: { value: ({ isSupported }) => (isSupported ? 1 : mutedOpacity), scale: null },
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

function streams(grid: ArrowGrid, isSupported: IsSupported): Plot.Markish {
  const lines = streamLines(grid).map((line, z) =>
    line.map((position) => {
      const [x, y] = onMap(grid, position);
      return { x, y, z, supported: isSupported(position) };
    }),
  );
  // Each part runs on to the first point of the next, so that a line has no gap where it fades.
  const parts = [false, true].map((supported) =>
    Plot.line(
      lines.flatMap((line) =>
        line.map((point, at) =>
          [point, line[at - 1]].some((own) => own?.supported === supported) ? point : { ...point, y: Number.NaN },
        ),
      ),
      { x: "x", y: "y", z: "z", stroke: ink, strokeWidth: 0.9, strokeOpacity: supported ? 1 : mutedOpacity },
    ),
  );
  const heads = lines.map((line) => line.slice(line.length >> 1));
  return [
    parts,
    Plot.vector(heads, {
      x: ([at]) => at.x,
      y: ([at]) => at.y,
      rotate: ([at, next]) => bearing(next.x - at.x, next.y - at.y),
      fillOpacity: { value: ([at]) => (at.supported ? 1 : mutedOpacity), scale: null },
      shape: arrowhead,
      length: 1,
      fill: ink,
      stroke: "none",
    }),
  ];
}

/** `support` follows the grid's nodes. Without it nothing is muted. */
export function fieldMarks(
  grid: ArrowGrid | undefined,
  style: FieldStyle,
  pixelsPerUnit: number,
  support?: Float32Array,
): Plot.Markish {
  if (!grid || style === "none") return [];
  const isSupported: IsSupported = ([column, row]) =>
    !support || support[Math.round(row) * grid.columns + Math.round(column)] > 0.5;
  return style === "arrows" ? arrows(grid, pixelsPerUnit, support) : streams(grid, isSupported);
}

const nowhere = new Float32Array();

/** Where a method's arrows are backed by a signal. While that test is under way, they are backed nowhere. */
export function supportOf(results: Results, method: string, findings = results.findings): Float32Array | undefined {
  const isAwaited = needsSignal(results.options) && !results.complete && !results.withoutTwins;
  return findings.signal[method]?.fields.support ?? (isAwaited ? nowhere : undefined);
}
