import { methodLabel } from "../../model/method-traits.js";
import { isCalled } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import type { Band } from "../../runtime/core.js";
import { type ForecastAxis, forecastAxes } from "./results.js";

function withBand({ value, low, high }: Band, digits: number): string {
  return `${value.toFixed(digits)} (${low.toFixed(digits)} to ${high.toFixed(digits)})`;
}

/** Whichever loses more signal when it is halved. Coherence cannot tell, since a method's bias gains it with depth too. */
export function helpingMost({ findings }: Results, method: string): ForecastAxis | "either" | "neither" | undefined {
  const [forecast, signal] = [findings.forecast?.[method], findings.signal[method]];
  if (!forecast || !signal) return undefined;
  const [depth, cells] = forecastAxes.map((axis) => forecast[axis][1].signal);
  if (!isCalled(signal.p) || !(depth.high < signal.ratio || cells.high < signal.ratio)) return "neither";
  if (depth.high < cells.low) return "depth";
  return cells.high < depth.low ? "cells" : "either";
}

export function helpSentence(results: Results, method: string): string | undefined {
  const [forecast, signal] = [results.findings.forecast?.[method], results.findings.signal[method]];
  const helping = helpingMost(results, method);
  if (!forecast || !signal || !helping) return undefined;
  const name = methodLabel(results.options, method);
  if (!isCalled(signal.p))
    return `Neither deeper sequencing nor more cells can be expected to help: the ${name} method finds no directed signal to build on.`;
  const [depth, cells] = forecastAxes.map((axis) => withBand(forecast[axis][3].signal, 1));
  const verdict = {
    depth: "Deeper sequencing would help more than more cells",
    cells: "More cells would help more than deeper sequencing",
    either: "More data would help, but neither depth nor cells clearly more than the other",
    neither: "Neither deeper sequencing nor more cells would clearly help",
  }[helping];
  return `${verdict}: the ${name} method’s signal of ${signal.ratio.toFixed(1)} would be about ${depth} with twice the molecules, and ${cells} with twice the cells.`;
}

export function fullDepthSentence({ findings }: Results, method: string): string | undefined {
  const forecast = findings.forecast?.[method];
  return (
    forecast &&
    `Two replicates at the full depth would have a coherence of about ${withBand(forecast.fullDepthCoherence, 2)}, where the halves have ${forecast.depth[2].coherence.value.toFixed(2)}.` +
      (forecast.missesGenes
        ? " It may be far higher, since the halves are too shallow for most of the genes behind the full fit."
        : "")
  );
}
