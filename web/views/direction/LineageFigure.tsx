import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import {
  boundaryNames,
  columnsOf,
  directionOf,
  fitLabel,
  isClear,
  perturbationTitles,
  type TestedLineage,
} from "../../../wasm/api.js";
import type { Drawing } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { accent, grey, groupColour } from "../../figures/palette.js";
import { fixed } from "../../format.js";
import { useScene } from "../../state/context.js";

const colours = { forward: accent, backward: groupColour(4), "within the null": grey, "no boundary": grey };
/** Below this width the boundaries stand above one another, and not side by side. */
const leastPanel = 150;
const rowHeight = 30;

export function LineageFigure({ lineage, samples }: { lineage: TestedLineage; samples: string[] }): JSX.Element {
  const { results } = useScene();
  const names = boundaryNames(results, lineage);
  const columns = [
    { title: "Full fit", fits: [{ label: "Full fit", flows: lineage.full }] },
    ...lineage.columns.map(({ perturbation, fits }) => ({ title: perturbationTitles[perturbation], fits })),
  ];
  const dots = names.flatMap((boundary, at) =>
    columns.flatMap(({ title, fits }) =>
      fits.map((fit) => ({ boundary, perturbation: title, fit: fitLabel(fit, samples), ...fit.flows[at] })),
    ),
  );
  type Dot = (typeof dots)[0];
  const full = dots.filter(({ perturbation }) => perturbation === "Full fit");
  const draw = (width: number): Drawing => {
    const isWide = width - 150 >= leastPanel * names.length;
    const panel = isWide ? { fx: "boundary" } : { fy: "boundary" };
    const gap = 44;
    const placed = { ...panel, x: "net", y: "perturbation" };
    return {
      plot: {
        height: 44 + (gap + rowHeight * columns.length) * (isWide ? 1 : names.length),
        marginLeft: 146,
        marginTop: gap,
        x: {
          label: "Net flow along the lineage",
          domain: [-1, 1],
          ticks: [-1, 0, 1],
          tickFormat: (tick) => fixed(tick, 0),
          inset: 8,
        },
        y: { type: "band", domain: columns.map(({ title }) => title), label: null, tickSize: 0, padding: 0 },
        [isWide ? "fx" : "fy"]: {
          domain: names,
          axis: null,
          padding: isWide ? 0.08 : gap / (gap + rowHeight * columns.length),
        },
        color: { type: "identity" },
        marks: [
          Plot.frame({ strokeOpacity: 0.18 }),
          Plot.barX(full, {
            ...panel,
            y: "perturbation",
            x1: (dot: Dot) => -dot.null,
            x2: "null",
            fill: grey,
            fillOpacity: 0.25,
            insetTop: 6,
            insetBottom: 6,
          }),
          Plot.ruleX([0], { strokeOpacity: 0.4 }),
          Plot.text(full, {
            ...panel,
            text: ({ boundary }: Dot) => boundary.replace(" → ", "\n→ "),
            frameAnchor: "top",
            lineAnchor: "bottom",
            dy: -6,
            fontWeight: 600,
          }),
          Plot.text(
            full.filter(({ net }) => Number.isNaN(net)),
            { ...panel, text: () => "Not neighbours", frameAnchor: "middle" },
          ),
          Plot.dot(
            dots.filter((dot) => !isClear(dot)),
            { ...placed, r: 4, stroke: grey },
          ),
          Plot.dot(dots.filter(isClear), {
            ...placed,
            r: 4.5,
            fill: (dot: Dot) => colours[directionOf(dot)],
            fillOpacity: 0.6,
          }),
          Plot.tip(
            dots,
            Plot.pointer({
              ...placed,
              title: (dot: Dot) => `${dot.fit}\n${fixed(dot.net)} (null ±${fixed(dot.null)})`,
              lineWidth: 40,
            }),
          ),
        ],
      },
      legend: {
        keys: [
          { label: "Forward", colour: colours.forward },
          { label: "Backward", colour: colours.backward },
          { label: "Not called", colour: grey, shape: "outline" },
          { label: "The full fit’s null", colour: `${grey}55`, shape: "box" },
        ],
      },
    };
  };
  return (
    <Figure
      id="lineage"
      title="Each boundary’s flow in every refit"
      caption="Each dot is one fit, judged against its own null. The perturbations ask different questions, so they are never pooled."
      inputs={[lineage, String(samples)]}
      draw={draw}
      method={results.methods[0]}
      table={() =>
        columnsOf(
          dots.map(({ net, raw, adjustedP, ...dot }) => ({
            ...dot,
            net_flow: net,
            raw_flow: raw,
            adjusted_p: adjustedP,
          })),
        )
      }
    />
  );
}
