// A map follows a gesture as a picture, which costs the same for any number of cells, and is drawn again when it pauses.
import { useEffect, useRef, useState } from "preact/hooks";
import type { Region } from "../../wasm/api.js";
import type { Spot } from "./lasso.js";
import { clamped, type Move, mostZoom } from "./zoom.js";

export interface Zooming {
  factor: number;
  /** What is in view. */
  region: Region;
  onMove(move: Move): void;
}

const pauseMilliseconds = 120;
const unmoved: Move = { scale: 1, dx: 0, dy: 0 };

export interface Moving {
  /** What has not been drawn yet. */
  pending?: Move;
  /** With what is pending. */
  isZoomed(): boolean;
  /** Zooms about a spot, and then shifts. */
  move(scale: number, about: Spot, by?: Spot): void;
  finish(): void;
}

export function useMove(zooming: Zooming | undefined): Moving {
  const own = useRef<{ zooming?: Zooming; pending?: Move; timer?: number }>({}).current;
  const [, redraw] = useState({});
  own.zooming = zooming;
  useEffect(() => () => clearTimeout(own.timer), []);
  const factor = (): number => (own.zooming?.factor ?? 1) * (own.pending?.scale ?? 1);
  const finish = (): void => {
    clearTimeout(own.timer);
    if (own.pending) own.zooming?.onMove(own.pending);
    own.pending = undefined;
    redraw({});
  };
  const move = (wanted: number, about: Spot, by = { x: 0, y: 0 }): void => {
    const { scale, dx, dy } = own.pending ?? unmoved;
    const more = clamped(wanted, 1 / factor(), mostZoom / factor());
    own.pending = {
      scale: scale * more,
      dx: more * (dx - about.x) + about.x + by.x,
      dy: more * (dy - about.y) + about.y + by.y,
    };
    clearTimeout(own.timer);
    own.timer = window.setTimeout(finish, pauseMilliseconds);
    redraw({});
  };
  return { pending: own.pending, isZoomed: () => factor() > 1.001, move, finish };
}
