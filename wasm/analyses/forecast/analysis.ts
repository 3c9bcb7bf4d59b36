import { priority } from "../../pipeline/step.js";
import { byName, type Json, mapValues, snakeKeys } from "../../write/json.js";
import { type Analysis, indented } from "../analysis.js";
import { forecastAxes, type Outlook } from "./results.js";
import { forecastFits, forecastOf } from "./thinning.js";
import { fullDepthSentence, helpingMost, helpSentence } from "./words.js";

function outlookSummary({ fullDepthCoherence: { value, low, high }, ...curves }: Outlook): Json {
  return {
    full_depth_coherence: value,
    full_depth_coherence_low: low,
    full_depth_coherence_high: high,
    ...Object.fromEntries(forecastAxes.map((axis) => [axis, curves[axis].map(snakeKeys)])),
  };
}

export const forecastAnalysis: Analysis = {
  order: priority.otherGenes,
  onlyInFull: true,
  stages: ({ run }) =>
    (run.options.only.includes("forecast") ? run.options.methods : []).map((method) => ({
      name: "Thinning the molecules and the cells",
      cost: forecastFits * (1 + run.cost(method)),
      async work(advance) {
        const found = await forecastOf(run, method, advance);
        advance(0.04, (findings) => {
          findings.forecast = { ...findings.forecast, [method]: found };
        });
      },
    })),
  summary: (results, { forecast }) => ({
    forecast:
      forecast &&
      mapValues(forecast, (found, method) => ({
        helps_most: helpingMost(results, method),
        sentence: helpSentence(results, method),
        misses_genes: found.missesGenes,
        ...outlookSummary(found),
        groups: byName(results.groups.names.map((name, group) => [name, outlookSummary(found.groups[group])])),
      })),
  }),
  lines: (results) =>
    results.options.methods.flatMap((method) => [
      helpSentence(results, method),
      indented(fullDepthSentence(results, method)),
    ]),
  methods: ({ findings }) => [
    findings.forecast &&
      "For a forecast, the analysis was repeated three times each on a half and on a quarter of the molecules and of the cells, and extrapolated by one doubling.",
  ],
  shownIn: {
    forecast: ["summary"],
  },
};
