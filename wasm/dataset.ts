import { analyze, estimatedSeconds, type Watching } from "./analyses/analyze.js";
import { binnedPortraits, type Portraits } from "./analyses/genes/portraits.js";
import { type Studies, sharedStudies } from "./analyses/genes/shared-studies.js";
import { studyGene } from "./analyses/genes/study.js";
import type { GeneStudy, StudyRequest } from "./analyses/genes/study-results.js";
import { cellTreeEdges } from "./analyses/pseudotime/stage.js";
import { type SplitFiles, splitFiles } from "./analyses/selection/split-files.js";
import type { TrendCurves } from "./analyses/trends/results.js";
import { curvesOf } from "./analyses/trends/stage.js";
import type { Annotations } from "./model/annotations.js";
import { InputError } from "./model/errors.js";
import { chooseGroups } from "./model/groups.js";
import type { Layer } from "./model/layers.js";
import { geneNamed } from "./model/names.js";
import { withDefaults } from "./model/option-table.js";
import { type Options, optionTable } from "./model/options.js";
import type { Attached, Attachments, SourcePart } from "./model/recipe.js";
import { type Verification, verify } from "./outputs/report/verify.js";
import { located } from "./pipeline/attachments.js";
import { type GroupDepths, groupDepths } from "./pipeline/depths.js";
import { requireDonors } from "./pipeline/draws.js";
import { wholeDirected } from "./pipeline/fit.js";
import { cellMap } from "./pipeline/map.js";
import type { Input, Results } from "./pipeline/results.js";
import { Run } from "./pipeline/run.js";
import { type SingleFit, singleFit } from "./pipeline/single-fit.js";
import { priority, type Shared } from "./pipeline/step.js";
import type { Tasks } from "./pipeline/tasks.js";
import { withCause } from "./pipeline/words.js";
import type { Opened, ReadProgress, SourceToOpen } from "./read/open.js";
import type { Reading } from "./read/reading.js";
import { Cache } from "./runtime/cache.js";
import { type EdgeCounts, type GeneCounts, type Graph, instantiate } from "./runtime/core.js";
import { type Platform, Pool, type TaskProgress } from "./runtime/pool.js";

/** More workers than this mostly add memory. */
const mostDefaultWorkers = 8;
const mostWorkers = 64;

/** Of the memory, the most that results kept for later analyses may take. */
const cachedShare = 1 / 3;
const mostSilentSeconds = 60;

type Stoppable = Pick<Watching, "signal">;

export interface Opening {
  /** Changes the speed and never the result. By default, one for each core, up to 8. */
  workers?: number;
  /** In gigabytes. By default, the computer's. Fewer workers are used if they would not fit. */
  memory?: number;
  signal?: AbortSignal;
  onReading?(progress: ReadProgress): void;
}

/** Damage can send HDF5 into a loop, which only ending its worker stops. Ticks are counted, since a computer may sleep. */
async function watchedRead(pool: Pool<Tasks>, source: SourceToOpen, { signal, onReading }: Opening): Promise<Opened> {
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
  const urgency = { priority: priority.request, signal: stopped };
  const opened = pool.run({ ...urgency, onProgress, endsWorker: true }, "open", source);
  // Any task starts a second worker, which is then ready when the reader ends.
  if (pool.size > 1) pool.run(urgency, "hashOf", new Uint8Array()).catch(() => {});
  return opened.finally(() => clearInterval(timer));
}

function bytesOf(platform: Platform, gigabytes?: number): number {
  if (gigabytes === undefined) return platform.memory;
  if (!(gigabytes > 0)) throw new InputError(`Memory (--memory) must be a number of gigabytes, not ${gigabytes}.`);
  return gigabytes * 2 ** 30;
}

/** One set of counts, with its workers and its cache. */
export class Dataset {
  private readonly closing = new AbortController();

