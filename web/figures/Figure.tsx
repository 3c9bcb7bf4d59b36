import type { ComponentChildren, JSX, RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Columns, csv } from "../../wasm/api.js";
import { download } from "../download.js";
import { type Panel, useScene } from "../state/context.js";
import { type Drawing, type Drawn, drawnAt } from "./drawing.js";
import { PageLegend } from "./legend.js";
import { Pointer } from "./Pointer.js";
import { mostDrawnSingly, type Picked, paintDots } from "./points.js";
import { figurePng, figureSvg, plainText } from "./save.js";
import { stillFigure } from "./still.js";

export interface FigureProps {
  id: string;
  /** The method that it is of, if that is not the one that the reader has chosen. */
  method?: string;
  gene?: string;
  /** Takes the place of the model, for a figure that rests on none. */
  basis?: string;
  title: string;
  caption?: ComponentChildren;
  controls?: ComponentChildren;
  /** The figure is drawn again only when one of these, its width or the selection changes. */
  inputs: unknown[];
  draw(width: number): Drawing;
  onDrawn?(figure: Drawn): void;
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

/** With the cells' names in place of their numbers, where those are known. */
function named(table: Columns, names?: string[]): Columns {
  const cell = table.cell && names && Array.from(table.cell, (number) => names[Number(number) - 1]);
  return cell ? { ...table, cell } : table;
}

export function Figure(props: FigureProps): JSX.Element | null {
  const scene = useScene();
  const { gene = scene.subject?.gene, method = scene.subject?.method ?? scene.method } = props;
  const subject = `${gene && !props.title.includes(gene) ? `${gene}, ` : ""}${props.basis ?? `${scene.label(method)} model`}`;
  scene.onPanel?.({ ...props, subject });
  return scene.onPanel ? null : <ShownFigure {...props} subject={subject} />;
}

function ShownFigure({
  id,
  title,
  subject,
  caption,
  controls,
  inputs,
  draw,
  onDrawn,
  table,
}: FigureProps & Panel): JSX.Element {
  const { results, still, data, cellNames } = useScene();
  const [frame, canvas, holder] = [
    useRef<HTMLElement>(null),
    useRef<HTMLCanvasElement>(null),
    useRef<HTMLDivElement>(null),
  ];
  const picked = useSeenSelection(frame);
  const measured = useWidth(frame);
  const width = still ? stillWidth : measured;

  const figure = useMemo(
    () => (width > 0 ? drawnAt(draw(width), width, picked, still) : undefined),
    [width, picked, results.groups, ...inputs],
  );

  useLayoutEffect(() => {
    if (!figure || !canvas.current) return;
    holder.current?.replaceChildren(figure.svg);
    paintDots(canvas.current, figure.dots, figure.width, figure.height);
    onDrawn?.(figure);
  }, [figure]);

  if (still && figure) {
    return (
      <figure>
        <h3>{title}</h3>
        {stillFigure(figure.svg, figure.dots)}
        {figure.legend && <PageLegend legend={figure.legend} />}
        {caption && <figcaption>{caption}</figcaption>}
      </figure>
    );
  }
  const name = `${title} ${subject}`
    .replace(/’/g, "")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .toLowerCase();
  const svgOf = (own: Drawn): string => figureSvg(`${title} (${subject})`, plainText(caption), own);
  const savers = {
    SVG: () => figure && download(`${name}.svg`, svgOf(figure)),
    PNG: async () => figure && download(`${name}.png`, await figurePng(svgOf(figure))),
    CSV: () => download(`${name}.csv`, csv(named(table(), cellNames ?? data?.engine.contents.cellNames))),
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
      <Pointer figure={figure}>
        <canvas ref={canvas} />
        <div ref={holder} role="img" aria-label={title} />
      </Pointer>
      {figure?.legend && <PageLegend legend={figure.legend} />}
      {caption && <figcaption>{caption}</figcaption>}
    </figure>
  );
}
