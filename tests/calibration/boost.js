// Whether coherence tells a right fit from a reversed one, where transcription is boosted late.
import { median } from "../support/numbers.js";
import { withTruth } from "../support/truth.js";

const { data, score } = await withTruth({ scenario: "boost", cells: 1000, genes: 200 });
const methods = ["steady-state", "stochastic", "dynamical", "unitvelo", "sctour", "velovi", "velovi-raw"];
const options = { root: "Progenitor", map: "pca" };
const { findings } = await data.analyze({ ...options, methods, only: ["coherence"], seeds: 2 });
console.log("| Method | Cosine with the truth | In the last fifth of the cells | Replicate | Shuffled | Local |");
console.log("|---|---|---|---|---|---|");
for (const method of methods) {
  const { cosine, cosines, trueTime } = await score(method, options);
  const late = trueTime.toSorted((a, b) => a - b)[Math.floor(0.8 * trueTime.length)];
  const { replicate, shuffled } = findings.coherence[method];
  const row = [
    cosine,
    median(cosines.filter((_, cell) => trueTime[cell] >= late)),
    replicate.median,
    shuffled.median,
    findings.fits[method].local.median,
  ];
  console.log(`| ${[method, ...row.map((value) => value.toFixed(2))].join(" | ")} |`);
}
data.close();
