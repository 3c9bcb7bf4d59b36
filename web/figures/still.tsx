// A figure as markup, in few bytes.
import { type ComponentChild, h, type JSX } from "preact";
import { type Dot, intervalOpacity } from "./points.js";

function shortened(geometry: string): string {
  return geometry.replace(
    /(rotate\()?(-?\d+\.\d+(?:e-\d+)?)/g,
    (_, angle = "", number) => angle + Number(Number(number).toFixed(angle ? 0 : 1)),
  );
}

/** Through Preact, so that a user's text is escaped. Ids change, or they would hide those of the live figures. */
function copyOf(node: Node, before: ComponentChild = null): ComponentChild {
  if (node.nodeType !== node.ELEMENT_NODE) return node.textContent;
  const element = node as Element;
  if (element.localName === "style" || element.getAttribute("aria-label") === "tip") return null;
  const attributes = [...element.attributes]
    .filter(({ name }) => name !== "aria-label")
    .map(({ name, value }) => {
      if (name === "id" || value.startsWith("url(#")) return [name, value.replace("plot-", "still-")];
      const isGeometry = /^(d|transform|[cr]?[xy]\d?|r|width|height|stroke-width)$/.test(name);
      return [name, isGeometry ? shortened(value) : value];
    });
  return h(
    element.localName,
    Object.fromEntries(attributes),
    before,
    ...[...element.childNodes].map((child) => copyOf(child)),
  );
}

type Stroke = [x: number, from: number, to: number];

/** Each move is from the end of the last stroke, which after sorting takes few digits. */
function pathOf(strokes: Stroke[]): string {
  let [atX, atY] = [0, 0];
  const steps = strokes
    .sort((a, b) => a[0] - b[0] || a[1] - b[1])
    .map(([x, from, to]) => {
      const step = `m${x - atX} ${from - atY}${to === from ? "z" : `v${to - from}`}`;
      [atX, atY] = [x, to];
      return step;
    });
  return steps.join("").replaceAll(" -", "-");
}

/** One path for each colour. A dot is a stroke of no length. */
function Paths({
  dots,
  ends,
  width,
  fade,
}: {
  dots: Dot[];
  ends(dot: Dot): number[];
  width: number;
  fade: number;
}): JSX.Element {
  return (
    <g stroke-width={width.toFixed(1)} stroke-linecap="round" stroke-opacity={(fade * dots[0].opacity).toFixed(2)}>
      {[...new Set(dots.map(({ colour }) => colour))].map((colour) => (
        <path
          key={colour}
          stroke={colour}
          d={pathOf(
            dots.filter((dot) => dot.colour === colour).map((dot) => [dot.x, ...ends(dot)].map(Math.round) as Stroke),
          )}
        />
      ))}
    </g>
  );
}

const mostStillDots = 4000;

export function stillFigure(svg: SVGSVGElement, all: Dot[]): ComponentChild {
  const dots = all.filter((_, at) => at % Math.ceil(all.length / mostStillDots) === 0);
  const spans = dots.filter(({ low, high }) => Number.isFinite(low + high));
  return copyOf(
    svg,
    <>
      {spans.length > 0 && (
        <Paths dots={spans} width={1} fade={intervalOpacity(dots)} ends={({ low, high }) => [low, high]} />
      )}
      {dots.length > 0 && (
        <Paths dots={dots} width={Math.max(2, 2 * dots[0].radius)} fade={1} ends={({ y }) => [y, y]} />
      )}
    </>,
  );
}
