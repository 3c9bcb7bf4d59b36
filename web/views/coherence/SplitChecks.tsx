import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import {
  type Coherence,
  type Dispersion,
  joined,
  layers,
  type PerLayer,
  picked,
  range,
  type SplitCheck,
} from "../../../wasm/api.js";
import { cosineDomain, extent } from "../../figures/domains.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { GroupBoxes } from "../../figures/GroupBoxes.js";
import { Histogram } from "../../figures/Histogram.js";
import { MedianDots, type MedianRow } from "../../figures/MedianDots.js";
import { grey, layerColours } from "../../figures/palette.js";
import { fixed, significant } from "../../format.js";
import { useDiagnostics } from "../../state/asking.js";
import { useScene } from "../../state/context.js";
import { Pending } from "../parts.js";

const estimators: Record<Dispersion, string> = {
  "cell-aware":
    "The cell-aware dispersion measures noise around each cell’s own mean, so the halves share the " +
    "differences between cells, as real replicates would. Variation finer than a neighbourhood counts as " +
    "noise.",
  paper:
    "The paper’s dispersion fits one mean to all cells. Differences between cell types then count as " +
    "noise and are pulled apart, which can lower coherence a great deal.",
  poisson:
    "A Poisson split assumes no noise beyond counting. Any further noise is shared by the halves, which raises coherence.",
};

/** Larger sizes split like Poisson counts, and are drawn here. */
const sizeCeiling = 1000;

function logScale(domain: [number, number]): Plot.ScaleOptions {
  const powers = range(13).map((power) => 10 ** (power - 6));
  return {
    type: "log",
    domain,
    inset: 5,
    ticks: powers.filter((tick) => tick >= domain[0] && tick <= domain[1]),
    tickFormat: significant,
  };
}

function SizeScatter({
  split,
  against,
}: {
  split: PerLayer<SplitCheck>;
  against: "mean" | "zeroShare";
}): JSX.Element | null {
  const { findings, geneNames } = useScene().results;
  const { sizes, genes } = findings;
  if (!sizes || !genes) return null;
  const x = joined(
    Float32Array,
    layers.map((layer) => split[layer][against]),
  );
  const size = joined(
    Float32Array,
    layers.map((layer) => picked(sizes[layer], genes.fitted)),
  );
  const gene = joined(Uint32Array, [genes.fitted, genes.fitted]);
  const layerOf = (point: number) => layers[point < genes.fitted.length ? 0 : 1];
  const label = against === "mean" ? "Mean count per cell" : "Share of cells with no count";
  const draw = (width: number): Drawing => ({
    plot: {
      height: plotHeight(width, 0.7),
      x:
        against === "mean"
          ? { label, ...logScale(extent(x.filter(Boolean))) }
          : { label, domain: [0, 1], ticks: 5, tickFormat: "%" },
      y: { label: "Size (smaller is noisier)", ...logScale([Math.min(1, extent(size)[0]), sizeCeiling]) },
      marks: [Plot.frame({ strokeOpacity: 0.18 })],
    },
    points: {
      x,
      y: size.map((value) => Math.min(value, sizeCeiling)),
      genes: gene,
      radius: 1.6,
      opacity: 0.5,
      colour: (point) => layerColours[layerOf(point)],
      describe: (point) => [
        `${label}: ${significant(x[point])}`,
        `Size, ${layerOf(point)}: ${significant(size[point])}`,
      ],
    },
    legend: { keys: layers.map((layer) => ({ label: layer, colour: layerColours[layer] })) },
  });
  return (
    <Figure
      id={against === "mean" ? "size-by-mean" : "size-by-sparsity"}
      title={against === "mean" ? "Size against mean" : "Size against sparsity"}
      caption="Fitted genes. Those along the top are split as Poisson counts, or nearly so."
      inputs={[split, sizes]}
      draw={draw}
      table={() => ({
        gene: Array.from(gene, (at) => geneNames[at]),
        layer: Array.from(gene, (_, point) => layerOf(point)),
        [against === "mean" ? "mean" : "zero_share"]: x,
        size,
      })}
    />
  );
}

function Comparison({ coherence }: { coherence: Coherence }): JSX.Element | null {
  const { results, method, options, data, store } = useScene();
  const { otherDispersion } = results.findings;
  const other = otherDispersion?.coherence[method];
  const { dispersion } = results.options;
  if (!options.compareDispersion) {
    return data ? (
      <p>
        <button type="button" onClick={() => store.change({ compareDispersion: true })}>
          Compare with {dispersion === "paper" ? "the cell-aware" : "the paper’s"} dispersion
        </button>
      </p>
    ) : null;
  }
  if (!otherDispersion || !other) return <Pending what="The comparison of dispersions" />;
  const row = (label: string, { replicate, shuffled, shuffledWithinGroups }: Coherence): MedianRow => ({
    label,
    medians: {
      replicate: replicate.median,
      shuffled: shuffled.median,
      shuffledWithinGroups: shuffledWithinGroups.median,
    },
  });
  const series = [
    { label: dispersion, values: coherence.replicate },
    { label: otherDispersion.dispersion, values: other.replicate, colour: grey },
  ];
  return (
    <div class="figures">
      <MedianDots
        id="dispersions"
        title="Coherence under each dispersion"
        rows={[row(dispersion, coherence), row(otherDispersion.dispersion, other)]}
        caption={estimators[otherDispersion.dispersion]}
      />
      <GroupBoxes
        id="dispersions-by-group"
        title="The same, by group"
        axis="Replicate coherence (cosine)"
        series={series}
        domain={cosineDomain}
      />
    </div>
  );
}

export function SplitChecks({ coherence }: { coherence: Coherence }): JSX.Element {
  const { options } = useScene().results;
  const { split } = useDiagnostics();
  const isRaw = options.dispersion === "paper";
  return (
    <>
      <p>
        The halves are independent only if each gene’s negative binomial size is right. {estimators[options.dispersion]}
      </p>
      <Comparison coherence={coherence} />
      {split ? (
        <div class="figures three">
          <SizeScatter split={split} against="mean" />
          <SizeScatter split={split} against="zeroShare" />
          <Histogram
            id="half-correlation"
            title="Correlation between the halves"
            axis={isRaw ? "Correlation of counts, per gene" : "Correlation of residuals, per gene"}
            unit="genes"
            rule={0}
            series={layers.map((layer) => ({
              label: layer,
              values: [split[layer].correlation],
              colour: layerColours[layer],
              shape: "line",
            }))}
            caption={`Medians ${fixed(split.spliced.medianCorrelation, 3)} and ${fixed(split.unspliced.medianCorrelation, 3)}. ${
              isRaw
                ? "This size makes the raw halves uncorrelated almost by construction, so values near zero do not show that it is right."
                : "Residuals are taken about half the local mean, and centre near zero if the halves are independent given the cell."
            }`}
          />
        </div>
      ) : (
        <Pending what="Checks of the split" />
      )}
    </>
  );
}
