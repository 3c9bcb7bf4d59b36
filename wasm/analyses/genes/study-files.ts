// What `velosplit gene` prints and writes.
import { csv } from "../../write/csv.js";
import { jsonText, snakeKeys } from "../../write/json.js";
import type { GeneStudy } from "./study-results.js";
import { signsDisagree } from "./words.js";

/** Everything but the per-cell values and the drawings. */
export function studyJson(study: GeneStudy, cellNames: string[]): string {
  const { gene, method, used, alpha, gamma, place, velocity, sentence, quality, curvature, bootstrap, sensitivity } =
    study;
  return jsonText(
    snakeKeys({
      gene,
      method,
      velocityGene: used,
      unit: "normalised counts per splicing time",
      alpha,
      gamma,
      place,
      velocity,
      bootstrap: bootstrap && { design: bootstrap.design, gamma: bootstrap.gamma, velocity: bootstrap.velocity },
      curvature: curvature && { ...curvature, covariance: curvature.covariance.map((row) => [...row]) },
      rest: study.rest,
      signsDisagree: signsDisagree(study),
      sensitivity: sensitivity && {
        ...sensitivity,
        influential: sensitivity.influential.map((cell) => cellNames[cell]),
      },
      fitQuality: quality && {
        rates: quality.rates,
        likelihood: quality.likelihood,
        lastGain: quality.lastGain,
        residualTrend: quality.trend,
      },
      sentence,
    }),
  );
}

function studyCellsCsv({ cells, bootstrap, quality }: GeneStudy, cellNames: string[]): string {
  return csv({
    cell: Array.from(cells.index, (cell) => cellNames[cell]),
    unspliced: cells.mu,
    spliced: cells.ms,
    velocity: cells.velocity,
    ...(bootstrap && { velocity_low: bootstrap.low, velocity_high: bootstrap.high }),
    ...(quality && {
      time: quality.time,
      residual_unspliced: quality.unsplicedResidual,
      residual_spliced: quality.splicedResidual,
    }),
  });
}

export function studyFiles(study: GeneStudy, cellNames: string[]): Record<string, string | undefined> {
  return {
    "gene.json": studyJson(study, cellNames),
    "gene-cells.csv": studyCellsCsv(study, cellNames),
    "gene-resamples.csv": study.bootstrap && csv(study.bootstrap.draws),
  };
}
