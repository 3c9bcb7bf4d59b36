// Agreement with the stored outputs of the original programs.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parseCsv } from "./files.js";
import { cosine, mean, median, spearman } from "./numbers.js";
import { shared } from "./shared.js";

const table = (method, name) => parseCsv(gunzipSync(readFileSync(shared(`data/reference/${method}/${name}.csv.gz`))));

/** Each used gene's velocities by its name, in the model's own units. */
async function ownVelocities(fit, geneNames) {
  const cells = fit.cells.length;
  const velocities = new Map();
  let at = 0;
  for await (const { velocity } of fit.blocks()) {
    for (let first = 0; first < velocity.length; first += cells, at++) {
      const unit = fit.slopes.parameters.velocity_unit?.[at] ?? 1;
      const values = velocity.subarray(first, first + cells).map((value) => value / unit);
      if (fit.slopes.used[at]) velocities.set(geneNames[fit.preprocessed.genes[at]], values);
    }
  }
  return velocities;
}

/** veloVI has no time for a cell, so the reference has the mean of its genes' times. */
async function comparedTime(fit) {
  const sums = new Float64Array(fit.cells.length);
  for await (const { time } of fit.blocks()) {
    if (!time) return fit.latentTime;
    for (const [at, value] of time.entries()) sums[at % sums.length] += value || 0;
  }
  return sums;
}

/** Cosines and Spearman correlations are means over the original's runs. */
export async function againstReference(data, method, options = {}) {
  const started = performance.now();
  const fit = await data.fit({ methods: [method], ...options });
  const seconds = (performance.now() - started) / 1000;
  const own = await ownVelocities(fit, data.annotations.genes);
  const cells = table(method, "cells");
  const time = await comparedTime(fit);
  const timeAgainst = (column) =>
    spearman(
      time,
      cells.map((cell) => cell[column]),
    );
  const runs = method === "unitvelo" ? [1] : [1, 2];
  const theirs = Object.keys(table(method, "velocity_run1")[0]).slice(1);
  const both = theirs.filter((gene) => own.has(gene));
  const medianCosine = (run) =>
    median(
      table(method, `velocity_run${run}`).map((row, at) =>
        cosine(
          both.map((gene) => row[gene]),
          both.map((gene) => own.get(gene)[10 * at]),
        ),
      ),
    );
  return {
    jaccard: both.length / (theirs.length + own.size - both.length),
    cosine: mean(runs.map(medianCosine)),
    spearman: mean(runs.map((run) => timeAgainst(`time_run${run}`))),
    ...(method === "unitvelo" && {
      spearmanOfStart: spearman(...["time_start", "time_fit_run1"].map((name) => cells.map((cell) => cell[name]))),
    }),
    finalLoss: fit.training.loss.at(-1),
    shareOfSchedule: fit.training.loss.length / 100,
    seconds,
  };
}
