// From the mouse, fingers and keys over a figure to clicks, lassos and moves.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { distance, outlineOf, type Spot } from "./lasso.js";
import type { Moving } from "./useMove.js";

const leastDrag = 5;
const wheelPixelsToDouble = 300;
const pixelsPerLine = 30;
const keyPixels = 60;
const keyMoves: Record<string, [scale: number, x: number, y: number]> = {
  "+": [2, 0, 0],
  "=": [2, 0, 0],
  "-": [0.5, 0, 0],
  "0": [0, 0, 0],
  ArrowLeft: [1, keyPixels, 0],
  ArrowRight: [1, -keyPixels, 0],
  ArrowUp: [1, 0, keyPixels],
  ArrowDown: [1, 0, -keyPixels],
};

interface Handling {
  /** Absent if the figure is no map. */
  moving?: Moving;
  middle(): Spot;
  /** Whether a drag must draw a lasso, even where it could pan. */
  isLassoing: boolean;
  onClick(spot: Spot): void;
  /** Without an outline, it is round all that is in view. */
  onLasso?(outline?: Spot[]): void;
}

function spotOf(event: MouseEvent): Spot {
  const { left, top } = (event.currentTarget as HTMLElement).getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

const between = (a: Spot, b: Spot): Spot => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
const stepFrom = (from: Spot, to: Spot): Spot => ({ x: to.x - from.x, y: to.y - from.y });

export function useGestures({ moving, middle, isLassoing, onClick, onLasso }: Handling): {
  hover?: Spot;
  outline?: Spot[];
  handlers: JSX.IntrinsicElements["div"];
} {
  const [hover, setHover] = useState<Spot>();
  const [outline, setOutline] = useState<Spot[]>();
  const pressed = useRef(new Map<number, Spot>()).current;
  const drag = useRef<{ stroke: Spot[]; pans: boolean; isClick: boolean }>(undefined);
  const isZoomed = (): boolean => moving?.isZoomed() ?? false;

  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    if (event.isPrimary) pressed.clear();
    pressed.set(event.pointerId, spotOf(event));
    const isPinch = pressed.size > 1;
    drag.current = {
      stroke: [spotOf(event)],
      pans: isPinch || (isZoomed() && !isLassoing && !event.shiftKey),
      isClick: !isPinch,
    };
    setHover(isPinch ? undefined : spotOf(event));
    setOutline(undefined);
  };

  const onPointerMove = (event: PointerEvent): void => {
    const [to, from, own] = [spotOf(event), pressed.get(event.pointerId), drag.current];
    if (!from) setHover(to);
    if (!from || !own) return;
    own.isClick &&= distance(own.stroke[0], to) < leastDrag;
    if (own.isClick) return;
    const [, other] = [...pressed].find(([id]) => id !== event.pointerId) ?? [];
    pressed.set(event.pointerId, to);
    setHover(undefined);
    if (other) {
      const centre = between(from, other);
      moving?.move(distance(to, other) / distance(from, other) || 1, centre, stepFrom(centre, between(to, other)));
    } else if (own.pans) {
      moving?.move(1, to, stepFrom(from, to));
    } else if (onLasso) {
      own.stroke.push(to);
      setOutline([...outlineOf(own.stroke)]);
    }
  };

  const onRelease = (event: PointerEvent): void => {
    const own = drag.current;
    if (!pressed.delete(event.pointerId) || !own || pressed.size > 0) return;
    drag.current = undefined;
    setOutline(undefined);
    moving?.finish();
    if (event.type === "pointercancel") setHover(undefined);
    else if (own.isClick) onClick(spotOf(event));
    else if (!own.pans) onLasso?.(outlineOf(own.stroke));
  };

  // With nothing to zoom out of, the wheel and the arrow keys scroll the page.
  const onWheel = (event: WheelEvent): void => {
    if (event.deltaY >= 0 && !isZoomed()) return;
    event.preventDefault();
    // A pinch on a trackpad arrives as small turns with Ctrl held.
    const pixels =
      event.deltaY *
      (event.deltaMode === 0 ? 1 : pixelsPerLine) *
      (event.ctrlKey && Math.abs(event.deltaY) < 50 ? 5 : 1);
    moving?.move(2 ** (-pixels / wheelPixelsToDouble), spotOf(event));
    setHover(undefined);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const [scale, x, y] = keyMoves[event.key] ?? [];
    if (event.key === "Enter") onLasso?.();
    if (scale === undefined || event.ctrlKey || event.metaKey || event.altKey || (scale <= 1 && !isZoomed())) return;
    event.preventDefault();
    moving?.move(scale, middle(), { x, y });
  };

  const handlers = {
    ...{ onPointerDown, onPointerMove, onPointerUp: onRelease, onPointerCancel: onRelease },
    onPointerLeave: ({ pointerType }: PointerEvent) => pointerType === "mouse" && setHover(undefined),
    ...(moving && { onWheel, onKeyDown }),
  };
  return { hover, outline, handlers };
}
