import { isCalled } from "../../pipeline/calls.js";
import { priority } from "../../pipeline/step.js";
import { type Analysis, forAllGenes, single } from "../analysis.js";
import { trendsOf } from "./stage.js";
import { trendsSentence } from "./words.js";

export const trendsAnalysis: Analysis = {
  order: priority.pseudotime,
  onlyInFull: true,
  stages: ({ run, map }) => [
    run.options.only.includes("trends") &&
      single("Testing trends", 3 * run.options.seeds, "trends", (advance) => trendsOf(run, map, advance)),
  ],
  summary: (results, { trends }) => ({
    trends: trends && {
      sentence: trendsSentence(results, trends),
      oriented: trends.oriented,
      tested: trends.genes.length,
      called: trends.adjustedP.filter(isCalled).length,
      called_by_usual_test: trends.usualCalled,
    },
  }),
  geneColumns(results) {
    const { trends } = results.findings;
    if (!trends) return {};
    const columns = { trend_effect: trends.effect, trend_p: trends.p, trend_adjusted_p: trends.adjustedP };
    return forAllGenes(results, trends.genes, columns);
  },
  lines: (results, { trends }) => [trends && `Trends: ${trendsSentence(results, trends)}`],
  methods: ({ options, findings }) => [
    findings.trends &&
      "For trends, the cells were ordered by diffusion pseudotime in one half of the counts, and each gene was tested against a quartic in their rank in the other. " +
        `Its p-value was twice the median over ${2 * options.seeds} halves, adjusted by Benjamini and Hochberg’s rule.`,
  ],
  shownIn: {
    trends: ["fates"],
  },
  contents: ({ findings: { trends } }) => [
    trends &&
      `Each gene’s test of a trend, and for ${trends.curves.genes.length} genes the mean expression in steps of 25 cells or more`,
  ],
};
