import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { columnsOf, featureNames, joined, type MethodScore, type MethodSelection } from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { groupAxis } from "../../figures/GroupBoxes.js";
import { accent, amber, grey } from "../../figures/palette.js";
import { fixed, percent } from "../../format.js";
import { useScene } from "../../state/context.js";

const keys = {
  informative: { label: "Informative genes", colour: amber },
  control: { label: "Controls", colour: grey },
};
const subsets = ["informative", "control"] as const;

export function ScoreFigures({ scored }: { scored: (MethodScore & { method: string })[] }): JSX.Element {
  const rows = {
    ...groupAxis(
      scored.map(({ method }) => method),
      [...scored.keys()],
    ),
    height: 56 + 52 * scored.length,
  };
  const means = scored.flatMap(({ method, means: own }, row) =>
    subsets.flatMap((genes) => Array.from(own[genes], (mean, seed) => ({ row, method, genes, seed: seed + 1, mean }))),
  );
  const bars = scored.map(({ method, score, noise, difference }, row) => ({ row, method, score, noise, difference }));
  const drawMeans = (): Drawing => ({
    plot: {
      ...rows,
      x: {
        label: "Mean coherence over cells (cosine)",
        domain: extent(
          means.map(({ mean }) => mean),
          [0],
        ),
        nice: true,
        grid: true,
        ticks: 6,
      },
      marks: [
        Plot.ruleY([...scored.keys()], { strokeOpacity: 0.15 }),
        subsets.map((subset, side) =>
          Plot.dot(
            means.filter(({ genes }) => genes === subset),
            { x: "mean", y: "row", dy: 14 * side - 7, r: 4.5, fill: keys[subset].colour, fillOpacity: 0.75 },
          ),
        ),
        Plot.tip(
          means,
          Plot.pointer({
            x: "mean",
            y: "row",
            title: ({ genes, seed, mean }: (typeof means)[0]) =>
              `${keys[genes].label}, split ${seed}: ${fixed(mean, 3)}`,
          }),
        ),
      ],
    },
    legend: { keys: Object.values(keys) },
  });
  const drawScores = (): Drawing => ({
    plot: {
      ...rows,
      x: {
        label: "Signal-to-random score (standard errors)",
        domain: extent(
          bars.flatMap(({ score, noise }) => [score - noise, score + noise]),
          [0, 1],
        ),
        nice: true,
        grid: true,
        ticks: 6,
      },
      marks: [
        Plot.barX(bars, {
          x: "score",
          y: "row",
          fill: accent,
          insetTop: 14,
          insetBottom: 14,
          title: ({ score, difference }) => `Score ${fixed(score, 1)}\nDifference ${fixed(difference, 3)}`,
          tip: true,
        }),
        Plot.ruleY(bars, {
          y: "row",
          x1: ({ score, noise }) => score - noise,
          x2: ({ score, noise }) => score + noise,
          strokeWidth: 1.5,
        }),
        Plot.ruleX([0]),
      ],
    },
  });
  const inputs = [JSON.stringify(means)];
  return (
    <div class="figures">
      <Figure
        id="scores"
        title="The score of each method"
        caption="Lines reach one standard error of the score itself, which is large with few splits."
        inputs={inputs}
        draw={drawScores}
        table={() => columnsOf(bars.map(({ row: _, ...bar }) => bar))}
      />
      <Figure
        id="score-means"
        title="The means behind it"
        caption="Each dot is one split, with the method run on those genes alone. A control dot is the mean of two sets."
        inputs={inputs}
        draw={drawMeans}
        table={() => columnsOf(means.map(({ row: _, ...mean }) => mean))}
      />
    </div>
  );
}

const featureLabels = {
  spliced: "Share of cells with spliced counts",
  unspliced: "Share of cells with unspliced counts",
  r2: "R² of the steady-state fit",
};

export function MatchingFigures({ selection }: { selection: MethodSelection }): JSX.Element {
  const { geneNames } = useScene().results;
  const { informative, matching } = selection;
  const [controls] = matching.controls;
  // Informative genes go last, to be drawn on top.
  const genes = joined(Uint32Array, [controls.genes, informative.genes]);
  const [x, ...others] = featureNames.map((name) => joined(Float32Array, [controls[name], matching.informative[name]]));
  const subsetOf = (point: number) => (point < controls.genes.length ? "control" : "informative");
  const captions = [
    `In the first split, ${percent(controls.exact / controls.genes.length)} of the controls come from their informative gene’s own bin, of 64; the rest from the nearest bins that had genes left.`,
    "Where the two clouds differ, the score partly measures that difference. R² is negative where the line fits worse than the mean.",
  ];
  return (
    <div class="figures">
      {(["unspliced", "r2"] as const).map((feature, at) => {
        const y = others[at];
        const draw = (width: number): Drawing => ({
          plot: {
            height: plotHeight(width, 0.6),
            x: { label: featureLabels.spliced, domain: [0, 1], tickFormat: "%", ticks: 5, inset: 4 },
            y: {
              label: featureLabels[feature],
              inset: 4,
              ticks: 5,
              ...(feature === "r2"
                ? { type: "symlog", domain: extent(y, [0, 1]) }
                : { domain: [0, 1], tickFormat: "%" }),
            },
            marks: [Plot.frame({ strokeOpacity: 0.18 })],
          },
          points: {
            x,
            y,
            genes,
            radius: 2.6,
            opacity: 0.7,
            colour: (point) => keys[subsetOf(point)].colour,
            describe: (point) => [keys[subsetOf(point)].label],
          },
          legend: { keys: Object.values(keys) },
        });
        return (
          <Figure
            key={feature}
            id={`matching-${feature}`}
            title={feature === "r2" ? "How the controls match in fit" : "How the controls match in detection"}
            caption={captions[at]}
            inputs={[matching]}
            draw={draw}
            table={() => ({
              gene: Array.from(genes, (gene) => geneNames[gene]),
              set: Array.from(genes, (_, point) => subsetOf(point)),
              spliced: x,
              [feature]: y,
            })}
          />
        );
      })}
    </div>
  );
}
