import { join } from "node:path";
import type { Watching } from "../analysis/analyze.js";
import { withDefaults } from "../analysis/option-table.js";
import {
  type FitOptions,
  type Method,
  methodOption,
  type Options,
  optionTable,
  simulationOptions,
} from "../analysis/options.js";
import type { RootOptions } from "../analysis/pseudotime/options.js";
import type { Results } from "../analysis/results.js";
import { instantiate } from "../core/core.js";
import type { SimulationOptions } from "../core/counts.js";
import { Dataset } from "../dataset.js";
import blankFit from "../io/h5ad/blank.h5";
import { withFile } from "../io/h5ad/hdf5.js";
import { writeFit, writeSimulation } from "../io/h5ad/outputs.js";
import type { DenseCounts } from "../io/open.js";
import { edgesCsv, refitsCsv } from "../io/pseudotime-files.js";
import { reportHtml } from "../io/report.js";
import { inputSummary, summaryJson } from "../io/summary.js";
import { cellsCsv, genesCsv } from "../io/tables.js";
import type { GeneStudy, StudyRequest } from "../study/results.js";
import { prepareOutput, replaceFile, replaceFiles, requireInputFile, writeStudy } from "./files.js";
import { nodePlatform, readAsset } from "./platform.js";

export type { Progress } from "../analysis/progress.js";
export type * from "../analysis/pseudotime/results.js";
export type * from "../analysis/results.js";
export type { SingleFit } from "../analysis/single-fit.js";
export type { Agreement, EdgeCounts } from "../core/pseudotime.js";
export { InputError } from "../errors.js";
export type * from "../study/results.js";
export type { Dataset, DenseCounts, FitOptions, Method, Options, SimulationOptions, Watching };

/** The path of an .h5ad or .velosplit file, counts in memory, or a simulation. */
export type Counts = string | { counts: DenseCounts } | { simulation: Partial<SimulationOptions> };

export interface Workers {
  /** Changes the speed and never the result. By default, one for each core, up to 8. */
  workers?: number;
}

export interface Inspection {
  cells: number;
  genes: number;
  spliced_total: number;
  unspliced_total: number;
  checksum: string;
  simulated: boolean;
  /** The columns that can be groups, with their groups. */
  columns: Record<string, string[]>;
  embeddings: string[];
}

/** Reads the counts once, for several analyses or a look at single genes. */
export async function open(input: Counts, { workers }: Workers = {}): Promise<Dataset> {
  if (typeof input === "string") {
    await requireInputFile(input);
    return Dataset.open(await nodePlatform(), { file: input }, workers);
  }
  return Dataset.open(
    await nodePlatform(),
    "counts" in input ? input : { simulation: simulationOptions(input.simulation) },
    workers,
  );
}

async function withOpen<Result>(
  input: Counts,
  workers: number | undefined,
  use: (data: Dataset) => Promise<Result>,
): Promise<Result> {
  const data = await open(input, { workers });
  try {
    return await use(data);
  } finally {
    data.close();
  }
}

/** What a file holds, as read and before any filtering. */
export function inspect(input: Counts): Promise<Inspection> {
  return withOpen(input, 1, async (data) => ({
    ...inputSummary(data.input),
    columns: Object.fromEntries(data.annotations.columns.map(({ name, levels }) => [name, levels])),
    embeddings: data.annotations.embeddings.map(({ name }) => name),
  }));
}

export interface AnalyzeOptions extends Partial<Options>, Watching, Workers {
  /** The folder for summary.json, the tables and report.html. Without it nothing is written. */
  out?: string;
  /** Puts the counts, barcodes and cell metadata in the report. */
  includeCounts?: boolean;
}

export async function analyze(
  input: Counts,
  { out, includeCounts, workers, signal, onUpdate, ...given }: AnalyzeOptions = {},
): Promise<Results> {
  const options = withDefaults(optionTable, given);
  return withOpen(input, workers, async (data) => {
    if (out !== undefined) await prepareOutput(join(out, "summary.json"), input);
    const results = await data.analyze(options, { signal, onUpdate });
    if (out === undefined) return results;
    const { findings } = results;
    const { pseudotime } = findings;
    const names = data.annotations.cells;
    const files = {
      "summary.json": summaryJson(results),
      "cells.csv": cellsCsv(results, names),
      "pseudotime-refits.csv": pseudotime && refitsCsv(findings, pseudotime, names),
      "pseudotime-edges.csv": pseudotime && edgesCsv(findings, pseudotime, await data.cellEdges(options), names),
      "genes.csv": genesCsv(results),
      "report.html": await reportHtml(
        { results, portraits: await data.portraits(options) },
        readAsset,
        includeCounts ? data.packed : undefined,
      ),
    };
    await replaceFiles(out, files);
    return results;
  });
}

export interface GeneOptions extends Partial<Options>, StudyRequest, Workers {
  /** The folder for gene.json, gene-cells.csv and gene-resamples.csv. Without it nothing is written. */
  out?: string;
}

/** Studies one gene's velocity at a group or a cell. */
export function gene(input: Counts, name: string, { out, workers, ...options }: GeneOptions = {}): Promise<GeneStudy> {
  return withOpen(input, workers, async (data) => {
    if (out !== undefined) await prepareOutput(join(out, "gene.json"), input);
    const study = await data.gene(name, options);
    if (out !== undefined) await writeStudy(out, study, data.annotations.cells);
    return study;
  });
}

export interface FitFileOptions
  extends Partial<FitOptions & Pick<Options, "map" | "seed" | "groups" | keyof RootOptions>>,
    Workers {
  out: string;
  method?: Method;
}

/** Fits one method on all counts and writes an .h5ad. Says how many cells were too shallow to be in it. */
export async function fit(
  input: Counts,
  { out, method, workers, ...given }: FitFileOptions,
): Promise<{ shallowCells: number }> {
  const options = withDefaults(optionTable, { ...given, methods: [withDefaults(methodOption, { method }).method] });
  return withOpen(input, workers, async (data) => {
    await prepareOutput(out, input);
    const [fitted, library] = await Promise.all([data.fit(options), import("h5wasm/node")]);
    await replaceFile(out, blankFit, (draft) =>
      withFile(library, draft, "a", (file) => writeFit(file, data.annotations, fitted, options)),
    );
    return { shallowCells: data.input.cells - fitted.cells.length };
  });
}

/** Writes a .velosplit file. */
export function pack(input: Counts, { out }: { out: string }): Promise<void> {
  return withOpen(input, 1, async (data) => {
    await prepareOutput(out, input);
    await replaceFile(out, data.packed);
  });
}

/** Writes an .h5ad of counts with known truth. */
export async function simulate({ out, ...given }: Partial<SimulationOptions> & { out: string }): Promise<void> {
  const options = simulationOptions(given);
  await prepareOutput(out);
  const [core, library] = await Promise.all([instantiate((await nodePlatform()).module), import("h5wasm/node")]);
  await replaceFile(out, "", (draft) => withFile(library, draft, "w", (file) => writeSimulation(file, core, options)));
}
