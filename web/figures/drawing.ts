// From a figure's description to its SVG and its dots, at one width.
import * as Plot from "@observablehq/plot";
import { type Dot, type Picked, type Points, placeDots } from "./points.js";
import type { Zooming } from "./useMove.js";

export interface Key {
  label: string;
  colour: string;
  shape?: "line" | "dashed" | "box" | "outline";
  /** Makes the key pick this group. */
  group?: number;
}

export type Legend = { keys: Key[] } | { label: string; colours: string[]; ends: [string, string]; keys?: Key[] };

export interface Drawing {
  plot: Plot.PlotOptions & { height: number };
  points?: Points;
  legend?: Legend;
  zooming?: Zooming;
  /** Gets the datum of the mark under the pointer. */
  onClick?(datum: never): void;
}

export interface Drawn extends Drawing {
  svg: SVGSVGElement;
  dots: Dot[];
  width: number;
  height: number;
}

const axis = { labelAnchor: "center", labelArrow: "none" } as const;

export function drawnAt(drawing: Drawing, width: number, picked?: Picked, document?: Document): Drawn {
  const { plot, points, onClick } = drawing;
  const svg = Plot.plot({
    ...{ marginTop: 12, marginRight: 16, marginBottom: 44, marginLeft: 64 },
    ...plot,
    x: { ...axis, ...plot.x },
    y: { ...axis, ...plot.y },
    width,
    document,
    style: { fontSize: "12px", overflow: "visible" },
  }) as SVGSVGElement & Plot.Plot;
  // A screen reader gets the title, the caption and the table to save.
  svg.setAttribute("aria-hidden", "true");
  // A click would otherwise pin the tip. Capturing also reads the datum before Plot can clear it.
  const click = (event: Event): void => {
    event.stopImmediatePropagation();
    if (svg.value) onClick?.(svg.value as never);
  };
  if (onClick) svg.addEventListener("pointerdown", click, { capture: true });
  return { ...drawing, svg, width, height: plot.height, dots: points ? placeDots(points, svg, width, picked) : [] };
}

export function plotHeight(width: number, ratio = 0.66): number {
  return Math.round(Math.min(460, Math.max(220, width * ratio)));
}
