import { picked, positionsWhere } from "../arrays.js";
import type { Core } from "../core/core.js";
import { type PerLayer, perLayer } from "../core/counts.js";
import type { MethodOptions, Points, PreprocessOptions, Selection, Twin } from "../core/fit.js";
import { InputError, listed } from "../errors.js";
import type { OwnFit } from "../input/own-fit.js";
import type { Annotations } from "../io/annotations.js";
import { type MatchedGenes, matchGenes } from "../io/gene-list.js";
import type { Subset } from "../io/h5ad/split-mark.js";
import type { Pool, Urgency } from "../pool/pool.js";
import type { TaskName, TaskResult, Tasks } from "../pool/tasks.js";
import type { Cache } from "./cache.js";
import { cellsPerGroup, chooseGroups, type Groups, groupNamed, named } from "./groups.js";
import { keptByGroup } from "./kept-groups.js";
import { geneMethod, preprocessingOperations, traits } from "./method-traits.js";
import type { Method, Options } from "./options.js";
import { boxProbabilities, type Findings, type Input, type Measure, type Results } from "./results.js";

/** What all runs on one data set share. The core here only adds up and summarises; the pool does the work. */
export interface Engine {
  core: Core;
  pool: Pool;
  /** The computer's, in bytes. */
  memory: number;
  cache: Cache;
  input: Input;
  annotations: Annotations;
  depth: PerLayer<Float32Array>;
  reduction?: Points;
  ownFit?: OwnFit;
  /** Measured when first needed. */
  productRate?: number;
  /** How many passed the latest analysis's filter, as a guide to the cost of the next. */
  filteredGenes?: number;
}

/** The order in which work is taken up: what a waiting user wants first. A stage may add a fraction to its own. */
export const priority = {
  request: -1,
  fit: 0,
  coherence: 1,
  signal: 1.6,
  checks: 2,
  lineage: 2.75,
  intervals: 3,
  pseudotime: 4,
  otherGenes: 5,
};
/** Apart from those of the refits. */
const subsampleStream = 2 ** 31;
const afterFullData = 10;
const afterUncut = 1.5;

/** A few genes, analysed as if the file had no others. Their halves are still those of the uncut run. */
export interface Cut {
  subset: Subset;
  genes: Uint32Array;
  uncut: Run;
}

interface Scope {
  leftOut?: string[];
  /** Takes the place of every task's own priority. */
  priority?: number;
  cut?: Cut;
  twin?: Twin;
}

/** One set of cells under one set of options: what every stage of an analysis is given. */
export class Run {
  readonly core: Core;
  readonly groups: Groups;
  readonly cells: Findings["cells"];
  readonly leftOut: Results["leftOut"];
  readonly selection: Selection;
  readonly listedGenes?: MatchedGenes;
  readonly preprocessing: PreprocessOptions;
  /** Stands for the cells and the preprocessing in a cache key. */
  private readonly identity: unknown;

  constructor(
    readonly engine: Engine,
    readonly options: Options,
    private readonly signal: AbortSignal,
    private readonly scope: Scope = {},
  ) {
    this.core = engine.core;
    this.groups = chooseGroups(engine.annotations, options.groups);
    const { codes, names, column } = this.groups;
    const leftOut = (scope.leftOut ?? []).map((name) => groupNamed(this.groups, name)).sort();
    const isKept = keptByGroup(options, engine.annotations, this.groups);
    const kept = positionsWhere(codes, (_, cell) => isKept(cell));
    if (kept.length === 0) throw new InputError("The kept and dropped groups (--keep, --drop) leave no cells.");
    // The typical depth is that of the kept cells, as it would be in a file of them alone.
    const depth = perLayer((layer) => picked(engine.depth[layer], kept));
    const deep = this.core.deepEnough(depth, options.minDepth).map((at) => kept[at]);
    const fraction = (options.maxCells ?? deep.length) / deep.length;
    const drawn =
      fraction < 1
        ? this.core
            .subsample(deep.length, { seed: options.seed, refit: subsampleStream, fraction })
            .map((at) => deep[at])
        : deep;
    this.leftOut = {
      byGroup: codes.length - kept.length,
      shallow: kept.length - deep.length,
      undrawn: deep.length - drawn.length,
    };
    const index = drawn.filter((cell) => !leftOut.includes(codes[cell]));
    if (index.length === 0)
      throw new InputError(
        scope.leftOut ? "Leaving out these groups leaves no cells." : "No cell is deep enough in both layers.",
      );
    const group = index.map((cell) => codes[cell]);
    this.cells = { index, group, perGroup: cellsPerGroup(group, names.length) };
    this.selection = { cells: index, half: undefined, twin: scope.twin };

    const { minSharedCounts, topGenes, genes, components, neighbours } = options;
    this.listedGenes = genes && matchGenes(genes, engine.annotations);
    const { cut } = scope;
    this.preprocessing = {
      minSharedCounts,
      topGenes,
      listedGenes: (cut ?? this.listedGenes)?.genes,
      components,
      neighbours,
      onlyListed: cut !== undefined,
      batch: options.batch === undefined ? new Uint32Array() : chooseGroups(engine.annotations, options.batch).codes,
      reduction: engine.reduction ?? { dimensions: 0, coordinates: new Float32Array() },
    };
    this.identity = [
      scope.leftOut && [column, leftOut],
      this.leftOut.byGroup > 0 && [column, options.keep, options.drop],
      options.minDepth,
      fraction < 1 && [fraction, options.seed],
      minSharedCounts,
      genes ?? topGenes,
      cut && String(cut.genes),
      scope.twin && [scope.twin.seed, scope.twin.replicate],
      options.batch,
      components,
      neighbours,
    ];
  }

