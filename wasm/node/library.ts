import { join } from "node:path";
import type { Watching } from "../analysis/analyze.js";
import { lineageParagraph } from "../analysis/direction/words.js";
import { requireVelocityGenes } from "../analysis/fit.js";
import { withDefaults } from "../analysis/option-table.js";
import {
  type FitOptions,
  type Method,
  methodOption,
  type Options,
  optionTable,
  type TrainingOptions,
} from "../analysis/options.js";
import type { RootOptions } from "../analysis/pseudotime/options.js";
import type { Results } from "../analysis/results.js";
import type { Attachments } from "../analysis/selection/attachments.js";
import { type PairOptions, scoreFitPair } from "../analysis/selection/fit-pair.js";
import { plannedFiles, type splitOptionNames } from "../analysis/selection/split-files.js";
import { simulationOptions } from "../analysis/simulation-options.js";
import type { SingleFit } from "../analysis/single-fit.js";
import { instantiate } from "../core/core.js";
import type { SimulationOptions } from "../core/counts.js";
import type { Dataset } from "../dataset.js";
import type { DenseCounts } from "../input/formats/memory.js";
import { lineageCsv, sampleNames } from "../io/direction-files.js";
import blankFit from "../io/h5ad/blank.h5";
import { withFile } from "../io/h5ad/file.js";
import { writeFit, writeSimulation } from "../io/h5ad/outputs.js";
import { type Inspection, inspectionOf } from "../io/inspection.js";
import { edgesCsv, refitsCsv } from "../io/pseudotime-files.js";
import type { About } from "../io/report/format.js";
import { aboutOf } from "../io/report/html.js";
import { methodsParagraph } from "../io/report/words.js";
import { pathwaysCsv } from "../io/selection-files.js";
import { studyFiles } from "../io/study-files.js";
import { summaryJson } from "../io/summary.js";
import { cellsCsv, genesCsv } from "../io/tables.js";
import type { GeneStudy, StudyRequest } from "../study/results.js";
import { replaceFile, requireWritable } from "./files.js";
import { studyFolder } from "./gene-command.js";
import { listInputs } from "./inputs.js";
import { type Counts, type OpenOptions, openFor, takeOpenOptions, withOpen } from "./opening.js";
import { OutputFolder } from "./output-folder.js";
import { type AnalysisFile, earlierAnalysis, earlierSplit, resultsFile } from "./own-files.js";
import { nodePlatform } from "./platform.js";
import { reportFile } from "./reports.js";

export type * from "../analysis/direction/results.js";
export type { Progress } from "../analysis/progress.js";
export type * from "../analysis/pseudotime/results.js";
export type * from "../analysis/results.js";
export type * from "../analysis/selection/results.js";
export type * from "../analysis/signal/results.js";
export type { SingleFit } from "../analysis/single-fit.js";
export type { Agreement, EdgeCounts } from "../core/pseudotime.js";
export { InputError } from "../errors.js";
export type * from "../input/reading.js";
export type { About, StoredReport } from "../io/report/format.js";
export type * from "../study/results.js";
export { openReport } from "./reports.js";
export type {
  Counts,
  Dataset,
  DenseCounts,
  FitOptions,
  Inspection,
  Method,
  OpenOptions,
  Options,
  SimulationOptions,
  Watching,
};

/** Reads the counts once, for several analyses or a look at single genes. */
export function open(input: Counts, options: OpenOptions = {}): Promise<Dataset> {
  return openFor(input, options);
}

/** What the input holds, as read and before any filtering. */
export function inspect(input: Counts, options: OpenOptions = {}): Promise<Inspection> {
  return withOpen(openFor(input, { ...options, workers: 1 }, { inspecting: true }), async (data) => inspectionOf(data));
}

