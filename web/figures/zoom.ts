// The geometry of a map that is zoomed in.
import type { Region } from "../../wasm/api.js";

/** The middle of the view is given in shares of the cells' extent. */
export interface Zoom {
  factor: number;
  x: number;
  y: number;
}

/** In pixels: a point at p goes to scale * p + (dx, dy). */
export interface Move {
  scale: number;
  dx: number;
  dy: number;
}

export const mostZoom = 64;
export const noZoom: Zoom = { factor: 1, x: 0.5, y: 0.5 };

export function clamped(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}

interface Frame {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** What a frame shows of cells with this extent. Both axes get one scale, or the arrows' angles would lie. */
export function viewOf(cells: Region, { left, top, width, height }: Frame, zoom: Zoom) {
  const [across, up] = [cells.x, cells.y].map(([low, high]) => high - low || 1);
  const pixelsPerUnit = 0.92 * zoom.factor * Math.min(width / across, height / up);
  const around = (middle: number, pixels: number): [number, number] => [
    middle - pixels / pixelsPerUnit / 2,
    middle + pixels / pixelsPerUnit / 2,
  ];
  const region = { x: around(cells.x[0] + zoom.x * across, width), y: around(cells.y[0] + zoom.y * up, height) };
  const moved = ({ scale, dx, dy }: Move): Zoom => {
    const shift = (middle: number, by: number): number => ((middle - by) / scale - middle) / pixelsPerUnit;
    return {
      factor: zoom.factor * scale,
      x: zoom.x + shift(left + width / 2, dx) / across,
      y: zoom.y - shift(top + height / 2, dy) / up,
    };
  };
  const shows = (x: number, y: number): boolean =>
    x >= region.x[0] && x <= region.x[1] && y >= region.y[0] && y <= region.y[1];
  const pixelsOf = (x: number, y: number) => ({
    x: left + (x - region.x[0]) * pixelsPerUnit,
    y: top + (region.y[1] - y) * pixelsPerUnit,
  });
  return { pixelsPerUnit, region, moved, shows, pixelsOf };
}
