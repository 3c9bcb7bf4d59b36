import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { useScene } from "../state/context.js";
import type { Drawn } from "./drawing.js";
import { encloses, type Spot } from "./lasso.js";
import { type Dot, nearestDot } from "./points.js";
import { useGestures } from "./useGestures.js";
import { useMove } from "./useMove.js";

const mapKeys = {
  tabIndex: 0,
  role: "application",
  "aria-label": "Map. Plus and minus zoom, the arrow keys pan, 0 shows all, and Enter selects the cells in view.",
} as const;

/** Hovering describes a point, clicking picks its group or gene, and a lasso picks cells. A map also zooms and pans. */
export function Pointer({ figure, children }: { figure?: Drawn; children: ComponentChildren }): JSX.Element {
  const { results, data, pickCells, pickGroup, pickGene, gene } = useScene();
  const { points, zooming, dots = [], width = 0, height = 0 } = figure ?? {};
  const { cells, genes } = points ?? {};
  const [isLassoing, setLassoing] = useState(false);
  const moving = useMove(zooming);
  /** The middle of a map is often empty, so buttons and keys zoom in on the cell that is nearest to it. */
  const middle = (): Spot => nearestDot(dots, width / 2, height / 2, width) ?? { x: width / 2, y: height / 2 };

  const onClick = ({ x, y }: Spot): void => {
    const clicked = nearestDot(dots, x, y);
    if (genes && clicked) pickGene(genes[clicked.point]);
    if (!cells) return;
    if (!clicked) pickCells(undefined);
    else if (points?.onCellClick) points.onCellClick(cells[clicked.point]);
    else pickGroup(results.groups.codes[cells[clicked.point]]);
  };
  const onLasso =
    cells &&
    ((around?: Spot[]): void => {
      const shown = (points?.hidden?.() ?? []).concat(dots.map(({ x, y, point }) => ({ x, y, cell: cells[point] })));
      pickCells([...new Set(shown.filter((spot) => !around || encloses(around, spot)).map(({ cell }) => cell))]);
      setLassoing(false);
    });
  const { hover, outline, handlers } = useGestures({ moving: zooming && moving, middle, isLassoing, onClick, onLasso });

  const heading = ({ point }: Dot): string => {
    if (!cells) return genes ? results.geneNames[genes[point]] : "";
    const cell = cells[point];
    return `${data?.engine.contents.cellNames[cell] ?? `Cell ${cell + 1}`} · ${results.groups.names[results.groups.codes[cell]]}`;
  };
  const { pending } = moving;
  const hovered = hover && !pending ? nearestDot(dots, hover.x, hover.y) : undefined;
  const marked = genes ? dots.filter(({ point }) => genes[point] === gene) : [];
  const isZoomed = moving.isZoomed();
  const zoomBy = (scale: number) => (): void => {
    moving.move(scale, middle());
    moving.finish();
  };

  return (
    <div class="pointed">
      <div
        class={cells ? "plot brushable" : "plot"}
        data-drag={isLassoing ? "lasso" : isZoomed ? "pan" : zooming && "scroll"}
        data-moving={pending && ""}
        style={pending && `--move:matrix(${pending.scale},0,0,${pending.scale},${pending.dx},${pending.dy})`}
        {...(points && handlers)}
        {...(zooming && mapKeys)}
      >
        {children}
        {outline && (
          <svg class="lasso" aria-hidden="true">
            <polygon points={outline.map(({ x, y }) => `${x},${y}`).join(" ")} />
          </svg>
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
      {zooming && (
        <div class="map-tools">
          {isZoomed && (
            <>
              <button type="button" onClick={zoomBy(0)}>
                Show all
              </button>
              <button type="button" aria-label="Zoom out" onClick={zoomBy(0.5)}>
                −
              </button>
            </>
          )}
          <button type="button" aria-label="Zoom in" onClick={zoomBy(2)}>
            +
          </button>
          <button type="button" aria-pressed={isLassoing} onClick={() => setLassoing(!isLassoing)}>
            Lasso
          </button>
        </div>
      )}
    </div>
  );
}
