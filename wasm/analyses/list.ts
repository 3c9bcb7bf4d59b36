// The command, the library, the report and the Save menu all go through this list.
import type { Findings, Results } from "../pipeline/results.js";
import type { Analysis } from "./analysis.js";
import { answerAnalysis } from "./answer/analysis.js";
import { coherenceAnalysis } from "./coherence/analysis.js";
import { conditionsAnalysis } from "./conditions/analysis.js";
import { directionAnalysis } from "./direction/analysis.js";
import { drawnAnalysis } from "./drawn/analysis.js";
import { exclusionAnalysis } from "./exclusion/analysis.js";
import { fatesAnalysis } from "./fates/analysis.js";
import { forecastAnalysis } from "./forecast/analysis.js";
import { genesAnalysis } from "./genes/analysis.js";
import { pseudotimeAnalysis } from "./pseudotime/analysis.js";
import { selectionAnalysis } from "./selection/analysis.js";
import { signalAnalysis } from "./signal/analysis.js";
import { trendsAnalysis } from "./trends/analysis.js";

/** Their columns, lines and sentences come in this order. The gene table's intervals must follow the fit's slopes. */
export const analyses: Analysis[] = [
  answerAnalysis,
  drawnAnalysis,
  exclusionAnalysis,
  conditionsAnalysis,
  genesAnalysis,
  coherenceAnalysis,
  signalAnalysis,
  directionAnalysis,
  pseudotimeAnalysis,
  fatesAnalysis,
  trendsAnalysis,
  selectionAnalysis,
  forecastAnalysis,
];

/** Those that were run on these findings' cells. */
export function analysesOf(results: Results, findings: Findings): Analysis[] {
  return analyses.filter(({ onlyInFull }) => !onlyInFull || findings === results.findings);
}

export function noFindings(cells: Findings["cells"]): Findings {
  return Object.assign({ cells, fits: {}, losses: {}, outside: {} }, ...analyses.map(({ blank }) => blank?.()));
}

export * from "./answer/verdicts.js";
export * from "./answer/warnings.js";
export * from "./answer/words.js";
export * from "./coherence/results.js";
export * from "./coherence/words.js";
export * from "./conditions/results.js";
export * from "./conditions/words.js";
export * from "./direction/results.js";
export * from "./direction/words.js";
export * from "./exclusion/results.js";
export * from "./exclusion/words.js";
export * from "./fates/results.js";
export * from "./fates/words.js";
export * from "./forecast/results.js";
export * from "./forecast/words.js";
export * from "./genes/results.js";
export * from "./genes/words.js";
export * from "./pseudotime/results.js";
export * from "./pseudotime/words.js";
export * from "./selection/results.js";
export * from "./selection/words.js";
export * from "./signal/results.js";
export * from "./signal/words.js";
export * from "./trends/results.js";
export * from "./trends/words.js";
