// A grid of arrows between its nodes.
import { type ArrowGrid, type Region, range } from "../../wasm/api.js";

export type Position = [x: number, y: number];

/** At a position in grid units: the mean over the four nodes around it that have values, and their share of the weight. */
export function between(
  { columns, rows }: ArrowGrid,
  values: Float32Array,
  [x, y]: Position,
): [value: number, covered: number] {
  if (x < 0 || y < 0 || x >= columns - 1 || y >= rows - 1) return [Number.NaN, 0];
  let [sum, covered] = [0, 0];
  for (const column of [Math.floor(x), Math.floor(x) + 1]) {
    for (const row of [Math.floor(y), Math.floor(y) + 1]) {
      const value = values[row * columns + column];
      if (!Number.isFinite(value)) continue;
      const weight = (1 - Math.abs(x - column)) * (1 - Math.abs(y - row));
      [sum, covered] = [sum + weight * value, covered + weight];
    }
  }
  return [sum / covered, covered];
}

type Layout = Omit<ArrowGrid, "dx" | "dy">;

/** Values at one grid's nodes, carried over to another's. */
export function resampled(
  from: ArrowGrid,
  values: Float32Array,
  { left, bottom, step, columns, rows }: Layout,
): Float32Array {
  return Float32Array.from(range(columns * rows), (node) => {
    const [x, y] = [left + (node % columns) * step, bottom + Math.floor(node / columns) * step];
    return between(from, values, [(x - from.left) / from.step, (y - from.bottom) / from.step])[0];
  });
}

const stepsAcross = 36;

/** The same field at closer nodes over a region, wherever one of these cells lies. It holds no more detail. */
export function closerGrid(grid: ArrowGrid, region: Region, x: Float32Array, y: Float32Array): ArrowGrid {
  const [across, up] = [region.x, region.y].map(([low, high]) => high - low);
  const step = Math.max(across, up) / stepsAcross;
  const [columns, rows] = [across, up].map((length) => Math.ceil(length / step) + 1);
  const layout = { left: region.x[0], bottom: region.y[0], step, columns, rows };
  const hasCell = new Uint8Array(columns * rows);
  for (let cell = 0; cell < x.length; cell++) {
    if (Number.isNaN(x[cell])) continue;
    hasCell[Math.round((y[cell] - layout.bottom) / step) * columns + Math.round((x[cell] - layout.left) / step)] = 1;
  }
  const [dx, dy] = [grid.dx, grid.dy].map((values) =>
    resampled(grid, values, layout).map((value, node) => (hasCell[node] ? value : Number.NaN)),
  );
  return { ...layout, dx, dy };
}
