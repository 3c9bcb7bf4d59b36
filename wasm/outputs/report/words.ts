// What a report says of itself, from what was run.

import { given, type Sentences } from "../../analyses/analysis.js";
import { coherenceDefinition } from "../../analyses/coherence/words.js";
import { analyses } from "../../analyses/list.js";
import { layers } from "../../model/layers.js";
import { isTrained, methodLabel } from "../../model/method-traits.js";
import { counted, inWords } from "../../model/words.js";
import type { Results } from "../../pipeline/results.js";
import { holdsView } from "../../pipeline/results.js";
import { setAsideSentence } from "../../pipeline/words.js";
import { ambiguousWords } from "../../read/account.js";
import { methodSources } from "./references.js";

function readingSentences({ version, options, input, findings, reading }: Results): Sentences {
  const { belowCut = 0, notInTables = 0, cuts = [], options: read = {} } = reading ?? {};
  const layerNames = layers.flatMap((layer) => (read[layer] ? [`“${read[layer]}” as the ${layer} layer`] : []));
  const cut =
    cuts.length > 1
      ? `their sample’s cut (${Math.min(...cuts)} to ${Math.max(...cuts)} molecules)`
      : `${cuts[0]} molecules`;
  return [
    `We analysed ${findings.cells.index.length} of ${input.cells + belowCut + notInTables} cells with velosplit ${version} (random seed ${options.seed}; count checksum ${input.checksum}).`,
    layerNames.length > 0 && `We read ${inWords(layerNames)}.`,
    input.ambiguous.length > 0 &&
      `Ambiguous counts were ${inWords(input.ambiguous.map((rule) => ambiguousWords[rule]))}.`,
    input.rounded && "Estimated counts were rounded at random.",
    belowCut > 0 && `We left out ${belowCut} with fewer than ${cut}, as empty droplets.`,
    notInTables > 0 && `We left out ${notInTables} that the tables of cells do not list.`,
  ];
}

function preprocessingSentences({ options, input, findings, leftOut }: Results): Sentences {
  const { genes } = findings;
  const byGroup = Object.entries({ "keeping only": options.keep, dropping: options.drop }).flatMap(([rule, names]) =>
    names?.length ? [`${rule} ${inWords(names)}`] : [],
  );
  const models = options.methods.map((name) => `the ${methodLabel(options, name)} model (${methodSources[name]})`);
  const axes = input.reduction ? `the supplied reduction ${input.reduction}, held fixed` : "principal components";
  return [
    leftOut.shallow > 0 &&
      `We left out ${leftOut.shallow} with under ${options.minDepth} of their sample’s and group’s typical depth in a layer.`,
    leftOut.unplaced && `We left out ${leftOut.unplaced} that have no place on the map.`,
    leftOut.byGroup > 0 && `We left out ${leftOut.byGroup} by ${inWords(byGroup)}.`,
    leftOut.undrawn > 0 && "The analysed cells are a random subsample.",
    `Of the genes with at least ${options.minSharedCounts} shared counts, ` +
      `${options.genes ? `the ${genes?.fitted.length} listed ones` : `the ${genes?.fitted.length} most variable`} were fitted, after ` +
      `smoothing over ${options.neighbours} neighbours in ${genes?.components} dimensions of ${axes}${options.batch ? `, balanced over ${options.batch}` : ""}.`,
    `Velocities came from velosplit’s own implementation of ${inWords(models)}, with an R² cut of ${options.minR2}.`,
    options.methods.some(isTrained) && `Models that couple genes were trained on ${options.schedule} schedules.`,
    options.methods.includes("unitvelo") && `UniTVelo’s time rule was “${options.unitveloTime}”.`,
  ];
}

export function methodsParagraph(results: Results): string {
  const { options, findings, methods, version } = results;
  if (results.fitsOnly) return `We compared two outside fits with velosplit ${version}. ${coherenceDefinition}`;
  const outside = methods.filter((name) => findings.outside[name]);
  return given([
    ...readingSentences(results),
    ...preprocessingSentences(results),
    setAsideSentence(results),
    outside.length > 0 && `Fits by ${inWords(outside)} were made with other programs.`,
    ...analyses.toSorted((a, b) => a.order - b.order).flatMap((analysis) => analysis.methods(results)),
    options.leaveOut?.length && `The analysis was repeated without ${inWords(options.leaveOut)}.`,
  ]).join(" ");
}

/** All that the file holds. */
export function reportContents(results: Results, withCounts: boolean, studied: string[] = []): string[] {
  const { groups, findings, geneNames } = results;
  return given([
    `For each of ${findings.cells.index.length} cells: its place on the map, its group, and its measures${findings.pseudotime ? " and ranks" : ""}`,
    groups.column === undefined
      ? ""
      : `The column name “${groups.column}”, and its groups: ${groups.names.filter((_, group) => withCounts || findings.cells.perGroup[group] > 0).join(", ")}`,
    ...analyses.flatMap(({ contents }) => contents?.(results)),
    `The names of ${counted(geneNames.length, "gene")}${!holdsView(results, "genes") ? "" : ", the gene table, and binned phase portraits of up to 50"}`,
    studied.length > 0 && `The studies of ${inWords(studied)}: their intervals and refits for a whole group`,
    "The options, with any names in them, and the total and checksum of the counts",
    "The velosplit engine",
    withCounts
      ? "The counts, the barcodes, the samples’ names, every column of groups or numbers, every embedding and any gene sets"
      : "No counts, expression, depths, neighbour graph, barcodes or file names",
  ]);
}
