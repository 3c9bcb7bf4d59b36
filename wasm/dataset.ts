import { analyze, type Watching } from "./analysis/analyze.js";
import { Cache } from "./analysis/cache.js";
import { type GroupDepths, groupDepths } from "./analysis/depths.js";
import { estimatedSeconds } from "./analysis/estimate.js";
import { wholeFit, wholeSample } from "./analysis/fit.js";
import { cellMap, chooseMap } from "./analysis/map.js";
import { affordableWorkers } from "./analysis/memory.js";
import { withDefaults } from "./analysis/option-table.js";
import { type Options, optionTable } from "./analysis/options.js";
import { binnedPortraits, type Portraits } from "./analysis/portraits.js";
import { requireDonors } from "./analysis/pseudotime/draws.js";
import { cellTreeEdges } from "./analysis/pseudotime/stage.js";
import type { Input, Results } from "./analysis/results.js";
import { type Engine, priority, Run } from "./analysis/run.js";
import { type Attachments, located } from "./analysis/selection/attachments.js";
import { type SplitFiles, splitFiles } from "./analysis/selection/split-files.js";
import { type SingleFit, singleFit } from "./analysis/single-fit.js";
import { instantiate } from "./core/core.js";
import type { Layer, Sparse } from "./core/counts.js";
import type { Graph } from "./core/fit.js";
import type { EdgeCounts } from "./core/pseudotime.js";
import { InputError } from "./errors.js";
import type { Opened, ReadProgress, Source } from "./input/open.js";
import type { Reading } from "./input/reading.js";
import type { Annotations } from "./io/annotations.js";
import { type Platform, Pool } from "./pool/pool.js";
import type { TaskProgress } from "./pool/tasks.js";
import type { GeneStudy, StudyRequest } from "./study/results.js";
import { studyGene } from "./study/study.js";

/** More workers than this mostly add memory. */
const mostDefaultWorkers = 8;
const mostWorkers = 64;

const mostSilentSeconds = 60;

export interface Opening {
  /** Changes the speed and never the result. By default, one for each core, up to 8. */
  workers?: number;
  /** In gigabytes. By default, the computer's. Fewer workers are used if they would not fit. */
  memory?: number;
  signal?: AbortSignal;
  onReading?(progress: ReadProgress): void;
}

/** Damage can send HDF5 into a loop, which only ending its worker stops. Ticks are counted, since a computer may sleep. */
async function watchedRead(pool: Pool, source: Source, { signal, onReading }: Opening): Promise<Opened> {
  const stuck = new AbortController();
  let silent = 0;
  const timer = setInterval(() => {
    if (++silent < mostSilentSeconds) return;
    stuck.abort(
      new InputError(`Reading made no progress for ${silent} seconds, so a file is probably damaged. Copy it again.`),
    );
  }, 1000);
  const onProgress = (progress: TaskProgress): void => {
    silent = 0;
    if ("stage" in progress) onReading?.(progress);
  };
  const stopped = signal ? AbortSignal.any([signal, stuck.signal]) : stuck.signal;
  return pool
    .run({ priority: priority.request, signal: stopped, onProgress }, "open", source)
    .finally(() => clearInterval(timer));
}

/** One set of counts, with its workers and its cache. */
export class Dataset {
  private readonly closing = new AbortController();

  private constructor(
    private readonly platform: Platform,
    private readonly engine: Engine,
    /** The contents of a .velosplit file. */
    readonly packed: Uint8Array,
    /** What was read, and how. Absent for counts that came packed or simulated. */
    readonly reading?: Reading,
  ) {}

  static async open(platform: Platform, source: Source, opening: Opening = {}): Promise<Dataset> {
    const { workers = Math.min(platform.cores, mostDefaultWorkers), memory } = opening;
    if (memory !== undefined && !(memory > 0))
      throw new InputError(`Memory (--memory) must be a number of gigabytes, not ${memory}.`);
    if (!Number.isInteger(workers) || workers < 1 || workers > mostWorkers) {
      throw new InputError(`Workers (--workers) must be a whole number from 1 to ${mostWorkers}, not ${workers}.`);
    }
    const pool = new Pool(platform, workers);
    try {
      // First, since Node can hang on a worker that it starts with no memory left.
      const core = await instantiate(platform.module);
      const { bytes, description, depth, annotations, reading, ownFit } = await watchedRead(pool, source, opening);
      pool.counts = bytes;
      const { simulated, ambiguous = [], rounded = false } = annotations;
      const rows = annotations.reduction?.rows;
      const reduction = rows && { dimensions: rows[0].length, coordinates: Float32Array.from(rows.flat()) };
      const input = { ...description, simulated, ambiguous, rounded, reduction: annotations.reduction?.name };
      return new Dataset(
        platform,
        {
          core,
          pool,
          memory: memory ? memory * 2 ** 30 : platform.memory,
          cache: new Cache(),
          input,
          annotations,
          depth,
          reduction,
          ownFit,
        },
        bytes,
        reading,
      );
    } catch (error) {
      pool.close();
      throw error;
    }
  }