  private constructor(
    private readonly platform: Platform,
    private readonly shared: Shared,
    /** What was read, and how. Absent for counts that came packed or simulated. */
    readonly reading?: Reading,
    /** @internal */
    readonly parts: SourcePart[] = [],
  ) {}

  static async open(platform: Platform, source: SourceToOpen, opening: Opening = {}): Promise<Dataset> {
    const { workers = Math.min(platform.cores, mostDefaultWorkers), memory } = opening;
    const bytesFree = bytesOf(platform, memory);
    if (!Number.isInteger(workers) || workers < 1 || workers > mostWorkers) {
      throw new InputError(`Workers (--workers) must be a whole number from 1 to ${mostWorkers}, not ${workers}.`);
    }
    const pool = new Pool<Tasks>(platform, workers);
    try {
      // First, since Node can hang on a worker that it starts with no memory left.
      const core = await instantiate(platform.module);
      const { bytes, description, depth, annotations, reading, ownFit, parts } = await watchedRead(
        pool,
        source,
        opening,
      );
      pool.counts = platform.share?.(bytes) ?? bytes;
      const { simulated, ambiguous = [], rounded = false } = annotations;
      const rows = annotations.reduction?.rows;
      const reduction = rows && { dimensions: rows[0].length, coordinates: Float32Array.from(rows.flat()) };
      const input = { ...description, simulated, ambiguous, rounded, reduction: annotations.reduction?.name };
      const cache = new Cache(core.hashOf, cachedShare * bytesFree);
      const shared = { core, pool, memory: bytesFree, cache, input, annotations, depth, reduction, ownFit };
      return new Dataset(platform, shared, reading, parts);
    } catch (error) {
      pool.close();
      throw error;
    }
  }

  /** @internal */
  planFor(gigabytes?: number): void {
    this.shared.memory = bytesOf(this.platform, gigabytes);
    this.shared.cache.mostBytes = cachedShare * this.shared.memory;
  }

  /** The contents of a .velosplit file. */
  get packed(): Uint8Array {
    return new Uint8Array(this.shared.pool.counts ?? []);
  }

  get input(): Input {
    return this.shared.input;
  }

  /** The seconds that workers have spent on each kind of task so far. */
  get timings(): Record<string, number> {
    return { ...this.shared.pool.seconds };
  }

  /** Those that the user's own fit supplies. They take the place of the defaults. */
  get settings(): Partial<Options> {
    return this.shared.ownFit?.settings ?? {};
  }

  /** Cell and gene names, the columns that can be groups, and the embeddings. */
  get annotations(): Annotations {
    return this.shared.annotations;
  }

  /** A later call redoes only the steps whose options changed. */
  async analyze(
    { geneSets, external, ...options }: Partial<Options> & Attachments = {},
    watching: Watching = {},
  ): Promise<Results> {
    const attached = await located(this.platform, { geneSets, external });
    // A copy, so that nothing the caller does to it can reach the cache.
    return structuredClone(await analyze(this.shared, this.completed(options), attached, this.untilClosed(watching)));
  }

  /** @internal */
  verify(stored: Results, attached: Attached, watching: Watching): Promise<Verification> {
    return verify(this.shared, stored, attached, this.untilClosed(watching));
  }

  /** Roughly how long `analyze` would take on this computer. Trained models that it still holds cost nothing. */
  async estimate({ geneSets, external: _, ...options }: Partial<Options> & Attachments = {}): Promise<number> {
    return estimatedSeconds(this.request(options), await located(this.platform, { geneSets }));
  }

  /** Fits the first method once. */
  async fit(options: Partial<Options> = {}, { signal }: Stoppable = {}): Promise<SingleFit> {
    return singleFit(this.planned(options, signal)).catch((error) => Promise.reject(withCause(this.input, error)));
  }

  /** The chance of a step from each analysed cell to each of its neighbours, under the first method. */
  async transitions(options: Partial<Options> = {}): Promise<Graph> {
    const run = this.request(options);
    return run.task(priority.request, "transitionMatrix", await wholeDirected(run, run.options.methods[0]));
  }

