import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import {
  type CellMap,
  columnsOf,
  directedFlows,
  isClear,
  positionsWhere,
  range,
  type Support,
  transitionVerdicts,
} from "../../wasm/api.js";
import { fixed } from "../format.js";
import { useScene } from "../state/context.js";
import { extent } from "./domains.js";
import type { Key } from "./drawing.js";
import { MapFigure } from "./MapFigure.js";
import { groupColour, ink, paper, truthColour } from "./palette.js";

const keys = {
  supported: { label: "Supported", colour: ink, shape: "line" },
  conflicting: { label: "Conflicting", colour: truthColour, shape: "line" },
  "no evidence": { label: "No evidence", colour: ink, shape: "dashed" },
} satisfies Partial<Record<Support, Key>>;

function middleOf({ coordinates }: CellMap, cells: Uint32Array): number[] {
  return [0, 1].map(
    (axis) => Float32Array.from(cells, (cell) => coordinates[2 * cell + axis]).sort()[cells.length >> 1],
  );
}

interface Place {
  group: number;
  name: string;
  x: number;
  y: number;
}

/** Puts each name on whichever side of its dot covers least of the dots, the arrows and the names before it. */
function nameMarks(places: Place[], arrows: number[][][], pixels: number): Plot.Markish {
  const boxes = places.map(({ x, y }) => ({ x: x * pixels, y: y * pixels, across: 9, up: 9 }));
  const [left, right] = extent(boxes.map(({ x }) => x));
  for (const [from, to] of arrows) {
    for (const along of range(20)) {
      const [x, y] = [0, 1].map((axis) => pixels * (from[axis] + (along / 20) * (to[axis] - from[axis])));
      boxes.push({ x, y, across: 0, up: 0 });
    }
  }
  return places.map((place) => {
    const across = 3.6 * place.name.length + 2;
    const sides = [
      [0, 17],
      [0, -17],
      [across + 9, 0],
      [-across - 9, 0],
      [0, 31],
      [0, -31],
    ].map(([dx, dy]) => {
      const [x, y] = [place.x * pixels + dx, place.y * pixels + dy];
      const covered = boxes.reduce(
        (sum, box) =>
          sum + Math.max(0, across + box.across - Math.abs(x - box.x)) * Math.max(0, 7 + box.up - Math.abs(y - box.y)),
        20 * Math.max(0, left - 40 - (x - across), x + across - right - 40),
      );
      return { dx, dy, x, y, covered };
    });
    const [{ dx, dy, x, y }] = sides.sort((a, b) => a.covered - b.covered);
    boxes.push({ x, y, across, up: 7 });
    const halo = { fill: ink, stroke: paper, strokeWidth: 3, fontWeight: 600 };
    return Plot.text([place], { x: "x", y: "y", text: "name", dx, dy: -dy, ...halo });
  });
}

const mostNamedGroups = 24;

/** The groups by name, and the transitions between them. With `all`, also those that have no evidence. */
export function TransitionMap({ map, all }: { map: CellMap; all?: boolean }): JSX.Element {
  const { results } = useScene();
  const { cells, flows, otherFlows, clock } = results.findings;
  const { names } = results.groups;
  const verdicts = transitionVerdicts(results);
  const edges = directedFlows(results).map((edge) => {
    const found = verdicts.find(({ from, to }) => from === edge.from && to === edge.to);
    return { ...edge, verdict: (found?.verdict ?? (isClear(edge) ? "supported" : "no evidence")) as keyof typeof keys };
  });
  type Edge = (typeof edges)[0];
  const shown = edges.filter((edge) => all || isClear(edge));
  const marks = (pixels: number, isInView: (cell: number) => boolean): Plot.Markish => {
    // A group's name moves to those of its cells that are in view.
    const members = names.map((_, group) => positionsWhere(cells.group, (own) => own === group));
    const seen = members.map((own) => own.filter(isInView));
    const middles = seen.map((own, group) => middleOf(map, own.length > 0 ? own : members[group]));
    const places = names.flatMap((name, group) =>
      seen[group].length > 0 && names.length > 1 ? [{ group, name, x: middles[group][0], y: middles[group][1] }] : [],
    );
    const ends = {
      x1: ({ from }: Edge) => middles[from][0],
      y1: ({ from }: Edge) => middles[from][1],
      x2: ({ to }: Edge) => middles[to][0],
      y2: ({ to }: Edge) => middles[to][1],
      title: ({ name, net, verdict }: Edge) => `${name}: ${fixed(net)}, ${verdict}`,
    };
    return [
      Plot.link(
        shown.filter((edge) => !isClear(edge)),
        { ...ends, strokeDasharray: "4 4", strokeOpacity: 0.6 },
      ),
      Plot.arrow(shown.filter(isClear), {
        ...ends,
        inset: 9,
        headLength: 9,
        stroke: { value: ({ verdict }: Edge) => keys[verdict].colour, scale: null },
        strokeWidth: ({ net }: Edge) => 1 + 3 * net,
      }),
      Plot.dot(places, {
        x: "x",
        y: "y",
        r: 7,
        fill: { value: ({ group }) => groupColour(group), scale: null },
        stroke: ink,
        title: "name",
      }),
      places.length <= mostNamedGroups
        ? nameMarks(
            places,
            shown.filter(isClear).map(({ from, to }) => [middles[from], middles[to]]),
            pixels,
          )
        : [],
    ];
  };
  const table = () =>
    columnsOf(
      edges.map(({ from, to, verdict, net, null: bound, raw, p, adjustedP, cells: onIt }) => ({
        ...{ from: names[from], to: names[to], verdict, net_flow: net, null: bound, raw_flow: raw },
        ...{ p, adjusted_p: adjustedP, cells: onIt },
      })),
    );
  const overlay = {
    marks,
    keys: Object.entries(keys).flatMap(([verdict, key]) =>
      shown.some((edge) => edge.verdict === verdict) ? [key] : [],
    ),
    namesGroups: cells.perGroup.filter(Boolean).length <= mostNamedGroups,
    table: edges.length > 0 ? table : undefined,
    inputs: [flows, otherFlows, clock],
  };
  return (
    <MapFigure
      id={all ? "flows" : "transitions"}
      title={all ? "Net flow between groups" : "Supported transitions"}
      method={results.methods[0]}
      caption={
        shown.length > 0
          ? "Thicker arrows are more one-way. They are tested in gene space, not on this map."
          : flows && "No transition is supported, so no arrow is drawn."
      }
      cells={cells}
      map={map}
      overlay={overlay}
    />
  );
}
