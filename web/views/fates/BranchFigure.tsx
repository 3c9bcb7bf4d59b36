import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { branchPoints, columnsOf, type Fates, nodeNames, percent, refitKinds } from "../../../wasm/api.js";
import type { Drawing } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { accent, amber, grey, ink } from "../../figures/palette.js";
import { useLinked, useScene } from "../../state/context.js";
import { Choice } from "../parts.js";

const refitColours = { halves: accent, subsamples: amber };

/** The node that the reader asks about, and the menu that chooses it. */
export function useBranchPoint(fates: Fates): [number, JSX.Element] {
  const { results } = useScene();
  const nodes = branchPoints(results, fates);
  const names = nodes.map((node) => nodeNames(results)[node]);
  const [name, setName] = useLinked("branch", names[0], names);
  const choice = <Choice key="branch" label="Cells of" value={name} choices={names} onChange={setName} />;
  return [nodes[names.indexOf(name)], choice];
}

export function BranchFigure({ fates }: { fates: Fates }): JSX.Element | null {
  const { results } = useScene();
  const [node, choice] = useBranchPoint(fates);
  if (node === undefined) return null;
  const names = nodeNames(results);
  const rows = fates.fates.map(({ node: end, byNode: { chance, graph, halves, subsamples }, committed }) => ({
    fate: names[end],
    chance: chance[node],
    halves_low: halves.low[node],
    halves_high: halves.high[node],
    subsamples_low: subsamples.low[node],
    subsamples_high: subsamples.high[node],
    graph_alone: graph[node],
    committed_cells: committed[node],
  }));
  type Row = (typeof rows)[0];
  const draw = (): Drawing => ({
    plot: {
      height: 80 + 44 * rows.length,
      marginTop: 28,
      marginLeft: Math.min(160, 24 + 7 * Math.max(...rows.map(({ fate }) => fate.length))),
      marginRight: 84,
      x: { domain: [0, 1], label: "Share of walks", tickFormat: (share) => percent(share), ticks: 4, grid: true },
      y: { domain: rows.map(({ fate }) => fate), label: null, tickSize: 0, tickPadding: 10 },
      marks: [
        refitKinds.map((kind, at) =>
          Plot.ruleY(rows, {
            y: "fate",
            x1: `${kind}_low`,
            x2: `${kind}_high`,
            dy: at ? 8 : -8,
            stroke: refitColours[kind],
            strokeWidth: 4,
            strokeLinecap: "round",
          }),
        ),
        Plot.dot(rows, { y: "fate", x: "graph_alone", r: 4.5, fill: grey }),
        Plot.dot(rows, {
          y: "fate",
          x: "chance",
          r: 4.5,
          fill: ink,
          title: ({ chance }: Row) => percent(chance),
          tip: true,
        }),
        Plot.text(rows, { y: "fate", text: "committed_cells", frameAnchor: "right", textAnchor: "end", dx: 70 }),
        Plot.text(["Committed"], { frameAnchor: "top-right", textAnchor: "end", dx: 70, dy: -16 }),
      ],
    },
    legend: {
      keys: [
        { label: "With velocity", colour: ink },
        { label: "Neighbour graph alone", colour: grey },
        ...refitKinds.map((kind) => ({
          label: `Range over ${kind}`,
          colour: refitColours[kind],
          shape: "line" as const,
        })),
      ],
    },
  });
  return (
    <Figure
      id="branch"
      title={`Where the cells of ${names[node]} go`}
      method={results.methods[0]}
      controls={choice}
      caption="Means over the group’s cells. A half has a weaker velocity, so its range can miss the full fit. On the right are the cells that keep to a fate in every refit."
      inputs={[fates, node]}
      draw={draw}
      table={() => columnsOf(rows)}
    />
  );
}