export interface AnalyzeOptions extends Partial<Options>, Partial<About>, Attachments<string>, Watching, OpenOptions {
  /** The folder for summary.json, the tables and report.html. Without it nothing is written. */
  out?: string;
  /** Puts the counts, barcodes and cell metadata in the report. */
  includeCounts?: boolean;
  /** Also writes results.h5ad, which holds expression and barcodes. */
  h5ad?: boolean;
}

const usualFiles: AnalysisFile[] = ["summary.json", "cells.csv", "genes.csv", "report.html"];

function analysisFolder(out: string, { only, lineage }: Options, withPathways: boolean, h5ad?: boolean): OutputFolder {
  const planned = [
    ...usualFiles,
    "methods.txt",
    ...(only.includes("pseudotime") ? ["pseudotime-refits.csv", "pseudotime-edges.csv"] : []),
    ...(lineage?.length ? ["lineage.csv", "lineage.txt"] : []),
    ...(withPathways ? ["pathways.csv"] : []),
    ...(h5ad ? [resultsFile] : []),
  ];
  return new OutputFolder(out, planned, earlierAnalysis);
}

async function writeFitFile(
  out: string,
  data: Dataset,
  options: Partial<Options>,
  results?: Results,
): Promise<SingleFit> {
  const [fitted, library] = await Promise.all([data.fit(options), import("h5wasm/node")]);
  if (!results) requireVelocityGenes(fitted);
  await replaceFile(out, blankFit, (draft) =>
    withFile(library, draft, "a", (file) => writeFit(file, data.annotations, fitted, results)),
  );
  return fitted;
}

export async function analyze(input: Counts, all: AnalyzeOptions = {}): Promise<Results> {
  const [opening, { out, includeCounts, h5ad, title, notes, views, onUpdate, geneSets, external, ...options }] =
    takeOpenOptions(all);
  // A mistyped option is refused before any reading.
  const completed = withDefaults(optionTable, options);
  const folder = out === undefined ? undefined : analysisFolder(out, completed, geneSets !== undefined, h5ad);
  const about = aboutOf({ title, notes, views });
  return withOpen(openFor(input, opening, { folder }), async (data) => {
    const results = await data.analyze({ ...options, geneSets, external }, { signal: opening.signal, onUpdate });
    if (!folder) return results;
    const { findings } = results;
    const { pseudotime } = findings;
    const names = data.annotations.cells;
    const samples = sampleNames(results, data.annotations.columns);
    const files: Record<AnalysisFile, string | undefined> = {
      "summary.json": summaryJson(results, samples),
      "cells.csv": cellsCsv(results, data.annotations),
      "genes.csv": genesCsv(results),
      "pseudotime-refits.csv": pseudotime && refitsCsv(findings, pseudotime, names),
      "pseudotime-edges.csv": pseudotime && edgesCsv(findings, pseudotime, await data.cellEdges(options), names),
      "pathways.csv": findings.pathways && pathwaysCsv(results, findings.pathways),
      "lineage.csv": findings.lineage && lineageCsv(results, findings.lineage, samples),
      "lineage.txt": findings.lineage && `${lineageParagraph(results, findings.lineage, samples)}\n`,
      "methods.txt": `${methodsParagraph(results)}\n`,
      "report.html": await reportFile({
        about,
        results,
        portraits: await data.portraits(options),
        counts: includeCounts ? data.packed : undefined,
      }),
    };
    await folder.replaceWith(files, async (drafts) => {
      if (h5ad) await writeFitFile(join(drafts, resultsFile), data, options, results);
      opening.signal?.throwIfAborted();
    });
    return results;
  });
}

export interface GeneOptions extends Partial<Options>, StudyRequest, OpenOptions {
  /** The folder for gene.json, gene-cells.csv and gene-resamples.csv. Without it nothing is written. */
  out?: string;
}

