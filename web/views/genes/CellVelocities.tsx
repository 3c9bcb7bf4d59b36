import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { type BootstrapStudy, type GeneStudy, intervalName, timeLabel } from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { accent, type Colouring, noValue } from "../../figures/palette.js";
import { significant } from "../../format.js";
import { useScene } from "../../state/context.js";
import { velocityAxis } from "./Approaches.js";

const signKeys = [
  { label: "Rising", colour: "#d55e00" },
  { label: "Interval includes zero", colour: noValue },
  { label: "Falling", colour: accent },
];

/** One gene's velocity in every cell, with its interval. */
export function CellVelocities({
  study,
  bootstrap,
  shown,
}: {
  study: GeneStudy;
  bootstrap: BootstrapStudy;
  shown: "map" | "intervals";
}): JSX.Element | undefined {
  const { results, pickCell } = useScene();
  const { cells, map, pseudotime } = results.findings;
  const { gene: name, cells: fit } = study;
  const { velocity } = fit;
  const { low, high, design } = bootstrap;
  const describe = (cell: number): string =>
    `Velocity ${significant(velocity[cell])} (${significant(low[cell])} to ${significant(high[cell])})`;
  const colouring: Colouring = {
    columns: { velocity, velocity_low: low, velocity_high: high },
    colour: (cell) => signKeys[1 - Number(low[cell] > 0) + Number(high[cell] < 0)].colour,
    describe,
    legend: { keys: signKeys },
  };
  const x = pseudotime?.rank ?? fit.ms;
  const draw = (width: number): Drawing => ({
    plot: {
      height: plotHeight(width, 0.78),
      x: {
        label: pseudotime
          ? timeLabel("Normalised pseudotime rank", pseudotime.oriented)
          : "Spliced (normalised counts)",
        domain: extent(x),
      },
      y: { label: velocityAxis, domain: extent(low, high), grid: true, nice: true },
      marks: [Plot.ruleY([0])],
    },
    points: {
      x,
      y: velocity,
      low,
      high,
      radius: 1.3,
      onCellClick: pickCell,
      cells: cells.index,
      colour: colouring.colour,
      describe: (cell) => [describe(cell)],
    },
    legend: colouring.legend,
  });
  return shown === "intervals" ? (
    <Figure
      id="cell-velocities"
      title={`Velocity of ${name} in each cell`}
      caption={`Each line is one cell’s ${intervalName(design)}. They are pointwise: each holds for its cell alone, with no correction for looking at many.`}
      inputs={[fit, bootstrap, x]}
      draw={draw}
      table={() => ({
        cell: cells.index.map((cell) => cell + 1),
        [pseudotime ? "rank" : "spliced"]: x,
        velocity,
        low,
        high,
      })}
    />
  ) : (
    map && (
      <MapFigure
        id="gene-map"
        title={`Where the sign of ${name} holds`}
        cells={cells}
        map={map}
        colouring={colouring}
        onCellClick={pickCell}
        caption="Pointwise: with thousands of cells, some intervals exclude zero by chance, and neighbours share their noise."
      />
    )
  );
}
