import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { AnalysisFile } from "../../analyses/analysis.js";
import type { Watching } from "../../analyses/analyze.js";
import { sampleNames } from "../../analyses/direction/words.js";
import { type PairOptions, scoreFitPair } from "../../analyses/fit-pair.js";
import { studyFiles } from "../../analyses/genes/study-files.js";
import type { GeneStudy, StudyRequest } from "../../analyses/genes/study-results.js";
import { plannedFiles, type splitOptionNames } from "../../analyses/selection/split-files.js";
import type { Dataset } from "../../dataset.js";
import { withDefaults } from "../../model/option-table.js";
import {
  type FitOptions,
  type Method,
  methodOption,
  type Options,
  optionTable,
  type TrainingOptions,
} from "../../model/options.js";
import type { RootOptions } from "../../model/pseudotime-options.js";
import type { Attachments } from "../../model/recipe.js";
import { type SimulationOptions, simulationOptions } from "../../model/simulation-options.js";
import blankFit from "../../outputs/blank.h5";
import { analysisFiles } from "../../outputs/files.js";
import { writeFit } from "../../outputs/fit-file.js";
import type { About } from "../../outputs/report/format.js";
import { aboutOf } from "../../outputs/report/html.js";
import { fileNamesIn } from "../../outputs/report/private.js";
import { requireVelocityGenes } from "../../pipeline/fit.js";
import type { Results } from "../../pipeline/results.js";
import type { SingleFit } from "../../pipeline/single-fit.js";
import { withFile } from "../../read/formats/hdf5-file.js";
import type { DenseCounts } from "../../read/formats/memory.js";
import { instantiate } from "../../runtime/core.js";
import { writeSimulation } from "../../write/count-files.js";
import { replaceFile, requireWritable } from "./files.js";
import { studyFolder } from "./gene-command.js";
import { listInputs } from "./inputs.js";
import { type Inspection, inspectionOf } from "./inspection.js";
import { type Counts, type OpenOptions, openFor, takeOpenOptions, withOpen } from "./opening.js";
import { OutputFolder } from "./output-folder.js";
import { earlierAnalysis, earlierSplit, resultsFile } from "./own-files.js";
import { nodePlatform } from "./platform.js";
import { reportFile, reportViews } from "./reports.js";

export { answerOf } from "../../analyses/answer/analysis.js";
export type * from "../../analyses/genes/study-results.js";
export type * from "../../analyses/list.js";
export type * from "../../model/errors.js";
export { InputError } from "../../model/errors.js";
export type { About, StoredReport } from "../../outputs/report/format.js";
export type { Design } from "../../pipeline/bootstrap.js";
export type { Failure } from "../../pipeline/contenders.js";
export type * from "../../pipeline/results.js";
export type { SingleFit } from "../../pipeline/single-fit.js";
export type * from "../../read/reading.js";
export type { Boundary, EdgeCounts, Flow, SignTally, UnseenSpeed } from "../../runtime/core.js";
export type { Progress } from "../../runtime/progress.js";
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

export interface AnalyzeOptions
  extends Partial<Options>,
    Partial<About>,
    Attachments<string>,
    Omit<Watching, "lacksDiagnostics">,
    OpenOptions {
  /** The folder for summary.json, the tables and report.html. Without it nothing is written. */
  out?: string;
  /** Puts the counts, barcodes and cell metadata in the report. */
  includeCounts?: boolean;
  /** Also writes results.h5ad, which holds expression and barcodes. */
  h5ad?: boolean;
}

function analysisFolder(out: string, options: Options, attached: Attachments, h5ad?: boolean): OutputFolder {
  const texts = analysisFiles.filter(({ isPlanned }) => isPlanned(options, attached)).map(({ name }) => name);
  return new OutputFolder(out, [...texts, "report.html", ...(h5ad ? [resultsFile] : [])], earlierAnalysis);
}

async function textsOf(...args: Parameters<AnalysisFile["writer"]>): Promise<Record<string, string | undefined>> {
  return Object.fromEntries(
    await Promise.all(analysisFiles.map(async ({ name, writer }) => [name, await writer(...args)?.()])),
  );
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
  const folder = out === undefined ? undefined : analysisFolder(out, completed, { geneSets }, h5ad);
  const about = aboutOf({ title, notes, views });
  return withOpen(openFor(input, opening, { folder, preload: folder && reportViews }), async (data) => {
    if (h5ad || geneSets || external) data.request(options).requireNotVast();
    const results = await data.analyze({ ...options, geneSets, external }, { signal: opening.signal, onUpdate });
    if (!folder) return results;
    const { annotations } = data;
    const names = { cells: annotations, samples: sampleNames(results, annotations.columns) };
    const files = {
      ...(await textsOf(results, names, () => data.cellEdges(options, opening))),
      "report.html": await reportFile({
        about,
        results,
        portraits: await data.portraits(options, opening),
        studies: await data.studies(options, opening),
        fileNames: fileNamesIn(annotations),
        ...(includeCounts && {
          counts: data.packed,
          geneSets: geneSets === undefined ? undefined : new Uint8Array(await readFile(geneSets)),
        }),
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
      FitOptions &
        TrainingOptions &
        Pick<Options, "map" | "seed" | "groups" | "drawn" | "keep" | "drop" | keyof RootOptions>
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
  return withOpen(openFor(input, opening, { outputs: [out], preload: () => import("h5wasm/node") }), async (data) => {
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
  const folder =
    out === undefined ? undefined : analysisFolder(out, withDefaults(optionTable, { only: ["coherence"] }), {});
  await requireWritable((await folder?.affected()) ?? [], [first, second]);
  await folder?.requireOwn();
  const { results, cellNames } = await scoreFitPair(
    await nodePlatform(),
    await listInputs([first, second]),
    options,
    signal,
  );
  await folder?.replaceWith({
    ...(await textsOf(results, { cells: { cells: cellNames } })),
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