  /** The halves and whole counts as .h5ad files: below `folder` under Node, and as Blobs in a browser. */
  async split(
    folder: string,
    { geneSets, ...options }: Partial<Options> & Pick<Attachments, "geneSets"> = {},
    { signal, onProgress }: { signal?: AbortSignal; onProgress?(fraction: number): void } = {},
  ): Promise<SplitFiles> {
    const stop = new AbortController();
    const run = this.planned(options, AbortSignal.any([stop.signal, ...(signal ? [signal] : [])]));
    return splitFiles(run, await located(this.platform, { geneSets }), folder, onProgress).finally(() => stop.abort());
  }

  /** One gene's velocity at one place, with three views of its uncertainty, under the first method. */
  async gene(
    name: string,
    { cell, withoutCells, approaches, ...options }: Partial<Options> & StudyRequest = {},
    { signal, onUpdate }: { signal?: AbortSignal; onUpdate?(study: GeneStudy): void } = {},
  ): Promise<GeneStudy> {
    const run = this.planned(options, signal);
    return structuredClone(
      await studyGene(run, geneNamed(this.annotations, name), { cell, withoutCells, approaches }, onUpdate),
    );
  }

  /** Every edge of the pseudotime refits' spanning trees over cells. Its ends are positions in `findings.cells`. */
  async cellEdges(options: Partial<Options> = {}, { signal }: Stoppable = {}): Promise<EdgeCounts> {
    const run = this.request(options, signal);
    requireDonors(run);
    const map = cellMap(run);
    return (await Promise.all([cellTreeEdges(run, map), map]))[0];
  }

  /** A gene's spliced and unspliced expression along each lineage. */
  async trend(name: string | number, options: Partial<Options> = {}, { signal }: Stoppable = {}): Promise<TrendCurves> {
    const run = this.request(options, signal);
    const gene = run.included(typeof name === "number" ? name : geneNamed(this.annotations, name));
    const map = cellMap(run);
    return structuredClone((await Promise.all([curvesOf(run, map, [gene]), map]))[0]);
  }

  /** Depth and unspliced share in each group of a column, or of the default one. */
  depths(column?: string): GroupDepths {
    return groupDepths(this.shared, chooseGroups(this.annotations, column));
  }

  async portraits(options: Partial<Options> = {}, { signal }: Stoppable = {}): Promise<Portraits> {
    return binnedPortraits(this.request(options, signal));
  }

  /** @internal */
  async studies(options: Partial<Options>, { signal }: Stoppable): Promise<Studies> {
    return sharedStudies(this.request(options, signal));
  }

  /** One list of cells for each gene. */
  async counts(layer: Layer): Promise<GeneCounts> {
    return this.request({}).task(priority.request, "read", layer, Uint32Array.from(this.annotations.genes.keys()));
  }

  /** Stops the workers, and whatever they are doing. */
  close(): void {
    this.closing.abort(new DOMException("The data set was closed.", "AbortError"));
    this.shared.pool.close();
  }

  private completed(options: Partial<Options>): Options {
    const choosesGenes = options.topGenes !== undefined && { genes: undefined };
    return withDefaults(optionTable, { ...this.settings, ...choosesGenes, ...options });
  }

  private untilClosed({ signal, ...rest }: Watching): Watching & { signal: AbortSignal } {
    return { ...rest, signal: signal ? AbortSignal.any([this.closing.signal, signal]) : this.closing.signal };
  }

  private planned(options: Partial<Options>, signal?: AbortSignal): Run {
    const run = this.request(options, signal);
    // Never more than before, since an analysis that needs more memory may be running.
    run.limitWorkers(this.shared.pool.size);
    return run;
  }

  /** @internal */
  request(options: Partial<Options>, signal?: AbortSignal): Run {
    return new Run(this.shared, this.completed(options), this.untilClosed({ signal }).signal, {
      fixed: priority.request,
    });
  }
}
