import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { type CellMap, columnsOf, directedFlows, isClear } from "../../../wasm/api.js";
import type { Key } from "../../figures/legend.js";
import { MapFigure, type Overlay } from "../../figures/MapFigure.js";
import { groupColour, ink } from "../../figures/palette.js";
import { fixed, smallNumber, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Table } from "../parts.js";

const keys: Key[] = [
  { label: "Called", colour: ink, shape: "line" },
  { label: "Not called", colour: ink, shape: "dashed" },
];

function middleOf({ coordinates }: CellMap, groupOf: Uint32Array, group: number): number[] {
  return [0, 1].map((axis) => {
    const values = coordinates.filter((_, at) => at % 2 === axis && groupOf[at >> 1] === group).sort();
    return values[values.length >> 1];
  });
}

export function FlowGraph({ map }: { map: CellMap }): JSX.Element {
  const { results } = useScene();
  const { cells, flows } = results.findings;
  const { names } = results.groups;
  const edges = directedFlows(results).sort(
    (a, b) => Number(isClear(b)) - Number(isClear(a)) || a.p - b.p || b.net - a.net,
  );
  type Edge = (typeof edges)[0];
  const marks = (): Plot.Markish => {
    const places = names.map((_, group) => middleOf(map, cells.group, group));
    const ends = {
      x1: ({ from }: Edge) => places[from][0],
      y1: ({ from }: Edge) => places[from][1],
      x2: ({ to }: Edge) => places[to][0],
      y2: ({ to }: Edge) => places[to][1],
      title: (edge: Edge) =>
        `${names[edge.from]} → ${names[edge.to]}: ${fixed(edge.net)}, ${isClear(edge) ? "called" : "not called"}`,
    };
    return [
      Plot.link(
        edges.filter((edge) => !isClear(edge)),
        { ...ends, strokeDasharray: "4 4", strokeOpacity: 0.6 },
      ),
      Plot.arrow(edges.filter(isClear), {
        ...ends,
        inset: 9,
        headLength: 6,
        strokeWidth: ({ net }: Edge) => 1 + 3 * net,
      }),
      Plot.dot(places, {
        r: 7,
        fill: { value: (_, group) => groupColour(group), scale: null },
        stroke: ink,
        title: (_, group) => names[group],
      }),
    ];
  };
  const table = () =>
    columnsOf(
      edges.map((edge) => ({
        from: names[edge.from],
        to: names[edge.to],
        net_flow: edge.net,
        null: edge.null,
        raw_flow: edge.raw,
        p: edge.p,
        adjusted_p: edge.adjustedP,
        cells: edge.cells,
      })),
    );
  const overlay: Overlay = { marks, keys, table, inputs: [flows] };
  return (
    <div class="figures">
      <MapFigure
        id="flows"
        title="Net flow between groups"
        caption={`Flow is measured in gene space; the map only places the groups. Thicker arrows are more one-way. ${results.withoutTwins ? "" : "Net flow is that of the excess over rest, and is never called against the method’s own flow."}`}
        cells={cells}
        map={map}
        overlay={overlay}
      />
      <div class="scrolling">
        <Table
          label="Flows"
          head={[
            "Boundary",
            "Net flow",
            ...(results.withoutTwins ? ["Null"] : ["Method’s own", "Adjusted p"]),
            "Cells",
          ]}
          rows={edges.map((edge) => [
            `${names[edge.from]} ${isClear(edge) ? "→" : "~"} ${names[edge.to]}`,
            fixed(edge.net),
            ...(results.withoutTwins ? [`±${fixed(edge.null)}`] : [fixed(edge.raw), smallNumber(edge.adjustedP)]),
            whole(edge.cells),
          ])}
        />
      </div>
    </div>
  );
}
