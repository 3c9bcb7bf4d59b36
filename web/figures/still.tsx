// A figure as markup, in few bytes.
import { type ComponentChild, h, type JSX } from "preact";
import { type Dot, intervalOpacity } from "./points.js";

/** Through Preact, so that a user's text is escaped. Ids change, or they would hide those of the live figures. */
function copyOf(node: Node, before: ComponentChild = null): ComponentChild {
  if (node.nodeType !== node.ELEMENT_NODE) return node.textContent;
  const element = node as Element;
  if (element.localName === "style" || element.getAttribute("aria-label") === "tip") return null;
  const attributes = [...element.attributes].map(({ name, value }) => {
    if (name === "id" || value.startsWith("url(#")) return [name, value.replace("plot-", "still-")];
    const isGeometry = /^(d|transform|[cr]?[xy]\d?|r|width|height|stroke-width)$/.test(name);
    return [name, isGeometry ? value.replace(/(\.\d)\d+(?![\de])/g, "$1") : value];
  });
  return h(
    element.localName,
    Object.fromEntries(attributes),
    before,
    ...[...element.childNodes].map((child) => copyOf(child)),
  );
}

/** One path for each colour, with each place once. */
function Paths({
  dots,
  step,
  width,
  fade,
}: {
  dots: Dot[];
  step(dot: Dot): string;
  width: number;
  fade: number;
}): JSX.Element {
  const byColour = new Map<string, Set<string>>();
  for (const dot of dots) byColour.set(dot.colour, (byColour.get(dot.colour) ?? new Set()).add(step(dot)));
  return (
    <g stroke-width={width.toFixed(1)} stroke-linecap="round" stroke-opacity={(fade * dots[0].opacity).toFixed(2)}>
      {[...byColour].map(([colour, steps]) => (
        <path key={colour} stroke={colour} d={[...steps].join("")} />
      ))}
    </g>
  );
}

const mostStillDots = 4000;

export function stillFigure(svg: SVGSVGElement, all: Dot[]): ComponentChild {
  const dots = all.filter((_, at) => at % Math.ceil(all.length / mostStillDots) === 0);
  const spans = dots.filter(({ low, high }) => Number.isFinite(low + high));
  const { round } = Math;
  return copyOf(
    svg,
    <>
      {spans.length > 0 && (
        <Paths
          dots={spans}
          width={1}
          fade={intervalOpacity(dots)}
          step={({ x, low, high }) => `M${round(x)} ${round(low)}V${round(high)}`}
        />
      )}
      {dots.length > 0 && (
        <Paths
          dots={dots}
          width={Math.max(2, 2 * dots[0].radius)}
          fade={1}
          step={({ x, y }) => `M${round(x)} ${round(y)}z`}
        />
      )}
    </>,
  );
}
