import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import type { GeneFit } from "../../../wasm/analysis/gene.js";
import type { BinnedPortrait } from "../../../wasm/core/resampling.js";
import { columnsOf, type Drawing, Figure, plotHeight } from "../../figures/Figure.js";
import type { Key } from "../../figures/legend.js";
import { byGroup, extent, grey, groupColour, ink } from "../../figures/palette.js";
import { counted, significant } from "../../format.js";
import { type Scene, useScene } from "../../state/context.js";
import { type GeneRow, intervalName } from "./rows.js";

/** The axes, the fitted line and its band, for a portrait that reaches this far. */
function frame(
  { results }: Scene,
  { gamma, gammaLow, gammaHigh }: GeneRow,
  width: number,
  [right, top]: number[],
  cells: Plot.Markish = [],
): Drawing {
  const ends = [0, right];
  const x = (spliced: number): number => spliced;
  const { legend } = byGroup(results.groups.names, results.findings.cells.group);
  const band: Key[] = Number.isNaN(gammaLow)
    ? []
    : [{ label: `${intervalName(results.options.resamples)}, slope only`, colour: `${grey}66`, shape: "box" }];
  return {
    plot: {
      height: plotHeight(width, 0.74),
      x: { label: "Spliced (smoothed, normalised counts)", domain: [0, right || 1] },
      y: { label: "Unspliced (smoothed, normalised counts)", domain: [0, top || 1] },
      color: { type: "identity" },
      opacity: { type: "identity" },
      marks: [
        cells,
        Plot.areaY(ends, {
          x,
          y1: (at: number) => at * gammaLow,
          y2: (at: number) => at * gammaHigh,
          fill: grey,
          fillOpacity: 0.4,
          clip: true,
        }),
        Plot.line(ends, { x, y: (at: number) => at * gamma, stroke: ink, clip: true }),
        Plot.ruleX([0], { strokeOpacity: 0.4 }),
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
      ],
    },
    legend: {
      keys: [
        { label: "Fitted steady state", colour: ink, shape: "line" },
        ...band,
        ...("keys" in legend ? legend.keys : []),
      ],
    },
  };
}

const reading = "Cells above the line are being induced, and cells below it repressed.";

export function Portrait({ row, fit }: { row: GeneRow; fit: GeneFit }): JSX.Element {
  const scene = useScene();
  const { index, group } = scene.results.findings.cells;
  const { ms, mu } = fit;
  const draw = (width: number): Drawing => ({
    ...frame(
      scene,
      row,
      width,
      [ms, mu].map((values) => 1.03 * extent(values)[1]),
    ),
    points: {
      x: ms,
      y: mu,
      cells: index,
      colour: (cell) => groupColour(group[cell]),
      describe: (cell) => [`Spliced ${significant(ms[cell])}`, `Unspliced ${significant(mu[cell])}`],
    },
  });
  return (
    <Figure
      id="portrait"
      title={`Phase portrait of ${row.name}`}
      caption={`${reading} The band leaves out each cell’s own noise, so lying outside it does not settle a cell’s sign.`}
      inputs={[fit, row.gamma, String(row.gammaLow)]}
      draw={draw}
      table={() => ({ cell: index.map((cell) => cell + 1), spliced: ms, unspliced: mu })}
    />
  );
}

export function BinnedPortraitFigure({ row, portrait }: { row: GeneRow; portrait: BinnedPortrait }): JSX.Element {
  const scene = useScene();
  const { names } = scene.results.groups;
  const bins = Array.from(portrait.cells, (cells, bin) => ({
    spliced: (portrait.column[bin] + 0.5) * portrait.splicedStep,
    unspliced: (portrait.row[bin] + 0.5) * portrait.unsplicedStep,
    cells,
    group: portrait.group[bin],
  }));
  type Bin = (typeof bins)[0];
  const draw = (width: number): Drawing => {
    const dots = Plot.dot(bins, {
      x: "spliced",
      y: "unspliced",
      r: { value: ({ cells }: Bin) => (width / 280) * Math.min(3.4, 1 + 0.55 * Math.log(cells)), scale: null },
      fill: ({ group }: Bin) => groupColour(group),
      opacity: ({ group }: Bin) => ((scene.picked?.group ?? group) === group ? 0.9 : 0.1),
      title: ({ cells, group }: Bin) => `${counted(cells, "cell")}, most from ${names[group]}`,
      tip: true,
    });
    const reach = [
      (extent(portrait.column)[1] + 1) * portrait.splicedStep,
      (extent(portrait.row)[1] + 1) * portrait.unsplicedStep,
    ];
    return frame(scene, row, width, reach, dots);
  };
  return (
    <Figure
      id="portrait"
      title={`Phase portrait of ${row.name}`}
      caption={`${reading} Cells are binned; a dot grows with its cells, and has the colour of their commonest group.`}
      inputs={[portrait]}
      draw={draw}
      table={() => columnsOf(bins.map((bin) => ({ ...bin, group: names[bin.group] })))}
    />
  );
}
