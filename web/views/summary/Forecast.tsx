import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import {
  columnsOf,
  type Forecast as Found,
  forecastAxes,
  fullDepthSentence,
  helpSentence,
  type Outlook,
} from "../../../wasm/api.js";
import { cosineDomain, extent } from "../../figures/domains.js";
import { type Drawing, type Key, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { measureKeys } from "../../figures/MedianDots.js";
import { byGroup, grey, groupColour, ink } from "../../figures/palette.js";
import { fixed } from "../../format.js";
import { useScene } from "../../state/context.js";
import { MethodChoice, Pending } from "../parts.js";

const panels = { depth: "Molecules", cells: "Cells" };
const shares: Record<number, string> = { 0.25: "¼", 0.5: "½", 1: "yours", 2: "×2" };
const twinKey: Key = { label: measureKeys.resting.label, colour: grey, shape: "line" };
const allCells = "All cells";
const fullDepth = "Two replicates at full depth";

export function ForecastFigure({
  forecast,
  measure,
}: {
  forecast: Found;
  measure: "coherence" | "signal";
}): JSX.Element {
  const { groups, findings } = useScene().results;
  const isSignal = measure === "signal";
  const curves = (
    outlook: Outlook,
    series: string,
    colour: string,
    kind: "restingCoherence" | typeof measure = measure,
  ) =>
    forecastAxes.flatMap((axis) =>
      outlook[axis].map((point) => ({ series, colour, of: panels[axis], share: point.share, ...point[kind] })),
    );
  const whole = curves(forecast, allCells, ink);
  const twin = isSignal ? [] : curves(forecast, twinKey.label, grey, "restingCoherence");
  const ofGroups =
    groups.names.length < 2
      ? []
      : forecast.groups.flatMap((own, group) => curves(own, groups.names[group], groupColour(group)));
  const star = isSignal
    ? []
    : [{ series: fullDepth, colour: ink, of: panels.depth, share: 1, ...forecast.fullDepthCoherence }];
  const rows = [...whole, ...twin, ...star, ...ofGroups];
  type Row = (typeof rows)[0];
  const placed = { fx: "of", x: "share", y: "value" };
  const lines = (some: Row[], strokeWidth: number): Plot.Markish =>
    [false, true].map((isAhead) =>
      Plot.line(
        some.filter(({ share }) => (isAhead ? share >= 1 : share <= 1)),
        { ...placed, z: "series", stroke: "colour", strokeWidth, strokeDasharray: isAhead ? "4 3" : undefined },
      ),
    );
  const draw = (width: number): Drawing => {
    const ends = [...rows.map(({ value }) => value), ...whole.flatMap(({ low, high }) => [low, high])];
    const { legend } = byGroup(groups.names, findings.cells.group);
    const keys: Key[] = [
      { label: allCells, colour: ink, shape: "line" },
      { label: "Its band", colour: `${grey}55`, shape: "box" },
      twinKey,
      ...(isSignal ? [] : [{ label: fullDepth, colour: ink }]),
    ];
    return {
      plot: {
        height: plotHeight(width),
        marginTop: 28,
        fx: { domain: Object.values(panels), label: null, padding: 0.08 },
        x: {
          type: "log",
          label: "Share of what you have",
          ticks: [0.25, 0.5, 1, 2],
          tickFormat: (share) => shares[share],
          inset: 14,
        },
        y: {
          label: isSignal ? "Directed signal (1 is none)" : "Median coherence",
          domain: isSignal ? extent(ends, [0, 2]) : cosineDomain(ends),
          grid: true,
        },
        color: { type: "identity" },
        marks: [
          Plot.frame({ strokeOpacity: 0.18 }),
          Plot.areaY(whole, { fx: "of", x: "share", y1: "low", y2: "high", fill: grey, fillOpacity: 0.33 }),
          Plot.ruleY(isSignal ? [1] : [], { stroke: grey, strokeWidth: 2.5 }),
          lines(ofGroups, 1),
          lines([...twin, ...whole], 2.5),
          Plot.dot(star, { ...placed, r: 4, fill: ink }),
          Plot.tip(
            rows,
            Plot.pointer({
              ...placed,
              title: ({ series, value, low, high }: Row) =>
                `${series}: ${fixed(value)} (${fixed(low)} to ${fixed(high)})`,
            }),
          ),
        ],
      },
      legend: { keys: [...keys, ...(ofGroups.length > 0 ? (legend.keys ?? []) : [])] },
    };
  };
  return (
    <Figure
      id={`forecast-${measure}`}
      title={`${isSignal ? "Directed signal" : "Coherence"} with less or more data`}
      caption="Solid lines are measured on thinned data, and dashed ones extrapolated."
      inputs={[forecast]}
      draw={draw}
      table={() =>
        columnsOf(
          rows.map(({ series, of, share, value, low, high }) => ({
            series,
            thinned: of.toLowerCase(),
            share,
            [measure]: value,
            low,
            high,
          })),
        )
      }
    />
  );
}

export function Forecast(): JSX.Element | null {
  const { results, data, options, store, method } = useScene();
  const forecast = results.findings.forecast?.[method];
  if (forecast) {
    return (
      <section>
        <h2>Would more sequencing help?</h2>
        <p>
          <strong>{helpSentence(results, method)}</strong> {fullDepthSentence(results, method)}
        </p>
        <MethodChoice />
        <div class="figures">
          <ForecastFigure forecast={forecast} measure="signal" />
          <ForecastFigure forecast={forecast} measure="coherence" />
        </div>
      </section>
    );
  }
  if (options.only.includes("forecast"))
    return results.complete && data ? <MethodChoice /> : <Pending what="The forecast" />;
  return data ? (
    <p class="offer">
      <button type="button" onClick={() => store.change({ only: [...options.only, "forecast"] })}>
        Would more sequencing or more cells help?
      </button>
    </p>
  ) : null;
}
