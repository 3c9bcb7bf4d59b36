// Thousands of points are too many for SVG, so they go on a canvas under the plot.
import type * as Plot from "@observablehq/plot";

/** The cells picked in any figure, which all figures then pick out. */
export interface Picked {
  /** 1 for each picked cell of the file. */
  cells: Uint8Array;
  count: number;
  /** Set if they were picked as a group. */
  group?: number;
}

export interface Points {
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  /** Each point's panel, in a faceted plot. */
  fx?: ArrayLike<string>;
  fy?: ArrayLike<string>;
  /** Draws a vertical interval behind each point. */
  low?: ArrayLike<number>;
  high?: ArrayLike<number>;
  /** Each point's cell in the file, if the points are cells. */
  cells?: ArrayLike<number>;
  /** Each point's gene in the file, if the points are genes. */
  genes?: ArrayLike<number>;
  /** Other cells of the file that lie in view but are not drawn, in pixels. A lasso takes them too. */
  hidden?(): { x: number; y: number; cell: number }[];
  /** Gets the cell's position in the file. Without it, a click picks the cell's group. */
  onCellClick?(cell: number): void;
  radius?: number;
  opacity?: number;
  colour(point: number): string;
  describe(point: number): string[];
}

/** In pixels. Points with a missing coordinate are left out. */
export interface Dot {
  point: number;
  x: number;
  y: number;
  low: number;
  high: number;
  radius: number;
  colour: string;
  opacity: number;
}

/** Few intervals do not overlap, so each must show on its own. */
export function intervalOpacity(dots: Dot[]): number {
  return Math.min(0.7, Math.max(0.22, 400 / dots.length));
}

const fadedOpacity = 0.07;

export function dotRadius(width: number, count: number): number {
  return Math.min(3.5, Math.max(0.7, width / 4.4 / Math.sqrt(count)));
}

export function placeDots(points: Points, plot: Plot.Plot, width: number, picked?: Picked): Dot[] {
  const [x, y, fx, fy] = (["x", "y", "fx", "fy"] as const).map((name) => plot.scale(name));
  const shift = (scale: Plot.Scale | undefined, panel: string | undefined): number =>
    scale ? scale.apply(panel) - scale.apply([...(scale.domain ?? [])][0]) : 0;
  const count = points.x.length;
  const radius = points.radius ?? dotRadius(width, count);
  const dots: Dot[] = [];
  for (let point = 0; point < count; point++) {
    if (Number.isNaN(points.x[point])) continue;
    const isFaded = picked && points.cells && !picked.cells[points.cells[point]];
    const dot = {
      point,
      x: x?.apply(points.x[point]) + shift(fx, points.fx?.[point]),
      y: y?.apply(points.y[point]) + shift(fy, points.fy?.[point]),
      low: points.low ? y?.apply(points.low[point]) : Number.NaN,
      high: points.high ? y?.apply(points.high[point]) : Number.NaN,
      radius,
      colour: points.colour(point),
      opacity: isFaded ? fadedOpacity : (points.opacity ?? 0.85),
    };
    if (Number.isFinite(dot.x + dot.y)) dots.push(dot);
  }
  return dots.sort((a, b) => a.opacity - b.opacity);
}

/** Beyond this, a call to the canvas for each dot is too slow to follow a click. */
export const mostDrawnSingly = 20_000;

function rasterised(dots: Dot[], context: CanvasRenderingContext2D, scale: number): ImageData {
  const { width, height } = context.canvas;
  const image = new ImageData(width, height);
  const pixels = image.data;
  const channels = new Map<string, number[]>();
  const fill = (x: number, top: number, across: number, down: number, colour: string, opacity: number): void => {
    if (!channels.has(colour)) {
      // The canvas gives any opaque colour back as #rrggbb.
      context.fillStyle = colour;
      channels.set(
        colour,
        [1, 3, 5].map((at) => Number.parseInt(String(context.fillStyle).slice(at, at + 2), 16)),
      );
    }
    const own = channels.get(colour) as number[];
    const [left, first] = [Math.round(scale * (x - across / 2)), Math.round(scale * top)];
    const [right, last] = [left + Math.ceil(scale * across), first + Math.ceil(scale * down)];
    for (let row = Math.max(0, first); row < Math.min(height, last); row++) {
      for (let column = Math.max(0, left); column < Math.min(width, right); column++) {
        const at = 4 * (row * width + column);
        const alpha = opacity + (pixels[at + 3] / 255) * (1 - opacity);
        for (let part = 0; part < 3; part++) pixels[at + part] += ((own[part] - pixels[at + part]) * opacity) / alpha;
        pixels[at + 3] = 255 * alpha;
      }
    }
  };
  const fade = intervalOpacity(dots);
  for (const { x, low, high, colour, opacity } of dots)
    if (Number.isFinite(low + high)) fill(x, high, 1, low - high, colour, opacity * fade);
  for (const { x, y, radius, colour, opacity } of dots) fill(x, y - radius, 2 * radius, 2 * radius, colour, opacity);
  return image;
}

export function paintDots(
  canvas: HTMLCanvasElement,
  dots: Dot[],
  width: number,
  height: number,
  scale = devicePixelRatio,
): void {
  canvas.width = Math.round(width * scale);
  canvas.height = Math.round(height * scale);
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.scale(scale, scale);
  if (dots.length > mostDrawnSingly) {
    context.putImageData(rasterised(dots, context, scale), 0, 0);
    return;
  }
  for (const { x, low, high, colour, opacity } of dots) {
    if (!Number.isFinite(low + high)) continue;
    context.fillStyle = colour;
    context.globalAlpha = opacity * intervalOpacity(dots);
    context.fillRect(x - 0.5, high, 1, low - high);
  }
  for (const { x, y, radius, colour, opacity } of dots) {
    context.fillStyle = colour;
    context.globalAlpha = opacity;
    if (radius < 1.2) {
      context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
    } else {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

export function nearestDot(dots: Dot[], x: number, y: number, within = 12): Dot | undefined {
  let nearest: Dot | undefined;
  let reach = within ** 2;
  for (const dot of dots) {
    const squared = (dot.x - x) ** 2 + (dot.y - y) ** 2;
    if (squared <= reach) [nearest, reach] = [dot, squared];
  }
  return nearest;
}
