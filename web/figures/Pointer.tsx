import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useScene } from "../state/context.js";
import { type Dot, nearestDot, type Points } from "./points.js";

interface Spot {
  x: number;
  y: number;
}

const leastDrag = 5;

/** Hovering describes a point, clicking picks its group or gene, and dragging picks the cells in a rectangle. */
export function Pointer({
  points,
  dots,
  width,
  children,
}: {
  points?: Points;
  dots: Dot[];
  width: number;
  children: ComponentChildren;
}): JSX.Element {
  const { results, data, pickCells, pickGroup, pickGene, gene } = useScene();
  const [at, setAt] = useState<Spot>();
  const [from, setFrom] = useState<Spot>();
  const spot = (event: PointerEvent): Spot => {
    const { left, top } = (event.currentTarget as HTMLElement).getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const rectangle = (a: Spot, b: Spot) => ({
    left: Math.min(a.x, b.x),
    top: Math.min(a.y, b.y),
    width: Math.abs(a.x - b.x),
    height: Math.abs(a.y - b.y),
  });
  const dragged =
    from && at && points?.cells && Math.hypot(at.x - from.x, at.y - from.y) > leastDrag
      ? rectangle(from, at)
      : undefined;
  const hovered = at && !dragged ? nearestDot(dots, at.x, at.y) : undefined;

  const release = (event: PointerEvent): void => {
    const { cells, genes } = points ?? {};
    const clicked = nearestDot(dots, spot(event).x, spot(event).y);
    if (dragged && cells) {
      const { left, top, width, height } = dragged;
      const inside = dots.filter(({ x, y }) => x >= left && x <= left + width && y >= top && y <= top + height);
      pickCells([...new Set(inside.map(({ point }) => cells[point]))]);
    } else if (from && cells) {
      if (!clicked) pickCells(undefined);
      else if (points?.onCellClick) points.onCellClick(cells[clicked.point]);
      else pickGroup(results.groups.codes[cells[clicked.point]]);
    } else if (from && genes && clicked) {
      pickGene(genes[clicked.point]);
    }
    setFrom(undefined);
  };

  const heading = ({ point }: Dot): string => {
    if (!points?.cells) return points?.genes ? results.geneNames[points.genes[point]] : "";
    const cell = points.cells[point];
    return `${data?.engine.contents.cellNames[cell] ?? `Cell ${cell + 1}`} · ${results.groups.names[results.groups.codes[cell]]}`;
  };
  const marked = points?.genes ? dots.filter(({ point }) => points.genes?.[point] === gene) : [];

  return (
    <div
      class={points?.cells ? "plot brushable" : "plot"}
      onPointerMove={(event) => points && setAt(spot(event))}
      onPointerLeave={({ pointerType }) => pointerType === "mouse" && setAt(undefined)}
      onPointerDown={(event) => {
        if (!points || event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setFrom(spot(event));
        setAt(spot(event));
      }}
      onPointerUp={release}
      onPointerCancel={() => {
        setFrom(undefined);
        setAt(undefined);
      }}
    >
      {children}
      {dragged && (
        <div
          class="brush"
          style={Object.entries(dragged)
            .map(([side, pixels]) => `${side}:${pixels}px`)
            .join(";")}
        />
      )}
      {[...marked, ...(hovered ? [hovered] : [])].map(({ x, y }, ring) => (
        <div key={`${ring}`} class="ring" style={`left:${x}px;top:${y}px`} />
      ))}
      {hovered && (
        <div
          class="tooltip"
          style={`top:${hovered.y + 12}px;${hovered.x < width / 2 ? `left:${hovered.x + 12}px` : `right:${width - hovered.x + 12}px`}`}
        >
          <strong>{heading(hovered)}</strong>
          {points?.describe(hovered.point).map((line) => (
            <div key={line}>{line}</div>
          ))}
        </div>
      )}
    </div>
  );
}
