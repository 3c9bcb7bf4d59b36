import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { columnsOf, curvatureDoubts, type GeneStudy, intervalName, inWords } from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import type { Drawing } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { accent, amber, grey, paper, truthColour } from "../../figures/palette.js";
import { significant } from "../../format.js";

export const velocityAxis = "Velocity (normalised counts per splicing time)";

interface Row {
  approach: string;
  estimate: number;
  low: number;
  high: number;
  colour: string;
  /** In place of an interval. */
  note?: string;
}

function rowsOf({ velocity, bootstrap, curvature, sensitivity }: GeneStudy): Row[] {
  const row = (
    approach: string,
    colour: string,
    found: { estimate?: number; low: number; high: number } | undefined,
    note = "computing…",
  ): Row => ({
    approach,
    colour,
    estimate: found?.estimate ?? (found ? velocity : Number.NaN),
    low: found?.low ?? Number.NaN,
    high: found?.high ?? Number.NaN,
    note: found ? (Number.isNaN(found.low) ? "no refit gave a value" : undefined) : note,
  });
  const doubt = curvature && `none: ${inWords(curvature.flags.map((flag) => curvatureDoubts[flag]))}`;
  const hasGroups = sensitivity?.subsets.some(({ kind }) => kind === "without group") ?? true;
  return [
    row(`Bootstrap, ${bootstrap ? intervalName(bootstrap.velocity) : "95% interval"}`, accent, bootstrap?.velocity),
    row("Curvature, 95% with the state held fixed", amber, curvature?.intervals?.fixedState, doubt),
    row("Curvature, 95% with the state’s uncertainty", amber, curvature?.intervals?.withState, doubt),
    ...(hasGroups ? [row("Sensitivity, range without each group", grey, sensitivity?.ranges["without group"])] : []),
    row("Sensitivity, range over exploratory subsets", grey, sensitivity?.ranges.exploratory),
  ];
}

export function Approaches({ study, truth }: { study: GeneStudy; truth?: number }): JSX.Element {
  const rows = rowsOf(study);
  const found = rows.filter(({ note }) => !note);
  const describe = ({ estimate, low, high }: Row): string =>
    `${significant(estimate)} (${significant(low)} to ${significant(high)})`;
  const draw = (): Drawing => ({
    plot: {
      height: 56 + 58 * rows.length,
      marginLeft: 16,
      x: {
        label: velocityAxis,
        domain: extent([0, study.velocity, truth ?? 0, ...found.flatMap(({ low, high }) => [low, high])]),
        nice: true,
        inset: 8,
        ticks: 6,
      },
      y: { type: "band", domain: rows.map(({ approach }) => approach), axis: null },
      color: { type: "identity" },
      marks: [
        Plot.ruleX([0], { strokeOpacity: 0.45 }),
        Plot.ruleX(truth === undefined ? [] : [truth], { stroke: truthColour, strokeWidth: 2 }),
        Plot.text(rows, {
          y: "approach",
          text: "approach",
          frameAnchor: "left",
          dy: -12,
          stroke: paper,
          fill: "currentColor",
        }),
        Plot.text(
          rows.filter(({ note }) => note),
          {
            y: "approach",
            text: "note",
            frameAnchor: "left",
            dy: 8,
            fontStyle: "italic",
            stroke: paper,
            fill: "currentColor",
            fillOpacity: 0.7,
          },
        ),
        Plot.ruleY(found, { y: "approach", x1: "low", x2: "high", stroke: "colour", strokeWidth: 5, dy: 8 }),
        Plot.dot(found, {
          y: "approach",
          x: "estimate",
          r: 4,
          fill: "currentColor",
          dy: 8,
          title: describe,
          tip: true,
        }),
      ],
    },
    legend:
      truth === undefined ? undefined : { keys: [{ label: "True velocity", colour: truthColour, shape: "line" }] },
  });
  return (
    <Figure
      id="approaches"
      title={`Velocity of ${study.gene} in ${study.place.name}`}
      method={study.method}
      caption={
        "Dots are estimates. Blue resamples the cells, and amber comes from a likelihood of the raw counts, " +
        "with an estimate of its own. Grey shows dependence on which cells are fitted, and is no confidence interval."
      }
      inputs={[study]}
      draw={draw}
      table={() =>
        columnsOf(rows.map(({ approach, estimate, low, high, note }) => ({ approach, estimate, low, high, note })))
      }
    />
  );
}
