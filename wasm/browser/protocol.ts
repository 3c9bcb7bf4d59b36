// What the page and the coordinator worker say to each other.
import type { GeneBootstrap, GeneFit, Portraits } from "../analysis/gene.js";
import type { Options } from "../analysis/options.js";
import type { Progress } from "../analysis/progress.js";
import type { Results } from "../analysis/results.js";
import type { SentError } from "../errors.js";
import type { Source } from "../io/open.js";

export interface EngineAssets {
  module: WebAssembly.Module;
  /** This same script, for the compute workers. */
  script: Blob;
  /** Fetched only if a file needs it. */
  hdf5Url: string;
}

/** What the page needs beyond the results to offer options and to name cells. */
export interface Contents {
  cellNames: string[];
  columns: { name: string; levels: string[] }[];
  maps: string[];
}

export interface Coordinator {
  open(assets: EngineAssets, source: Source): Promise<Contents>;
  analyze(options: Partial<Options>): Promise<Results>;
  gene(name: string, options: Options): Promise<GeneFit>;
  geneIntervals(name: string, options: Options): Promise<GeneBootstrap>;
  portraits(options: Options): Promise<Portraits>;
  packed(): Promise<Uint8Array>;
}

export type Call = { id: number; method: keyof Coordinator; args: unknown[] } | { id: number; cancel: true };

export interface Update {
  results: Results;
  progress: Progress;
}

export type Answer = { id: number } & ({ value: unknown } | { error: SentError } | { update: Update });
