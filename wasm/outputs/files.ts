// The text files of an analysis, for the command's folder and the page's Save menu alike.
import type { AnalysisFile } from "../analyses/analysis.js";
import { resultsParagraph } from "../analyses/answer/words.js";
import { analyses } from "../analyses/list.js";
import { csv } from "../write/csv.js";
import { referencesOf } from "./report/references.js";
import { methodsParagraph } from "./report/words.js";
import { summaryJson } from "./summary.js";
import { cellTable, geneTable } from "./tables.js";

const always = () => true;

export const analysisFiles: AnalysisFile[] = [
  {
    name: "cells.csv",
    label: "Cell table",
    head: /^cell,(metadata_cell,)?group,(coherence|latent_time|local)_/,
    isPlanned: always,
    writer: (results, names) => () => csv(cellTable(results, names.cells)),
  },
  {
    name: "genes.csv",
    label: "Gene table",
    head: /^gene,(size_spliced,size_unspliced|agreement,cosine_share)/,
    isPlanned: always,
    writer: (results) => () => csv(geneTable(results)),
  },
  ...analyses.flatMap(({ files = [] }) => files),
  {
    name: "methods.txt",
    label: "Methods paragraph",
    head: /^We (analysed \d+ of \d+ \w+|compared two outside fits) with velosplit /,
    isPlanned: always,
    writer: (results) => () => `${methodsParagraph(results)}\n`,
  },
  {
    name: "results-paragraph.txt",
    label: "Results paragraph, with references",
    head: /^We assessed RNA velocity in [\d,]+ cells? under the /,
    isPlanned: always,
    writer: (results) =>
      results.fitsOnly
        ? undefined
        : () => `${resultsParagraph(results)}\n\n${referencesOf(methodsParagraph(results)).join("\n")}\n`,
  },
  {
    name: "summary.json",
    label: "Summary",
    head: /^\{\s+"version": "[^"]+",\s+"options": \{\s+"methods"/,
    isPlanned: always,
    writer: (results, names) => () => summaryJson(results, names),
  },
];
