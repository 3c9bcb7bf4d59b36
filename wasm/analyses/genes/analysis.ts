import { geneMethod, traits } from "../../model/method-traits.js";
import { geneNamed } from "../../model/names.js";
import { designOf } from "../../pipeline/bootstrap.js";
import { requireReportedGroup } from "../../pipeline/places.js";
import { priority } from "../../pipeline/step.js";
import { snakeKeys } from "../../write/json.js";
import { type Analysis, forAllGenes, single } from "../analysis.js";
import { intervalsStage } from "./intervals.js";
import { disputedGenes } from "./sign-check.js";
import { designInWords } from "./words.js";

export const genesAnalysis: Analysis = {
  order: priority.intervals,
  check(run) {
    if (run.scope.isReduced) return;
    designOf(run);
    requireReportedGroup(run);
    for (const name of run.options.pick ?? []) geneNamed(run.shared.annotations, name);
  },
  stages({ run }) {
    const { only, resamples, redoPreprocessing, pick = [] } = run.options;
    if (!only.includes("intervals")) return [];
    const name = "Bootstrapping genes";
    const perResample = (traits[geneMethod(run.options)].slow ? 0.2 * pick.length : 0.15) + Number(redoPreprocessing);
    return [
      { name, cost: resamples * perResample, work: (advance) => intervalsStage(run, advance) },
      single(name, 3, "disputedGenes", () => disputedGenes(run)),
    ];
  },
  summary: ({ options }, { intervals }) => ({
    intervals: intervals && {
      method: geneMethod(options),
      design: snakeKeys(intervals.design),
      relative_width_median: intervals.medianRelativeWidth,
      signed_cells_median: intervals.medianSigned,
    },
  }),
  geneColumns(results) {
    const { genes, intervals } = results.findings;
    return forAllGenes(results, genes?.fitted, {
      gamma_low: intervals?.gammaLow,
      gamma_high: intervals?.gammaHigh,
      failed_refits: intervals?.failed,
      group: intervals?.group,
      velocity: intervals?.velocity,
      velocity_low: intervals?.velocityLow,
      velocity_high: intervals?.velocityHigh,
      is_range: intervals?.isRange,
      sign_kept: intervals?.signKept,
      rising: intervals?.rising,
      falling: intervals?.falling,
    });
  },
  geneLevels: ({ groups }) => ({ group: groups.names }),
  lines: ({ options }, { intervals }) => [
    intervals &&
      traits[geneMethod(options)].slow &&
      !options.pick?.length &&
      `The ${geneMethod(options)} model is bootstrapped only for the genes that --pick names`,
  ],
  methods: ({ options, findings: { intervals } }) => [
    intervals &&
      `Intervals for the ${geneMethod(options)} model’s slopes and velocities are from ${designInWords(intervals.design)}.`,
  ],
  shownIn: {
    intervals: ["genes"],
    disputedGenes: ["genes"],
  },
};
