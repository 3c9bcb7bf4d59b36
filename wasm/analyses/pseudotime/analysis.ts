import { traits } from "../../model/method-traits.js";
import type { Options } from "../../model/options.js";
import { requireDonors } from "../../pipeline/draws.js";
import { namedEndRegion } from "../../pipeline/named-roots.js";
import type { Findings } from "../../pipeline/results.js";
import { priority } from "../../pipeline/step.js";
import { mapValues, unlessEmpty } from "../../write/json.js";
import { type Advance, type Analysis, indented, ofMethod } from "../analysis.js";
import { comparisonCost, comparisonStage } from "./comparisons.js";
import { refitCost } from "./fits.js";
import { isTimeOriented } from "./orientation.js";
import { pseudotimeStage } from "./stage.js";
import { edgesCsv, pseudotimeColumns, pseudotimeSummary, refitsCsv } from "./tables.js";
import {
  computedClustersSentence,
  pseudotimeLines,
  pseudotimeSentence,
  unorientedSentence,
  unorientedTimeSentence,
} from "./words.js";

const isAsked = ({ only }: Options): boolean => only.includes("pseudotime");

export const pseudotimeAnalysis: Analysis = {
  order: priority.pseudotime,
  blank: () => ({ orientedTimes: {} }),
  check(run) {
    namedEndRegion(run);
    requireDonors(run);
  },
  stages({ run, map }) {
    const { methods, refits, compare } = run.options;
    const into = (findings: Findings) => findings.orientedTimes;
    const ofOwnTimes = methods
      .filter((name) => traits[name].hasTime)
      .map((name) => ofMethod("Testing the root", 1, into, name, () => isTimeOriented(run, name, map)));
    if (!isAsked(run.options)) return ofOwnTimes;
    return [
      ...ofOwnTimes,
      {
        name: "Refitting pseudotime",
        cost: refits * refitCost(run),
        work: (advance) => pseudotimeStage(run, map, advance),
      },
      ...compare.map((name) => ({
        name: `Comparing ${name}`,
        cost: comparisonCost(run, name),
        work: (advance: Advance) => comparisonStage(run, name, map, advance),
      })),
    ];
  },
  summary: (results, findings) => ({
    pseudotime: findings.pseudotime
      ? pseudotimeSummary(results, findings, findings.pseudotime)
      : findings.pseudotimeFailure && { oriented: false, failure: findings.pseudotimeFailure },
    latent_time_oriented: unlessEmpty(mapValues(findings.orientedTimes, Boolean)),
  }),
  cellColumns: pseudotimeColumns,
  files: [
    {
      name: "pseudotime-refits.csv",
      label: "Pseudotime refits",
      head: /^refit,drawn_cells,shared_cells,/,
      isPlanned: isAsked,
      writer({ findings }, { cells }) {
        const { pseudotime } = findings;
        return pseudotime && (() => refitsCsv(findings, pseudotime, cells?.cells));
      },
    },
    {
      name: "pseudotime-edges.csv",
      label: "Pseudotime edges",
      head: /^tree,from,to,in_full_fit,/,
      isPlanned: isAsked,
      writer({ findings }, { cells }, cellEdges) {
        const { pseudotime } = findings;
        return pseudotime && (async () => edgesCsv(findings, pseudotime, await cellEdges?.(), cells?.cells));
      },
    },
  ],
  lines: (results, findings) => [
    findings.pseudotimeFailure,
    ...(findings.pseudotime
      ? [
          ...pseudotimeLines(results, findings.pseudotime),
          indented(computedClustersSentence(results, findings.pseudotime)),
        ]
      : []),
    ...results.methods.map((method) => unorientedTimeSentence(findings, method)),
  ],
  methods(results) {
    const { findings } = results;
    return [
      ...(findings.pseudotime
        ? [
            pseudotimeSentence(results),
            computedClustersSentence(results, findings.pseudotime),
            unorientedSentence(findings.pseudotime),
          ]
        : []),
      findings.pseudotimeFailure,
      ...results.methods.map((method) => unorientedTimeSentence(findings, method)),
    ];
  },
  shownIn: {
    pseudotime: ["pseudotime"],
    pseudotimeFailure: ["pseudotime"],
    comparisons: ["pseudotime"],
  },
};