  get isReduced(): boolean {
    return this.scope.leftOut !== undefined;
  }

  get isLarge(): boolean {
    return this.cells.index.length > this.core.largeDataCells;
  }

  get cut(): Cut | undefined {
    return this.scope.cut;
  }

  cutTo(subset: Subset, genes: Uint32Array): Run {
    return new Run(this.engine, this.options, this.signal, { ...this.scope, cut: { subset, genes, uncut: this } });
  }

  onTwin(twin: Twin): Run {
    return new Run(this.engine, this.options, this.signal, { ...this.scope, twin });
  }

  with(changes: Partial<Options>): Run {
    return new Run(this.engine, { ...this.options, ...changes }, this.signal, this.scope);
  }

  delayed(order: number): Run {
    return new Run(this.engine, this.options, this.signal, { ...this.scope, priority: order });
  }

  without(leftOut: string[]): Run {
    return new Run(this.engine, this.options, this.signal, { ...this.scope, leftOut });
  }

  /** Also stands for the method in a cache key, and so holds what its root depends on. */
  method(name: Method): MethodOptions & { root?: unknown } {
    const { minR2, schedule, seed, unitveloTime, root, rootCell, rootGene, time } = this.options;
    const training = {
      published: schedule === "published",
      seed,
      time: name === "unitvelo" ? unitveloTime : "",
      extrinsic: false,
    };
    const inferredBy = traits[name].root === "any" && geneMethod(this.options);
    return {
      name,
      minR2,
      training: traits[name].trained ? training : undefined,
      root: traits[name].root && (root ? [this.groups.column, root] : [rootCell, rootGene, time, inferredBy]),
    };
  }

  /** Of one fit, in units of one preprocessing. */
  cost(name: Method): number {
    const cells = this.cells.index.length;
    const { listedGenes, topGenes } = this.preprocessing;
    const genes = listedGenes?.length ?? Math.min(this.engine.filteredGenes ?? this.engine.input.genes, topGenes);
    return (
      traits[name].operations(cells, genes, this.options.schedule === "published") / cells / preprocessingOperations
    );
  }

  task<Name extends TaskName>(order: number, name: Name, ...args: Parameters<Tasks[Name]>): Promise<TaskResult<Name>> {
    return this.engine.pool.run(this.urgency(order), name, ...args);
  }

  urgency(order: number): Urgency {
    // A twin's fits and halves wait for those of the data.
    const own = this.scope.twin && order < priority.signal ? order + priority.signal : order;
    const delayed = own + (this.scope.leftOut ? afterFullData : 0) + (this.cut ? afterUncut : 0);
    return { priority: this.scope.priority ?? delayed, signal: this.signal };
  }

  holds(inputs: unknown[]): boolean {
    return this.engine.cache.has([this.identity, ...inputs]);
  }

  /** `inputs` names the step and all that it depends on besides the cells and the preprocessing options. */
  cached<Value>(inputs: unknown[], compute: () => Promise<Value>): Promise<Value> {
    return this.engine.cache.get([this.identity, ...inputs], this.signal, compute);
  }

  /** Positions among the analysed cells. */
  cellsOfGroup(group: number): Uint32Array {
    return positionsWhere(this.cells.group, (code) => code === group);
  }

  geneNamed(name: string): number {
    const gene = named(name, this.engine.annotations.genes);
    if (gene < 0) throw new InputError(`The file has no gene named ${listed([name])}.`);
    return gene;
  }

  /** By its name, or by "#" and its row number. Returns its position in the file. */
  cellNamed(name: string): number {
    const { cells } = this.engine.annotations;
    const isRow = /^#\d+$/.test(name);
    const cell = isRow ? Number(name.slice(1)) - 1 : named(name, cells);
    if (cell < 0 || cell >= cells.length) {
      throw new InputError(
        `The file has no cell ${listed([name])}. Its ${cells.length} cells are named like ${listed(cells.slice(0, 2))}.`,
      );
    }
    if (!isRow && cells.lastIndexOf(cells[cell]) !== cell)
      throw new InputError(`Several cells are named ${listed([name])}. Give a row number, such as "#${cell + 1}".`);
    return cell;
  }

  measure(cell: Float32Array): Measure {
    const byGroup = this.core.quantilesByGroup(cell, this.cells.group, this.groups.names.length, boxProbabilities);
    return { cell, median: this.core.quantile(cell, 0.5), byGroup };
  }
}

/** How a stage hands in all that it has so far, with the share of its work that is newly done. */
export type Report = (share: number, record?: (findings: Findings) => void) => void;

/** Reports progress through one step of a stage as the step's tasks finish. A cached step has no tasks. */
export class Ticks {
  reported = 0;

  constructor(
    private readonly report: Report,
    private readonly share: number,
    private readonly onLoss?: (loss: Float32Array) => void,
  ) {}

  /** Follows one of several trainings by its loss curve, which has a point for each hundredth. */
  training(among: number): (loss: Float32Array) => void {
    let points = 0;
    return (loss) => {
      const share = (this.share * (loss.length - points)) / 100 / among;
      points = loss.length;
      this.reported += share;
      this.report(share);
      this.onLoss?.(loss);
    };
  }

  all<Value>(tasks: Promise<Value>[]): Promise<Value[]> {
    return Promise.all(
      tasks.map(async (task) => {
        const value = await task;
        this.reported += this.share / tasks.length;
        this.report(this.share / tasks.length);
        return value;
      }),
    );
  }
}
