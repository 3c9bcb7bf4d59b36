import { InputError } from "../../model/errors.js";
import { hasInformative } from "../../model/selection-options.js";
import { priority } from "../../pipeline/step.js";
import { type Analysis, groupMedians, single } from "../analysis.js";
import { anglesBetween } from "./angles.js";
import { pathwaysStage, scoredCells } from "./pathways.js";
import { scoreStage } from "./score.js";
import { angleColumns, pathwaysCsv, pathwaysSummary, selectionGeneColumns, selectionSummary } from "./tables.js";
import { selectionLines } from "./words.js";

export const selectionAnalysis: Analysis = {
  order: priority.otherGenes,
  onlyInFull: true,
  check(run, { geneSets }) {
    const { positive = [], negative = [] } = run.options;
    scoredCells(run);
    if (!geneSets && positive.length + negative.length > 0)
      throw new InputError("Positive and negative controls are gene sets, and need a GMT file (--gene-sets).");
  },
  stages({ run, contenders, attached }) {
    // The informative genes and their controls are a few hundred at most.
    const cut = run.with({ topGenes: 200, genes: undefined });
    const costOfCut = contenders.reduce((sum, contender) => sum + contender.cost(cut), 0);
    return [
      contenders.length > 1 && single("Comparing methods", 0.1, "angles", () => anglesBetween(run, contenders)),
      hasInformative(run.options) && {
        name: "Scoring informative genes against controls",
        cost: 10 + 4 * run.options.seeds * (costOfCut + 0.3),
        work: (advance) => scoreStage(run, contenders, attached, advance),
      },
      attached.geneSets && {
        name: "Scoring pathways",
        cost: 3 * contenders.length,
        work: (advance) => pathwaysStage(run, contenders, attached, advance),
      },
    ];
  },
  summary: (results, { selection, angles, pathways }) => ({
    selection: selection && selectionSummary(selection, results),
    angles: angles?.map((own) => ({
      methods: own.methods,
      genes: own.genes,
      median: own.median,
      groups: groupMedians(results, { median: own }),
    })),
    pathways: pathways && pathwaysSummary(pathways),
  }),
  cellColumns: angleColumns,
  geneColumns: selectionGeneColumns,
  files: [
    {
      name: "pathways.csv",
      label: "Pathways",
      head: /^(method,set,id,control,|empty\n+$)/,
      isPlanned: (_, { geneSets }) => geneSets !== undefined,
      writer(results) {
        const { pathways } = results.findings;
        return pathways && (() => pathwaysCsv(results, pathways));
      },
    },
  ],
  lines: selectionLines,
  methods: ({ findings: { selection, pathways } }) => [
    selection &&
      `The signal-to-random score compared ${selection.informative.genes.length} informative genes with matched controls.`,
    pathways &&
      "Gene sets were tested by preranked enrichment (Subramanian et al. 2005), with Benjamini-Hochberg correction.",
  ],
  contents: ({ findings: { pathways } }) => [
    pathways && `The names of ${pathways.sets.length} gene sets, and each one’s enrichment`,
  ],
  shownIn: {
    selection: ["summary", "methods"],
    angles: ["methods"],
    pathways: ["methods"],
    losses: ["methods"],
  },
};
