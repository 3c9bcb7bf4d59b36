import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import {
  type BootstrapStudy,
  designInWords,
  type GeneStudy,
  isShifted,
  shiftedIntervalSentence,
} from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { Histogram } from "../../figures/Histogram.js";
import { accent, ink } from "../../figures/palette.js";
import { percent, significant, whole } from "../../format.js";
import { velocityAxis } from "./Approaches.js";

export function BootstrapFigures({ study, bootstrap }: { study: GeneStudy; bootstrap: BootstrapStudy }): JSX.Element {
  const { design, draws, velocity } = bootstrap;
  const drawRates = (width: number): Drawing => ({
    plot: {
      height: plotHeight(width, 0.52),
      x: {
        label: "Degradation over splicing rate, γ/β",
        domain: extent(draws.gamma, [study.gamma]),
        inset: 8,
        ticks: 6,
      },
      y: { label: "Transcription over splicing, α/β", domain: extent(draws.alpha, [study.alpha]), inset: 8, ticks: 5 },
      marks: [
        Plot.frame({ strokeOpacity: 0.18 }),
        Plot.dot([[study.gamma, study.alpha]], { symbol: "plus", r: 8, stroke: ink, strokeWidth: 2 }),
      ],
    },
    points: {
      x: draws.gamma,
      y: draws.alpha,
      radius: 2.5,
      opacity: 0.55,
      colour: () => accent,
      describe: (at) => [
        `Resample ${at + 1}`,
        `γ/β ${significant(draws.gamma[at])}, α/β ${significant(draws.alpha[at])}`,
      ],
    },
    legend: {
      keys: [
        { label: "Resample", colour: accent },
        { label: "All cells", colour: ink, shape: "line" },
      ],
    },
  });
  return (
    <div class="figures">
      <Histogram
        id="bootstrap-velocity"
        title="Bootstrap distribution"
        axis={velocityAxis}
        unit="resamples"
        bins={24}
        rule={study.velocity}
        series={[{ label: "Resamples", values: [draws.velocity], colour: accent, shape: "box" }]}
        caption={
          `From ${designInWords(design)}. ${percent(velocity.signKept)} keep the sign of the estimate (the ` +
          `line), and ${whole(velocity.failed)} failed or gave no velocity there.${isShifted(velocity) ? ` ${shiftedIntervalSentence}` : ""}`
        }
      />
      <Figure
        id="bootstrap-rates"
        title="The rates in each resample"
        caption="A snapshot has no clock, so only ratios of rates can be known. α/β is the unspliced level at steady state, in normalised counts."
        inputs={[draws]}
        draw={drawRates}
        table={() => ({ alpha_over_beta: draws.alpha, gamma_over_beta: draws.gamma, velocity: draws.velocity })}
      />
    </div>
  );
}