  get input(): Input {
    return this.engine.input;
  }

  /** The seconds that workers have spent on each kind of task so far. */
  get timings(): Record<string, number> {
    return { ...this.engine.pool.seconds };
  }

  /** Those that the user's own fit supplies. They take the place of the defaults. */
  get settings(): Partial<Options> {
    return this.engine.ownFit?.settings ?? {};
  }

  /** Cell and gene names, the columns that can be groups, and the embeddings. */
  get annotations(): Annotations {
    return this.engine.annotations;
  }

  /** A later call redoes only the steps whose options changed. */
  async analyze(
    { geneSets, external, ...options }: Partial<Options> & Attachments = {},
    watching: Watching = {},
  ): Promise<Results> {
    const signal = AbortSignal.any([this.closing.signal, ...(watching.signal ? [watching.signal] : [])]);
    // A copy, so that nothing the caller does to it can reach the cache.
    return structuredClone(
      await analyze(this.engine, this.completed(options), await located(this.platform, { geneSets, external }), {
        ...watching,
        signal,
      }),
    );
  }

  /** Roughly how long `analyze` would take on this computer. Trained models that it still holds cost nothing. */
  async estimate({ geneSets, external: _, ...options }: Partial<Options> & Attachments = {}): Promise<number> {
    return estimatedSeconds(this.request(options), await located(this.platform, { geneSets }));
  }

  /** Fits the first method once. */
  async fit(options: Partial<Options> = {}): Promise<SingleFit> {
    const run = this.request(options);
    this.engine.pool.limit(affordableWorkers(run));
    return singleFit(run);
  }

  /** The chance of a step from each analysed cell to each of its neighbours, under the first method. */
  async transitions(options: Partial<Options> = {}): Promise<Graph> {
    const run = this.request(options);
    const [{ preprocessed }, { velocities }] = await Promise.all([
      wholeSample(run),
      wholeFit(run, run.options.methods[0]),
    ]);
    return run.task(
      priority.request,
      "transitionMatrix",
      velocities,
      preprocessed.neighbours,
      run.method(run.options.methods[0]),
    );
  }

  /** The halves and whole counts as .h5ad files: below `folder` under Node, and as Blobs in a browser. */
  async split(
    folder: string,
    { geneSets, ...options }: Partial<Options> & Pick<Attachments, "geneSets"> = {},
    { signal, onProgress }: { signal?: AbortSignal; onProgress?(fraction: number): void } = {},
  ): Promise<SplitFiles> {
    const stop = new AbortController();
    const run = this.request(options, AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]));
    return splitFiles(run, await located(this.platform, { geneSets }), folder, onProgress).finally(() => stop.abort());
  }

  /** One gene's velocity at one place, with three views of its uncertainty, under the first method. */
  async gene(
    name: string,
    { cell, withoutCells, approaches, ...options }: Partial<Options> & StudyRequest = {},
    { signal, onUpdate }: { signal?: AbortSignal; onUpdate?(study: GeneStudy): void } = {},
  ): Promise<GeneStudy> {
    const run = this.request(options, signal);
    return structuredClone(await studyGene(run, run.geneNamed(name), { cell, withoutCells, approaches }, onUpdate));
  }

  /** Every edge of the pseudotime refits' spanning trees over cells. Its ends are positions in `findings.cells`. */
  async cellEdges(options: Partial<Options> = {}, { signal }: { signal?: AbortSignal } = {}): Promise<EdgeCounts> {
    const run = this.request(options, signal);
    requireDonors(run);
    const map = cellMap(run, chooseMap(this.annotations, run.options.map));
    return (await Promise.all([cellTreeEdges(run, map), map]))[0];
  }

  /** Depth and unspliced share in each group of a column, or of the default one. */
  depths(column?: string): GroupDepths {
    return groupDepths(this.engine, column);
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

  private completed(options: Partial<Options>): Options {
    const choosesGenes = options.topGenes !== undefined && { genes: undefined };
    return withDefaults(optionTable, { ...this.settings, ...choosesGenes, ...options });
  }

  /** @internal */
  request(options: Partial<Options>, signal?: AbortSignal): Run {
    const stopped = signal ? AbortSignal.any([this.closing.signal, signal]) : this.closing.signal;
    return new Run(this.engine, this.completed(options), stopped, { priority: priority.request });
  }
}