/** Studies one gene's velocity at a group or a cell. */
export function gene(input: Counts, name: string, all: GeneOptions = {}): Promise<GeneStudy> {
  const [opening, { out, ...options }] = takeOpenOptions(all);
  const folder = studyFolder(out);
  return withOpen(openFor(input, opening, { folder }), async (data) => {
    const study = await data.gene(name, options, { signal: opening.signal });
    await folder?.replaceWith(studyFiles(study, data.annotations.cells));
    return study;
  });
}

export interface FitFileOptions
  extends Partial<
      FitOptions & TrainingOptions & Pick<Options, "map" | "seed" | "groups" | "keep" | "drop" | keyof RootOptions>
    >,
    OpenOptions {
  out: string;
  method?: Method;
}

/** Fits one method on all counts and writes an .h5ad. Says how many cells were too shallow to be in it. */
export async function fit(input: Counts, all: FitFileOptions): Promise<{ shallowCells: number }> {
  const [opening, { out, method, ...given }] = takeOpenOptions(all);
  const chosen = { ...given, ...(method && { methods: [withDefaults(methodOption, { method }).method] }) };
  withDefaults(optionTable, chosen);
  return withOpen(openFor(input, opening, { outputs: [out] }), async (data) => {
    return { shallowCells: (await writeFitFile(out, data, chosen)).shallowCells };
  });
}

export interface SplitOptions
  extends Partial<Pick<Options, (typeof splitOptionNames)[number]>>,
    Pick<Attachments<string>, "geneSets">,
    OpenOptions {
  out: string;
  onProgress?(fraction: number): void;
}

/** Writes the halves of each seed, the whole counts and the resting twins, for an outside method. Returns their paths within `out`. */
export async function split(input: Counts, all: SplitOptions): Promise<{ files: string[]; unmatchedGenes: string[] }> {
  const [opening, { out, geneSets, onProgress, ...given }] = takeOpenOptions(all);
  const options = withDefaults(optionTable, given);
  const files = plannedFiles(options).map(({ path }) => path);
  const folder = new OutputFolder(out, files, earlierSplit);
  return withOpen(openFor(input, opening, { folder }), async (data) => {
    const { unmatchedGenes } = await folder.replace((drafts) =>
      data.split(drafts, { ...given, geneSets }, { signal: opening.signal, onProgress }),
    );
    return { files, unmatchedGenes };
  });
}

/** Scores the fits of two halves by their velocity layers. With `out`, writes the summary, the tables and the report. */
export async function coherence(
  first: string,
  second: string,
  { out, signal, ...options }: PairOptions & { out?: string; signal?: AbortSignal } = {},
): Promise<Results> {
  const folder = out === undefined ? undefined : new OutputFolder(out, usualFiles, earlierAnalysis);
  await requireWritable((await folder?.affected()) ?? [], [first, second]);
  await folder?.requireOwn();
  const { results, cellNames } = await scoreFitPair(
    await nodePlatform(),
    await listInputs([first, second]),
    options,
    signal,
  );
  await folder?.replaceWith({
    "summary.json": summaryJson(results),
    "cells.csv": cellsCsv(results, { cells: cellNames }),
    "genes.csv": genesCsv(results),
    "report.html": await reportFile({ about: aboutOf({}), results, portraits: {} }),
  });
  return results;
}

/** Writes a .velosplit file. */
export function pack(input: Counts, { out, ...options }: OpenOptions & { out: string }): Promise<void> {
  return withOpen(openFor(input, { ...options, workers: 1 }, { outputs: [out] }), (data) =>
    replaceFile(out, data.packed),
  );
}

/** Writes an .h5ad of counts with known truth. */
export async function simulate({ out, ...given }: Partial<SimulationOptions> & { out: string }): Promise<void> {
  const options = simulationOptions(given);
  await requireWritable([out]);
  const [core, library] = await Promise.all([instantiate((await nodePlatform()).module), import("h5wasm/node")]);
  await replaceFile(out, "", (draft) => withFile(library, draft, "w", (file) => writeSimulation(file, core, options)));
}
