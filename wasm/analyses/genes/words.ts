import { counted, inWords, percent, pText } from "../../model/words.js";
import type { Design } from "../../pipeline/bootstrap.js";
import type { Results } from "../../pipeline/results.js";
import type { Spread } from "../../runtime/core.js";
import type { BootstrapStudy, CurvatureStudy, GeneStudy, Sensitivity } from "./study-results.js";

export const curvatureDoubts: Record<CurvatureStudy["flags"][number], string> = {
  unconverged: "the fit did not converge",
  boundary: "a rate is at the boundary of its range",
  flat: "the likelihood is nearly flat in the slope",
  correlated: "the rates are too highly correlated",
};

function number(value: number): string {
  return String(Number(value.toPrecision(3))).replace("-", "−");
}

function span({ low, high }: { low: number; high: number }): string {
  return `${number(low)} to ${number(high)}`;
}

export function intervalName({ isRange }: { isRange: boolean }): string {
  return isRange ? "range" : "95% interval";
}

export function designInWords({ unit, column, units, resamples, redone }: Design): string {
  const drawn = {
    cells: "cells",
    strata: `cells within each value of “${column}”`,
    donors: `the ${units} whole units of “${column}”`,
  }[unit];
  return `${resamples} resamples of ${drawn}, ${redone ? "each preprocessed afresh" : "smoothed again on a fixed neighbour graph"}`;
}

export const shiftedIntervalSentence =
  "Resamples are a little biased, so the interval is moved to centre on the estimate, while the share that keeps the sign counts them unmoved.";

/** Whether the interval and the share of kept signs seem to contradict each other. */
export function isShifted({ low, high, signKept }: Pick<Spread, "low" | "high" | "signKept">): boolean {
  return low * high > 0 ? signKept < 0.97 : signKept > 0.98;
}

function ofBootstrap({ design, velocity }: BootstrapStudy): string {
  const usable = design.resamples - velocity.failed;
  const failures = velocity.failed > 0 ? ` The other ${velocity.failed} failed, or gave no velocity there.` : "";
  if (Number.isNaN(velocity.low))
    return `Of ${designInWords(design)}, ${usable} gave a velocity there, too few for an interval.`;
  const lacking = design.unit === "donors" ? "donors there, or usable resamples," : "usable resamples";
  const result = velocity.isRange
    ? `it ranged from ${span(velocity)} (there are too few ${lacking} for a 95% interval)`
    : `its 95% bootstrap interval was ${span(velocity)}`;
  return (
    `Over ${velocity.failed > 0 ? `${usable} of ` : ""}${designInWords(design)}, ${result}; ` +
    `${percent(velocity.signKept)} of them kept its sign.${isShifted(velocity) ? ` ${shiftedIntervalSentence}` : ""}${failures}`
  );
}

function ofCurvature({ intervals, flags }: CurvatureStudy): string {
  if (!intervals)
    return `The curvature of a raw-count likelihood gave no interval, because ${flags.map((flag) => curvatureDoubts[flag]).join(" and ")}.`;
  const { fixedState, withState } = intervals;
  return (
    `A raw-count likelihood gave ${number(fixedState.estimate)}, with a delta-method 95% interval of ` +
    `${span(fixedState)} at a fixed state and ${span(withState)} with the state’s uncertainty.`
  );
}

/** Whether the likelihood's estimate has the opposite sign to the model's, around which the bootstrap is drawn. */
export function signsDisagree({ velocity, curvature }: GeneStudy): boolean {
  return velocity * (curvature?.intervals?.fixedState.estimate ?? 0) < 0;
}

/** Whether the gene can be told from rest. */
export function restSentence({ method, rest }: GeneStudy): string {
  if (rest === undefined) return "";
  if (rest === null)
    return "It was not tested against twins of the data with no velocity, so this may be the model’s bias alone.";
  const model = rest.method === method ? "" : ` under the ${rest.method} model`;
  const evidence = `${number(rest.excess)} in ${rest.group}${model} (95% interval ${span(rest)}; adjusted ${pText(rest.adjustedP)})`;
  return rest.beyondRest
    ? `The gene moves more than in twins of the data with no velocity, with an excess of ${evidence}.`
    : `The gene cannot be told from rest, so this may be the model’s bias alone: its excess over twins of the data with no velocity was ${evidence}.`;
}

function ofSensitivity({ ranges, subsets }: Sensitivity): string {
  const tried = subsets.filter(({ kind }) => kind === "exploratory").length;
  const names = {
    "without group": "without each group in turn",
    "only group": "on each group alone",
    exploratory: `on ${tried} exploratory subsets`,
  };
  const parts = Object.entries(ranges).flatMap(([kind, found]) => {
    const failures = found.failed > 0 ? ` (${found.failed} failed)` : "";
    const name = names[kind as keyof typeof names];
    if (Number.isNaN(found.low)) return found.failed > 0 ? [`no value ${name}`] : [];
    return [`${span(found)} ${name}${failures}`];
  });
  return `Refits gave ${inWords(parts)}; these are not confidence intervals.`;
}

export function sentenceFor(study: GeneStudy): string {
  const { gene, method, used, place, velocity, bootstrap, curvature, sensitivity } = study;
  const chosen = place.chosenForSpeed ? ", chosen as the group where it is largest" : "";
  const where =
    place.kind === "cell" ? `in cell ${place.name}` : `in ${place.name} (${counted(place.cells, "cell")}${chosen})`;
  const donors =
    bootstrap?.design.unit === "donors"
      ? curvature?.intervals && !bootstrap.velocity.isRange
        ? " Only the bootstrap allows for variation between donors."
        : ""
      : " Cells were treated as independent, so variation between donors is not included.";
  return [
    `The velocity of ${gene} ${where} was ${number(velocity)} normalised counts per splicing time (u − γs at the smoothed state, ${method} model).`,
    used ? "" : "The model fits this gene poorly, and it is not among the velocity genes.",
    restSentence(study),
    bootstrap ? ofBootstrap(bootstrap) : "",
    curvature ? ofCurvature(curvature) : "",
    signsDisagree(study)
      ? `The ${bootstrap ? "bootstrap" : "model"} and the likelihood’s curvature disagree in sign, so the direction of this gene is not established.`
      : "",
    sensitivity ? ofSensitivity(sensitivity) : "",
    `This is a model-based instantaneous rate, conditional on the model.${donors}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export const signsDisagreeFlag = "curvature disagrees in sign";

/** Reasons to doubt one gene's row of `geneColumns`. */
export function geneFlags({ findings }: Results, columns: Record<string, Float32Array>, gene: number): string[] {
  const doubts = {
    [signsDisagreeFlag]: findings.disputedGenes?.includes(gene),
    "poor fit": columns.velocity_gene[gene] === 0 || columns.fit_likelihood?.[gene] < 0.1,
    "wide slope": columns.gamma_high[gene] > 2 * columns.gamma_low[gene],
    "sign unsettled": columns.velocity_low[gene] <= 0 && columns.velocity_high[gene] >= 0,
    "range only": columns.is_range[gene] === 1,
    "failed refits": columns.failed_refits[gene] > 0,
  };
  return Object.entries(doubts).flatMap(([flag, applies]) => (applies ? [flag] : []));
}
