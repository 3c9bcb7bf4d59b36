// How far the maps are zoomed in, and where. They all share it, so that those side by side stay alike.
import { useLinked } from "../state/context.js";
import { clamped, mostZoom, noZoom, type Zoom } from "./zoom.js";

function valid({ factor, x, y }: Zoom): Zoom {
  return factor > 1.02 && !Number.isNaN(x + y)
    ? { factor: Math.min(factor, mostZoom), x: clamped(x, 0, 1), y: clamped(y, 0, 1) }
    : noZoom;
}

export function useZoom(): [Zoom, (zoom: Zoom) => void] {
  const [text, setText] = useLinked("zoom", "");
  const [factor, x, y] = text.split("_").map(Number);
  const textOf = (zoom: Zoom): string =>
    zoom === noZoom ? "" : [zoom.factor, zoom.x, zoom.y].map((value) => Number(value.toFixed(4))).join("_");
  return [valid({ factor, x, y }), (zoom) => setText(textOf(valid(zoom)))];
}
