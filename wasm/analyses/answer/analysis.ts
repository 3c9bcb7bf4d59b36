// The answer computes nothing: it reads the other analyses' tests.
import type { Results } from "../../pipeline/results.js";
import type { Analysis } from "../analysis.js";
import { groupVerdicts, overallVerdict, transitionVerdicts } from "./verdicts.js";
import { warningsOf } from "./warnings.js";
import { answerSentence, recommendation } from "./words.js";

export function answerOf(results: Results) {
  const { names } = results.groups;
  return {
    verdict: overallVerdict(results) ?? ("not tested" as const),
    sentence: answerSentence(results) ?? "The directed signal was not tested.",
    method: results.methods[0],
    groups: groupVerdicts(results).map(({ name, cells, verdict, reason }) => ({ group: name, cells, verdict, reason })),
    transitions: transitionVerdicts(results).map(({ from, to, verdict, reason }) => ({
      from: names[from],
      to: names[to],
      verdict,
      reason,
    })),
    warnings: warningsOf(results).map(({ kind, sentence, step }) => ({ kind, sentence, next_step: step })),
    recommendation: recommendation(results),
  };
}

export const answerAnalysis: Analysis = {
  order: 0,
  onlyInFull: true,
  stages: () => [],
  summary: (results) => ({ answer: results.fitsOnly ? undefined : answerOf(results) }),
  lines: () => [],
  methods: () => [],
};
