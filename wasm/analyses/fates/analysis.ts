import { methodLabel } from "../../model/method-traits.js";
import { needsFates } from "../../model/needs.js";
import { percent } from "../../model/words.js";
import type { Findings, Results } from "../../pipeline/results.js";
import { priority } from "../../pipeline/step.js";
import { requireTerminals } from "../../pipeline/terminals.js";
import { type Analysis, indented, single } from "../analysis.js";
import { driversOf } from "./drivers.js";
import type { Fates } from "./results.js";
import { fatesOf, refitCounts } from "./stage.js";
import { driversCsv, fateColumns, fatesSummary } from "./tables.js";
import {
  addedSentence,
  branchPoints,
  correlateSentence,
  driversSentence,
  fateWarnings,
  splitParagraph,
  splitSentence,
  terminalsSentence,
  terminalVerdicts,
} from "./words.js";

function paragraphs(results: Results, fates: Fates): string {
  const own = branchPoints(results, fates).map((node) => splitParagraph(results, fates, node));
  return (
    own.join("\n\n") ||
    ["We asked whether any group splits.", terminalsSentence(results, fates), ...fateWarnings(results, fates)].join(" ")
  );
}

function details(results: Results, { drivers }: Findings, fates: Fates) {
  return [
    ...terminalVerdicts(results).map(({ name, verdict, reason }) => `${name}: ${verdict} (${reason})`),
    addedSentence(fates),
    ...branchPoints(results, fates)
      .slice(0, 1)
      .map((node) => splitSentence(results, fates, node)),
    ...fateWarnings(results, fates),
    ...(drivers ?? []).map((_, fate) => driversSentence(results, fate)),
    drivers && correlateSentence,
  ];
}

export const fatesAnalysis: Analysis = {
  order: priority.pseudotime,
  onlyInFull: true,
  check: requireTerminals,
  stages({ run }) {
    if (!needsFates(run.options)) return [];
    const { halves, subsamples } = refitCounts(run.options);
    const cost = (halves + subsamples) * (1.5 + run.cost(run.options.methods[0]));
    return [
      single("Following the walks to their fates", cost, "fates", (advance) => fatesOf(run, advance)),
      single("Testing drivers", halves / 2, "drivers", (advance) => driversOf(run, advance)),
    ];
  },
  summary: (results, { fates }) => ({ fates: fates && fatesSummary(results, fates) }),
  cellColumns: (findings, results) => findings.fates && fateColumns(results),
  files: [
    {
      name: "drivers.csv",
      label: "Drivers",
      head: /^fate,gene,effect,p,adjusted_p,/,
      isPlanned: needsFates,
      writer: (results) => results.findings.fates && (() => driversCsv(results)),
    },
    {
      name: "fates.txt",
      label: "Paragraphs on the fates",
      head: /^We asked whether .+ splits[,.] /,
      isPlanned: needsFates,
      writer(results) {
        const { fates } = results.findings;
        return fates && (() => `${paragraphs(results, fates)}\n`);
      },
    },
  ],
  lines: (results, findings) =>
    findings.fates
      ? [
          `Fates: ${terminalsSentence(results, findings.fates)}`,
          ...details(results, findings, findings.fates).map(indented),
        ]
      : [],
  methods: ({ options, findings: { fates, drivers } }) => [
    fates?.fates.length &&
      `Fate probabilities were the chances that a walk along the ${methodLabel(options, options.methods[0])} velocities is absorbed ` +
        `in each ${options.terminal?.length ? "chosen" : "proposed"} terminal group (Lange et al. 2022), with ranges over ` +
        `${fates.refits.halves} halves of the counts and ${fates.refits.subsamples} subsamples of ${percent(options.fraction)} of the cells.`,
    drivers &&
      "Drivers were tested in one half of the counts against the fates of the other, and each gene’s p-value was twice the median over the halves.",
  ],
  shownIn: {
    fates: ["summary", "fates"],
    drivers: ["fates"],
  },
  contents: ({ findings: { fates, drivers } }) => [
    fates?.fates.length &&
      `Each cell’s fate probabilities${drivers ? ", and each gene’s correlation with each fate" : ""}`,
  ],
};
