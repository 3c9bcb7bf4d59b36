// Traces lines along a grid of arrows, in grid units.
import type { ArrowGrid } from "../../wasm/api.js";
import { between, type Position } from "./grids.js";

const stepLength = 0.2;
const mostSteps = 45;
const fewestSteps = 8;
/** No two lines pass through one square of this side. */
const spacing = 1.15;

/** A unit vector, or nothing outside the cells. */
function direction(grid: ArrowGrid, position: Position): Position | undefined {
  const [[u, covered], [v]] = [grid.dx, grid.dy].map((values) => between(grid, values, position));
  const speed = Math.hypot(u, v);
  return covered > 0.55 && speed > 0 ? [u / speed, v / speed] : undefined;
}

function squareOf([x, y]: Position): number {
  return Math.floor(y / spacing) * 1000 + Math.floor(x / spacing);
}

function trace(grid: ArrowGrid, start: Position, sign: number, taken: Set<number>): Position[] {
  const path: Position[] = [];
  let [at, heading] = [start, direction(grid, start)];
  while (heading && path.length < mostSteps) {
    const next: Position = [at[0] + sign * stepLength * heading[0], at[1] + sign * stepLength * heading[1]];
    const onward = direction(grid, next);
    // A sharp turn is a source or a sink, where the line ends.
    if (!onward || taken.has(squareOf(next)) || onward[0] * heading[0] + onward[1] * heading[1] < 0.5) break;
    path.push(next);
    [at, heading] = [next, onward];
  }
  return path;
}

/** Each line runs with the flow. */
export function streamLines(grid: ArrowGrid): Position[][] {
  const taken = new Set<number>();
  const lines: Position[][] = [];
  for (let node = 0; node < grid.dx.length; node++) {
    const start: Position = [node % grid.columns, Math.floor(node / grid.columns)];
    if (taken.has(squareOf(start))) continue;
    const line = [...trace(grid, start, -1, taken).reverse(), start, ...trace(grid, start, 1, taken)];
    if (line.length < fewestSteps) continue;
    for (const position of line) taken.add(squareOf(position));
    lines.push(line);
  }
  return lines;
}
