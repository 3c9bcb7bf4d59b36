import { analyze, type Watching } from "./analysis/analyze.js";
import { Cache } from "./analysis/cache.js";
import { cellMap, chooseMap } from "./analysis/map.js";
import { withDefaults } from "./analysis/option-table.js";
import { type Options, optionTable } from "./analysis/options.js";
import { binnedPortraits, type Portraits } from "./analysis/portraits.js";
import { requireDonors } from "./analysis/pseudotime/draws.js";
import { cellTreeEdges } from "./analysis/pseudotime/stage.js";
import type { Input, Results } from "./analysis/results.js";
import { type Engine, priority, Run } from "./analysis/run.js";
import { type SingleFit, singleFit } from "./analysis/single-fit.js";
import { instantiate } from "./core/core.js";
import type { Layer, Sparse } from "./core/counts.js";
import type { EdgeCounts } from "./core/pseudotime.js";
import { InputError } from "./errors.js";
import type { Annotations } from "./io/annotations.js";
import type { Source } from "./io/open.js";
import { type Platform, Pool } from "./pool/pool.js";
import type { GeneStudy, StudyRequest } from "./study/results.js";
import { studyGene } from "./study/study.js";

/** More workers than this mostly add memory. */
const mostDefaultWorkers = 8;
const mostWorkers = 64;

/** One set of counts, with its workers and its cache. */
export class Dataset {
  private constructor(
    private readonly engine: Engine,
    private readonly closing: AbortController,
    readonly input: Input,
    /** The contents of a .velosplit file. */
    readonly packed: Uint8Array,
  ) {}

  static async open(
    platform: Platform,
    source: Source,
    workers = Math.min(platform.cores, mostDefaultWorkers),
  ): Promise<Dataset> {
    if (!Number.isInteger(workers) || workers < 1 || workers > mostWorkers) {
      throw new InputError(`Workers (--workers) must be a whole number from 1 to ${mostWorkers}, not ${workers}.`);
    }
    const pool = new Pool(platform, workers);
    const closing = new AbortController();
    try {
      const [core, { bytes, description, depth, annotations }] = await Promise.all([
        instantiate(platform.module),
        pool.run({ priority: priority.request, signal: closing.signal }, "open", source),
      ]);
      pool.counts = bytes;
      const { cells, genes, totals, checksum } = description;
      const input = { cells, genes, totals, checksum, simulated: annotations.simulated };
      return new Dataset({ core, pool, cache: new Cache(), annotations, depth }, closing, input, bytes);
    } catch (error) {
      pool.close();
      throw error;
    }
  }

  /** Cell and gene names, the columns that can be groups, and the embeddings. */
  get annotations(): Annotations {
    return this.engine.annotations;
  }

  /** A later call redoes only the steps whose options changed. */
  async analyze(options: Partial<Options> = {}, watching: Watching = {}): Promise<Results> {
    const signal = AbortSignal.any([this.closing.signal, ...(watching.signal ? [watching.signal] : [])]);
    // A copy, so that nothing the caller does to it can reach the cache.
    return structuredClone(
      await analyze(this.engine, this.input, withDefaults(optionTable, options), { ...watching, signal }),
    );
  }

  /** Fits the first method once. */
  async fit(options: Partial<Options> = {}): Promise<SingleFit> {
    return singleFit(this.request(options));
  }

  /** One gene's velocity at one place, with three views of its uncertainty, under the first method. */
  async gene(
    name: string,
    { cell, withoutCells, approaches, ...options }: Partial<Options> & StudyRequest = {},
    { signal, onUpdate }: { signal?: AbortSignal; onUpdate?(study: GeneStudy): void } = {},
  ): Promise<GeneStudy> {
    return structuredClone(
      await studyGene(this.request(options, signal), name, { cell, withoutCells, approaches }, onUpdate),
    );
  }

  /** Every edge of the pseudotime refits' spanning trees over cells. Its ends are positions in `findings.cells`. */
  async cellEdges(options: Partial<Options> = {}, { signal }: { signal?: AbortSignal } = {}): Promise<EdgeCounts> {
    const run = this.request(options, signal);
    requireDonors(run);
    const map = cellMap(run, chooseMap(this.annotations, run.options.map));
    return (await Promise.all([cellTreeEdges(run, map), map]))[0];
  }

  async portraits(options: Partial<Options> = {}): Promise<Portraits> {
    return binnedPortraits(this.request(options));
  }

  /** One list of cells for each gene. */
  async counts(layer: Layer): Promise<Sparse<Uint32Array>> {
    return this.request({}).task(priority.request, "read", layer, Uint32Array.from(this.annotations.genes.keys()));
  }

  /** Stops the workers, and whatever they are doing. */
  close(): void {
    this.closing.abort(new DOMException("The data set was closed.", "AbortError"));
    this.engine.pool.close();
  }

  private request(options: Partial<Options>, signal?: AbortSignal): Run {
    const stopped = signal ? AbortSignal.any([this.closing.signal, signal]) : this.closing.signal;
    return new Run(this.engine, withDefaults(optionTable, options), stopped, { urgent: true });
  }
}
