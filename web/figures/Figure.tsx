import * as Plot from "@observablehq/plot";
import type { ComponentChildren, JSX, RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Columns, csv } from "../../wasm/api.js";
import { download } from "../download.js";
import { type Picked, useScene } from "../state/context.js";
import { type Legend, PageLegend } from "./legend.js";
import { Pointer } from "./Pointer.js";
import { mostDrawnSingly, type Points, paintDots, placeDots } from "./points.js";
import { type Drawn, figurePng, figureSvg } from "./save.js";
import { stillFigure } from "./still.js";

export interface Drawing {
  plot: Plot.PlotOptions & { height: number };
  points?: Points;
  legend?: Legend;
  /** Gets the datum of the mark under the pointer. */
  onClick?(datum: never): void;
}

interface FigureProps {
  /** Names the saved files. */
  id: string;
  title: string;
  caption?: ComponentChildren;
  controls?: ComponentChildren;
  /** The figure is drawn again only when one of these, its width or the selection changes. */
  inputs: unknown[];
  draw(width: number): Drawing;
  /** The plotted values. */
  table(): Columns;
}

function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      requestAnimationFrame(() => setWidth(Math.floor(contentRect.width))),
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}

/** With very many cells, a figure catches up with the selection only once it is on screen. */
function useSeenSelection(element: RefObject<HTMLElement | null>): Picked | undefined {
  const { picked, results } = useScene();
  const isLarge = results.findings.cells.index.length > mostDrawnSingly;
  const [isOffScreen, setOffScreen] = useState(false);
  const seen = useRef(picked);
  useLayoutEffect(() => {
    if (!isLarge || !element.current) return;
    const observer = new IntersectionObserver((entries) => setOffScreen(!entries.at(-1)?.isIntersecting));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [element, isLarge]);
  if (!isLarge || !isOffScreen) seen.current = picked;
  return seen.current;
}

const stillWidth = 460;
const axis = { labelAnchor: "center", labelArrow: "none" } as const;

export function Figure({ id, title, caption, controls, inputs, draw, table }: FigureProps): JSX.Element {
  const { results, still } = useScene();
  const [frame, canvas, holder] = [
    useRef<HTMLElement>(null),
    useRef<HTMLCanvasElement>(null),
    useRef<HTMLDivElement>(null),
  ];
  const picked = useSeenSelection(frame);
  const measured = useWidth(frame);
  const width = still ? stillWidth : measured;

  const drawn = useMemo((): (Drawn & Drawing) | undefined => {
    if (width === 0) return undefined;
    const drawing = draw(width);
    const { plot, points, onClick } = drawing;
    const options = {
      marginTop: 12,
      marginRight: 16,
      marginBottom: 44,
      marginLeft: 64,
      ...plot,
      x: { ...axis, ...plot.x },
      y: { ...axis, ...plot.y },
    };
    const svg = Plot.plot({
      ...options,
      width,
      document: still,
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
  }, [width, picked, results.groups, ...inputs]);

  useLayoutEffect(() => {
    if (!drawn || !canvas.current) return;
    holder.current?.replaceChildren(drawn.svg);
    paintDots(canvas.current, drawn.dots, drawn.width, drawn.height);
  }, [drawn]);

  if (still && drawn) {
    return (
      <figure>
        <h3>{title}</h3>
        {stillFigure(drawn.svg, drawn.dots)}
        {drawn.legend && <PageLegend legend={drawn.legend} />}
        {caption && <figcaption>{caption}</figcaption>}
      </figure>
    );
  }
  const savers = {
    SVG: () => drawn && download(`${id}.svg`, figureSvg(title, drawn)),
    PNG: async () => drawn && download(`${id}.png`, await figurePng(figureSvg(title, drawn))),
    CSV: () => download(`${id}.csv`, csv(table())),
  };
  return (
    <figure ref={frame} data-figure={id}>
      <header>
        <h3>{title}</h3>
        <span class="savers">
          {Object.entries(savers).map(([format, save]) => (
            <button type="button" key={format} aria-label={`Save ${title} as ${format}`} onClick={save}>
              {format}
            </button>
          ))}
        </span>
      </header>
      {controls && <div class="figure-controls">{controls}</div>}
      <Pointer points={drawn?.points} dots={drawn?.dots ?? []} width={width}>
        <canvas ref={canvas} />
        <div ref={holder} role="img" aria-label={title} />
      </Pointer>
      {drawn?.legend && <PageLegend legend={drawn.legend} />}
      {caption && <figcaption>{caption}</figcaption>}
    </figure>
  );
}

export function plotHeight(width: number, ratio = 0.66): number {
  return Math.round(Math.min(460, Math.max(220, width * ratio)));
}
