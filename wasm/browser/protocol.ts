// What the page and the coordinator worker say to each other.

import type { GroupDepths } from "../analysis/depths.js";
import type { Options } from "../analysis/options.js";
import type { Portraits } from "../analysis/portraits.js";
import type { Progress } from "../analysis/progress.js";
import type { Results } from "../analysis/results.js";
import type { Attached } from "../analysis/selection/attachments.js";
import type { ScoredPair } from "../analysis/selection/fit-pair.js";
import type { Verdict } from "../analysis/verify.js";
import type { EdgeCounts } from "../core/pseudotime.js";
import type { SentError } from "../errors.js";
import type { InputFile } from "../input/entries.js";
import type { ReadProgress, Source } from "../input/open.js";
import type { Reading } from "../input/reading.js";
import type { Experiment, ExperimentPlan } from "../lessons/experiment.js";
import type { GeneStudy, StudyRequest } from "../study/results.js";

export const libraryNames = ["hdf5.js", "libH5Zlzf.so", "libH5Zzstd.so"] as const;

/** What only some files need: an address beside a hosted page, or the contents in a single file. */
export type Libraries = Record<(typeof libraryNames)[number], string | Blob>;

/** The one message that a compute worker gets from the page. Its tasks come through the port. */
export interface ComputeStart {
  module: WebAssembly.Module;
  port: MessagePort;
  libraries: Libraries;
}

/** What the page needs beyond the results to offer options and to name cells. */
export interface Contents {
  checksum: string;
  cellNames: string[];
  tableNames?: string[];
  reading?: Reading;
  columns: { name: string; levels: string[] }[];
  maps: string[];
  /** Those of the user's own fit. */
  settings?: Partial<Options>;
}

export interface Coordinator {
  open(module: WebAssembly.Module, source: Source): Promise<Contents>;
  scoreFitPair(module: WebAssembly.Module, files: InputFile[]): Promise<ScoredPair>;
  analyze(options: Partial<Options> & Attached): Promise<Results>;
  estimate(options: Partial<Options> & Attached): Promise<number>;
  /** A zip. */
  split(options: Partial<Options> & Pick<Attached, "geneSets">): Promise<Blob>;
  gene(name: string, options: Options & StudyRequest): Promise<GeneStudy>;
  portraits(options: Options): Promise<Portraits>;
  cellEdges(options: Options): Promise<EdgeCounts>;
  depths(column?: string): Promise<GroupDepths>;
  packed(): Promise<Uint8Array>;
  verify(stored: Results): Promise<Verdict>;
  /** The first method's fit, with the results as columns. */
  h5ad(results: Results, libraries: Libraries): Promise<Blob>;
  experiment(module: WebAssembly.Module, plan: ExperimentPlan): Promise<Experiment>;
}

export type ToCoordinator =
  { died: number } | { id: number; method: keyof Coordinator; args: unknown[] } | { id: number; cancel: true };

/** What a call sends while it is under way. */
export interface Updates extends Record<keyof Coordinator, unknown> {
  open: ReadProgress;
  analyze: { results: Results; progress: Progress };
  gene: GeneStudy;
  split: number;
  verify: Progress;
}

type Answer = { id: number } & ({ value: unknown } | { error: SentError } | { update: unknown });

export type FromCoordinator = Answer | { start: number; port: MessagePort } | { end: number };
