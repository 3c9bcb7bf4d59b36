// What the page and the coordinator worker say to each other.

import type { CellValues, FieldKind, GeneQuantity, Region } from "../../analyses/colouring.js";
import type { ScoredPair } from "../../analyses/fit-pair.js";
import type { Portraits } from "../../analyses/genes/portraits.js";
import type { Studies } from "../../analyses/genes/shared-studies.js";
import type { GeneStudy, StudyRequest } from "../../analyses/genes/study-results.js";
import type { TrendCurves } from "../../analyses/trends/results.js";
import type { Experiment, ExperimentPlan } from "../../lessons/experiment.js";
import type { Column } from "../../model/annotations.js";
import type { SentError } from "../../model/errors.js";
import type { Method, Options } from "../../model/options.js";
import type { Attached, InputFile, Source, SourcePart } from "../../model/recipe.js";
import type { Verification } from "../../outputs/report/verify.js";
import type { GroupDepths } from "../../pipeline/depths.js";
import type { Findings, Results } from "../../pipeline/results.js";
import type { ReadProgress } from "../../read/open.js";
import type { Reading } from "../../read/reading.js";
import type { ArrowGrid, EdgeCounts } from "../../runtime/core.js";
import type { Progress } from "../../runtime/progress.js";

export const libraryNames = ["hdf5.js", "codecs.js", "libH5Zlzf.so", "libH5Zzstd.so"] as const;

/** What only some files need: an address beside a hosted page, or the contents in a single file. */
export type Libraries = Record<(typeof libraryNames)[number], string | Blob>;

/** The first message that a worker gets. A compute worker also gets the port that its tasks come through. */
export interface WorkerStart {
  module: WebAssembly.Module;
  port?: MessagePort;
  libraries: Libraries;
}

/** What the page needs beyond the results to offer options and to name cells. */
export interface Contents {
  checksum: string;
  cellNames: string[];
  tableNames?: string[];
  reading?: Reading;
  columns: { name: string; levels: string[] }[];
  /** The names of the columns of numbers. */
  measurements: string[];
  maps: string[];
  /** The column of groups that is chosen unasked. */
  usualGroups?: string;
  fileNames?: Pick<Column, "name" | "levels">;
  parts: SourcePart[];
  /** Those of the user's own fit. */
  settings?: Partial<Options>;
}

export interface Coordinator {
  open(source: Source): Promise<Contents>;
  scoreFitPair(files: InputFile[]): Promise<ScoredPair>;
  analyze(options: Partial<Options> & Attached, lacksDiagnostics?: true): Promise<Results>;
  diagnose(options: Options): Promise<Partial<Findings>[]>;
  estimate(options: Partial<Options> & Attached): Promise<number>;
  /** A zip. */
  split(options: Partial<Options> & Pick<Attached, "geneSets">): Promise<Blob>;
  gene(name: string, options: Options & StudyRequest): Promise<GeneStudy>;
  portraits(options: Options): Promise<Portraits>;
  studies(options: Options): Promise<Studies>;
  cellEdges(options: Options): Promise<EdgeCounts>;
  trendCurves(options: Options, gene: number): Promise<TrendCurves>;
  depths(options: Options): Promise<GroupDepths>;
  geneValues(options: Options, gene: number, quantity: GeneQuantity): Promise<CellValues>;
  columnValues(options: Options, column: string): Promise<CellValues>;
  arrowsIn(options: Options, method: Method, kind: FieldKind, region: Region): Promise<ArrowGrid | undefined>;
  packed(): Promise<Uint8Array>;
  verify(stored: Results, attached: Attached): Promise<Verification>;
  /** The first method's fit, with the results as columns. */
  h5ad(results: Results): Promise<Blob>;
  experiment(plan: ExperimentPlan): Promise<Experiment>;
}

/** `memory` is in gigabytes, if the user has said how much the computer has. */
type Call = { id: number; method: keyof Coordinator; args: unknown[]; memory?: number };

export type ToCoordinator = Call | { died: number } | { id: number; cancel: true };

/** What a call sends while it is under way. */
export interface Updates extends Record<keyof Coordinator, unknown> {
  open: ReadProgress;
  analyze: { results: Results; progress: Progress };
  gene: GeneStudy;
  split: number;
  h5ad: number;
  verify: Progress;
}

type Answer = { id: number } & ({ value: unknown } | { error: SentError } | { update: unknown });

export type FromCoordinator = Answer | { start: number; port: MessagePort } | { end: number } | { lock: string };
