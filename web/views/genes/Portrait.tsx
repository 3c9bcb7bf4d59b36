import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import {
  type Columns,
  columnsOf,
  counted,
  type GeneStudy,
  intervalName,
  type Outline,
  type Portraits,
  traits,
} from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { type Drawing, type Key, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { byGroup, grey, groupColour, ink, truthColour } from "../../figures/palette.js";
import { significant } from "../../format.js";
import { type Scene, useScene } from "../../state/context.js";
import type { GeneRow } from "./rows.js";

/** What is drawn over the cells. */
interface Fitted {
  gamma: number;
  trueGamma?: number;
  band?: { low: number; high: number; isRange: boolean };
  curve?: Outline;
  resampledCurves?: Outline[];
  /** Where the velocity is taken, as spliced and unspliced. */
  place?: number[];
}

function curveMark(curves: Outline[], style: Plot.LineOptions): Plot.Markish {
  const points = curves.flatMap(({ spliced, unspliced }, z) =>
    Array.from(spliced, (x, at) => ({ x, y: unspliced[at], z })),
  );
  return Plot.line(points, { x: "x", y: "y", z: "z", stroke: ink, clip: true, ...style });
}

/** The axes and the fit, for a portrait that reaches this far. */
function frame(
  { results }: Scene,
  { gamma, trueGamma, band, curve, resampledCurves = [], place }: Fitted,
  width: number,
  [right, top]: number[],
  cells: Plot.Markish = [],
): Drawing {
  const ends = [0, right];
  const x = (spliced: number): number => spliced;
  const { legend } = byGroup(results.groups.names, results.findings.cells.group);
  const keys: (Key | undefined)[] = [
    { label: "Steady state", colour: ink, shape: "dashed" },
    band && { label: `Its ${intervalName(band)}, slope only`, colour: `${grey}66`, shape: "box" },
    trueGamma === undefined ? undefined : { label: "True steady state", colour: truthColour, shape: "line" },
    curve && {
      label:
        resampledCurves.length > 0 ? `Fitted curve, over those of ${resampledCurves.length} resamples` : "Fitted curve",
      colour: ink,
      shape: "line",
    },
  ];
  return {
    plot: {
      height: plotHeight(width, 0.9),
      x: { label: "Spliced (normalised counts)", domain: [0, right || 1], ticks: 6 },
      y: { label: "Unspliced (normalised counts)", domain: [0, top || 1], ticks: 6 },
      color: { type: "identity" },
      opacity: { type: "identity" },
      marks: [
        cells,
        band &&
          Plot.areaY(ends, {
            x,
            y1: (at: number) => at * band.low,
            y2: (at: number) => at * band.high,
            fill: grey,
            fillOpacity: 0.4,
            clip: true,
          }),
        curveMark(resampledCurves, { strokeOpacity: 0.1, strokeWidth: 1 }),
        curveMark(curve ? [curve] : [], { strokeWidth: 2 }),
        Plot.line(ends, { x, y: (at: number) => at * gamma, stroke: ink, strokeDasharray: "5 3", clip: true }),
        Plot.line(trueGamma === undefined ? [] : ends, {
          x,
          y: (at: number) => at * (trueGamma ?? 0),
          stroke: truthColour,
          strokeWidth: 2,
          clip: true,
        }),
        Plot.dot(place ? [place] : [], { symbol: "star", r: 7, fill: "white", stroke: "black" }),
        Plot.ruleX([0], { strokeOpacity: 0.4 }),
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
      ],
    },
    legend: { keys: [...keys.filter((key) => key !== undefined), ...(legend.keys ?? [])] },
  };
}

function slopeColumns({ gamma, band }: Fitted, rows: number): Columns {
  const values = { slope: gamma, ...(band && { slope_low: band.low, slope_high: band.high }) };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, new Array(rows).fill(value)]));
}

const reading = "Values are smoothed. Cells above the dashed line are being induced, and cells below it repressed.";

export function Portrait({ study, trueGamma }: { study: GeneStudy; trueGamma?: number }): JSX.Element {
  const scene = useScene();
  const { index, group } = scene.results.findings.cells;
  const { gamma, bootstrap, quality, place } = study;
  const { ms, mu } = study.cells;
  const fitted = {
    gamma,
    trueGamma,
    band: bootstrap?.gamma,
    curve: traits[study.method].hasTime ? quality?.curve : undefined,
    resampledCurves: bootstrap?.curves,
    place: [place.spliced, place.unspliced],
  };
  const draw = (width: number): Drawing => ({
    ...frame(
      scene,
      fitted,
      width,
      [ms, mu].map((values) => 1.03 * extent(values)[1]),
    ),
    points: {
      x: ms,
      y: mu,
      cells: index,
      onCellClick: scene.data && scene.pickCell,
      colour: (cell) => groupColour(group[cell]),
      describe: (cell) => [`Spliced ${significant(ms[cell])}`, `Unspliced ${significant(mu[cell])}`],
    },
  });
  return (
    <Figure
      id="portrait"
      title={`Phase portrait of ${study.gene}`}
      method={study.method}
      caption={
        <>
          {reading} {bootstrap && "The band leaves out each cell’s own noise. "}The star marks {place.name}.{" "}
          {scene.data && <span class="hint">Click a cell to move it there.</span>}
        </>
      }
      inputs={[study.cells, bootstrap, fitted.curve, place]}
      draw={draw}
      table={() => ({
        cell: index.map((cell) => cell + 1),
        group: Array.from(group, (code) => scene.results.groups.names[code]),
        spliced: ms,
        unspliced: mu,
        ...slopeColumns(fitted, ms.length),
      })}
    />
  );
}

export function BinnedPortraitFigure({ row, portrait }: { row: GeneRow; portrait: Portraits[number] }): JSX.Element {
  const scene = useScene();
  const { names } = scene.results.groups;
  const bins = Array.from(portrait.cells, (cells, bin) => ({
    spliced: (portrait.column[bin] + 0.5) * portrait.splicedStep,
    unspliced: (portrait.row[bin] + 0.5) * portrait.unsplicedStep,
    cells,
    group: portrait.group[bin],
  }));
  type Bin = (typeof bins)[0];
  const band = Number.isNaN(row.value("gamma_low"))
    ? undefined
    : { low: row.value("gamma_low"), high: row.value("gamma_high"), isRange: row.value("is_range") === 1 };
  const fitted = { gamma: row.value("gamma"), band, curve: portrait.curve };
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
    return frame(scene, fitted, width, reach, dots);
  };
  return (
    <Figure
      id="portrait"
      title={`Phase portrait of ${row.name}`}
      caption={`${reading} Cells are binned; a dot grows with its cells, and has the colour of their commonest group.`}
      inputs={[portrait]}
      draw={draw}
      table={() => ({
        ...columnsOf(bins.map((bin) => ({ ...bin, group: names[bin.group] }))),
        ...slopeColumns(fitted, bins.length),
      })}
    />
  );
}
