import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import {
  type CurvatureStudy,
  curvatureDoubts,
  type FitQuality,
  type GeneStudy,
  inWords,
  type Layer,
  layers,
} from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { groupColour, ink } from "../../figures/palette.js";
import { fixed, percent, significant, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Section } from "../parts.js";

function Residuals({ quality, layer }: { quality: FitQuality; layer: Layer }): JSX.Element {
  const { index, group } = useScene().results.findings.cells;
  const { time, trend } = quality;
  const residual = quality[`${layer}Residual`];
  const draw = (width: number): Drawing => ({
    plot: {
      height: plotHeight(width, 0.52),
      x: { label: "The gene’s fitted time (arbitrary units)", domain: extent(time) },
      y: { label: "Residual (normalised counts)", domain: extent(residual), nice: true, ticks: 5 },
      marks: [
        Plot.ruleY([0], { strokeOpacity: 0.45 }),
        Plot.line(
          trend.filter((bin) => !Number.isNaN(bin[layer])),
          { x: "time", y: layer, stroke: ink, strokeWidth: 2 },
        ),
      ],
    },
    points: {
      x: time,
      y: residual,
      cells: index,
      opacity: 0.5,
      colour: (cell) => groupColour(group[cell]),
      describe: (cell) => [`Time ${fixed(time[cell], 1)}`, `Residual ${significant(residual[cell])}`],
    },
    legend: { keys: [{ label: "Median (cells are in their groups’ colours)", colour: ink, shape: "line" }] },
  });
  return (
    <Figure
      id={`residuals-${layer}`}
      title={`Residuals along time, ${layer}`}
      inputs={[quality]}
      draw={draw}
      table={() => ({ cell: index.map((cell) => cell + 1), time, residual })}
    />
  );
}

function ofCounts({ flags, logLikelihood, covariance, gamma, intervals }: CurvatureStudy): string {
  const maximum =
    flags.includes("unconverged") || Number.isNaN(logLikelihood)
      ? "has no maximum that could be found"
      : `converged to a log likelihood of ${whole(logLikelihood)}, with a slope of ${significant(gamma)}`;
  if (!intervals)
    return `The raw-count likelihood ${maximum}. It gives no interval, because ${inWords(flags.map((flag) => curvatureDoubts[flag]))}.`;
  return (
    `The raw-count likelihood ${maximum} (95% interval ${significant(intervals.gamma.low)} to ` +
    `${significant(intervals.gamma.high)}). The covariance of α/β and γ/β is ` +
    `${significant(covariance[0][1])}.`
  );
}

export function QualitySection({ study: { quality, curvature } }: { study: GeneStudy }): JSX.Element {
  return (
    <Section title="How well do kinetics describe it?">
      {curvature && <p>{ofCounts(curvature)}</p>}
      {quality === null && <p>Too few cells hold both layers for the dynamical model.</p>}
      {quality && (
        <>
          <p>
            The dynamical model’s fit has a likelihood score of {fixed(quality.likelihood)}; latent time uses genes
            above 0.1. It follows a fixed schedule and is not run to convergence; its last stages lowered the loss by{" "}
            {percent(quality.lastGain, 1)}. A trend in the residuals means that the curve misses the cells, which no
            narrow interval repairs.
          </p>
          <div class="figures">
            {layers.map((layer) => (
              <Residuals key={layer} quality={quality} layer={layer} />
            ))}
          </div>
        </>
      )}
    </Section>
  );
}
