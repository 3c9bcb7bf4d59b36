// The answer computes nothing: it reads the other analyses' tests.
import type { Analysis } from "../analysis.js";
import { groupVerdicts, overallVerdict, transitionVerdicts } from "./verdicts.js";
import { warningsOf } from "./warnings.js";
import { answerSentence, recommendation } from "./words.js";

export const answerAnalysis: Analysis = {
  order: 0,
  onlyInFull: true,
  stages: () => [],
  summary: (results) => ({
    answer: results.fitsOnly
      ? undefined
      : {
          verdict: overallVerdict(results) ?? "not tested",
          sentence: answerSentence(results) ?? "The directed signal was not tested.",
          method: results.methods[0],
          groups: groupVerdicts(results).map(({ name, cells, verdict, reason }) => ({
            group: name,
            cells,
            verdict,
            reason,
          })),
          transitions: transitionVerdicts(results).map(({ from, to, verdict, reason }) => ({
            from: results.groups.names[from],
            to: results.groups.names[to],
            verdict,
            reason,
          })),
          warnings: warningsOf(results).map(({ kind, sentence, step }) => ({ kind, sentence, next_step: step })),
          recommendation: recommendation(results),
        },
  }),
  lines: () => [],
  methods: () => [],
};
