import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import {
  columnsOf,
  layers,
  leadingGenes,
  mappedGenes,
  type Results,
  type TrendCurves,
  type Trends,
  timeLabel,
} from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { byValue, groupColour, ink } from "../../figures/palette.js";
import { useAsked } from "../../state/asking.js";
import { useLinked, useScene } from "../../state/context.js";
import { Choice, Pending } from "../parts.js";

const errorsInBand = 1.96;

export function geneLabel({ geneNames, geneSymbols = geneNames }: Results, gene: number): string {
  return geneSymbols[gene];
}

function lineageName({ groups }: Results, { clusters = groups.names }: Trends, node?: number): string {
  return node === undefined ? "All cells" : `To ${clusters[node]}`;
}

function useCurves({ curves }: Trends, gene: number): TrendCurves | undefined {
  const { options, complete } = useScene().results;
  const isHeld = curves.genes.includes(gene);
  const asked = useAsked(!isHeld && complete && JSON.stringify([gene, options]), ({ engine }, signal) =>
    engine.call("trendCurves", [options, gene], { signal }),
  );
  return isHeld ? curves : asked;
}

export function GeneTrend({ trends, gene }: { trends: Trends; gene: number }): JSX.Element {
  const { results, data } = useScene();
  const curves = useCurves(trends, gene);
  const name = geneLabel(results, gene);
  if (!curves)
    return data ? <Pending what="The trend" /> : <p class="pending">This report holds no trend for {name}.</p>;
  const keys = curves.lineages.map(({ node }) => ({
    label: lineageName(results, trends, node),
    colour: node === undefined ? ink : groupColour(node),
    shape: "line" as const,
  }));
  const rows = curves.lineages.flatMap((lineage, at) =>
    layers.flatMap((layer) => {
      const [means, errors] = [lineage[layer].mean, lineage[layer].error].map((all) => all[curves.genes.indexOf(gene)]);
      return Array.from(means, (mean, step) => ({
        lineage: keys[at].label,
        layer,
        rank: (step + 0.5) / means.length,
        mean,
        low: Math.max(0, mean - errorsInBand * errors[step]),
        high: mean + errorsInBand * errors[step],
      }));
    }),
  );
  type Row = (typeof rows)[0];
  // Unspliced counts are far fewer, so each layer is drawn against its own peak.
  const peaks = Object.fromEntries(
    layers.map((layer) => [layer, extent(rows.flatMap((row) => (row.layer === layer ? [row.mean] : [])))[1]]),
  );
  const scaled = (field: "mean" | "low" | "high") => (row: Row) => row[field] / (peaks[row.layer] || 1);
  const panel = ({ layer }: Pick<Row, "layer">): string => `${layer}, peak ${Number(peaks[layer].toPrecision(2))}`;
  const colour = ({ lineage }: Row) => keys.find(({ label }) => label === lineage)?.colour;
  const placed = { fx: panel, x: "rank", z: "lineage" };
  const draw = (width: number): Drawing => ({
    plot: {
      height: plotHeight(width),
      marginTop: 28,
      fx: { domain: layers.map((layer) => panel({ layer })), label: null, padding: 0.12 },
      x: { domain: [0, 1], label: timeLabel("Rank along the lineage", trends.oriented), ticks: [0, 0.5, 1] },
      y: { label: "Share of the peak", zero: true, grid: true },
      color: { type: "identity" },
      marks: [
        Plot.frame({ strokeOpacity: 0.18 }),
        Plot.areaY(rows, { ...placed, y1: scaled("low"), y2: scaled("high"), fill: colour, fillOpacity: 0.2 }),
        Plot.line(rows, { ...placed, y: scaled("mean"), stroke: colour, strokeWidth: 2 }),
      ],
    },
    legend: { keys },
  });
  return (
    <Figure
      basis="from the counts"
      id="trend"
      title={`${name} along ${keys.length > 1 ? "each lineage" : "the order"}`}
      caption="Each half of the counts is laid along the other half’s order. Bands are 95% intervals of each step’s mean, and peaks are molecules in a cell of typical depth."
      inputs={[curves, gene]}
      draw={draw}
      table={() => columnsOf(rows)}
    />
  );
}

export function TrendMap({ trends }: { trends: Trends }): JSX.Element | null {
  const { results, pickGene } = useScene();
  const { genes, lineages } = trends.curves;
  const names = lineages.map(({ node }) => lineageName(results, trends, node));
  const [name, setName] = useLinked("trend.lineage", names[0], names);
  const { mean } = lineages[names.indexOf(name)].spliced;
  const curves = leadingGenes(trends)
    .slice(0, mappedGenes)
    .map((at) => {
      const row = genes.indexOf(trends.genes[at]);
      const peak = extent(...lineages.map(({ spliced }) => spliced.mean[row]))[1];
      return { gene: genes[row], means: mean[row], peak, place: mean[row].indexOf(extent(mean[row])[1]) };
    })
    .sort((a, b) => a.place - b.place);
  const squares = curves.flatMap(({ gene, means, peak }) =>
    Array.from(means, (own, step) => ({
      gene,
      from: step / means.length,
      to: (step + 1) / means.length,
      mean: own,
      share: own / peak,
    })),
  );
  if (squares.length === 0) return null;
  const draw = (): Drawing => {
    const shares = squares.map(({ share }) => share);
    const { colour, legend } = byValue("Share of the gene’s peak in any lineage", shares, [0, 1], "darker");
    const title = ({ gene }: (typeof squares)[0]): string => geneLabel(results, gene);
    return {
      plot: {
        height: 60 + 13 * curves.length,
        marginLeft: 104,
        x: { domain: [0, 1], label: timeLabel("Rank along the lineage", trends.oriented) },
        y: {
          type: "band",
          domain: curves.map(({ gene }) => gene),
          tickFormat: (gene) => geneLabel(results, gene),
          label: null,
          tickSize: 0,
          padding: 0,
        },
        color: { type: "identity" },
        marks: [
          Plot.barX(squares, {
            x1: "from",
            x2: "to",
            y: "gene",
            fill: (_, at) => colour(at),
            title,
            tip: true,
            shapeRendering: "crispEdges",
          }),
        ],
      },
      legend,
      onClick: ({ gene }: (typeof squares)[0]) => pickGene(gene),
    };
  };
  return (
    <Figure
      basis="from the counts"
      id="trend-map"
      title={`The leading genes in the order of their peaks${names.length > 1 ? `: ${name.replace("To", "to")}` : ""}`}
      controls={names.length > 1 && <Choice label="Lineage" value={name} choices={names} onChange={setName} />}
      caption="Spliced expression of the called genes that the order explains best."
      inputs={[trends, name]}
      draw={draw}
      table={() => columnsOf(squares.map((square) => ({ ...square, gene: results.geneNames[square.gene] })))}
    />
  );
}
