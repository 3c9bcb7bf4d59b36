import { positionsWhere } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { excludedGenes } from "../model/excluded-genes.js";
import { type MatchedGenes, matchGenes } from "../model/gene-list.js";
import { cellsPerGroup, chooseGroups, type Groups } from "../model/groups.js";
import { geneMethod, preprocessingOperations, traits } from "../model/method-traits.js";
import { needsSignal } from "../model/needs.js";
import type { Method, Options } from "../model/options.js";
import type { GeneSubset } from "../model/split-mark.js";
import type { MethodOptions, Nodes, Prepared } from "../runtime/core.js";
import { affordableCells, affordableWorkers, type Job, plannedBytes } from "../runtime/memory.js";
import { type AnalysedCells, chooseCells } from "./cells.js";
import { boxProbabilities, type Findings, type Measure, type Results } from "./results.js";
import { prepared, preprocessedWith, type Sample, type SplitPlan } from "./samples.js";
import { type Pace, priority, type Shared, Work } from "./step.js";

const afterFullData = 10;
const afterUncut = 1.5;

/** A few genes, analysed as if the file had no others. Their halves are still those of the uncut sample. */
export interface Cut {
  subset: GeneSubset;
  genes: Uint32Array;
}

interface Scope extends Pace, Pick<Sample, "twin" | "thinned"> {
  chosen?: AnalysedCells;
  excluded?: MatchedGenes;
  isReduced?: boolean;
  cut?: Cut;
}

/** One set of cells under one set of options. A stage turns it into the inputs of its steps. */
export class Run extends Work {
  readonly groups: Groups;
  readonly cells: Findings["cells"];
  readonly leftOut: Results["leftOut"];
  readonly listedGenes?: MatchedGenes;
  readonly excluded?: MatchedGenes;
  /** All counts of its cells: with every gene, and with the genes of its cut if it has one. */
  readonly uncut: Sample;
  readonly whole: Sample;

  constructor(
    shared: Shared,
    readonly options: Options,
    signal: AbortSignal,
    readonly scope: Scope = {},
  ) {
    super(shared, signal, { fixed: scope.fixed, delay: scope.delay, ofTwin: scope.twin !== undefined });
    ({ groups: this.groups, cells: this.cells, leftOut: this.leftOut } = scope.chosen ?? chooseCells(shared, options));
    const { minSharedCounts, topGenes, genes, excludeGenes, components, neighbours, batch } = options;
    this.listedGenes = genes && matchGenes(genes, shared.annotations);
    if (excludeGenes?.length) this.excluded = scope.excluded ?? excludedGenes(excludeGenes, shared.annotations);
    const preprocessing = {
      ...{ minSharedCounts, topGenes, components, neighbours },
      listedGenes: this.listedGenes?.genes,
      onlyListed: false,
      batch: batch === undefined ? new Uint32Array() : chooseGroups(shared.annotations, batch).codes,
      reduction: shared.reduction ?? { dimensions: 0, coordinates: new Float32Array() },
    };
    const { twin, thinned, cut } = scope;
    this.uncut = { cells: this.cells.index, preprocessing, excludedGenes: this.excluded?.genes, twin, thinned };
    this.whole = cut ? preprocessedWith(this.uncut, { listedGenes: cut.genes, onlyListed: true }) : this.uncut;
  }

  cutTo(subset: GeneSubset, genes: Uint32Array): Run {
    return this.with({}, { cut: { subset, genes }, delay: (this.pace.delay ?? 0) + afterUncut });
  }

  /** The run as it would be on the counts of a resting twin. */
  onTwin(replicate: number): Run {
    return this.with({}, { twin: { of: this.whole, seed: this.options.seed, replicate } });
  }

  /** The same analysis without the groups of `leaveOut`, if there are any. */
  reduced(): Run | undefined {
    if (!this.options.leaveOut?.length) return undefined;
    const chosen = chooseCells(this.shared, this.options, this.options.leaveOut);
    return this.with({}, { chosen, isReduced: true, delay: afterFullData });
  }

  /** `positions` are among the analysed cells. */
  ofSomeCells(positions: Uint32Array, scope: Scope): Run {
    const { groups, leftOut } = this;
    const [index, group] = [this.cells.index, this.cells.group].map((values) => positions.map((cell) => values[cell]));
    const cells = { ...this.cells, index, group, perGroup: cellsPerGroup(group, groups.names.length) };
    return this.with({}, { ...scope, chosen: { groups, leftOut, cells } });
  }

  /** The cells stay the same. */
  with(changes: Partial<Options>, scope: Scope = {}): Run {
    return new Run(this.shared, { ...this.options, ...changes }, this.signal, {
      ...this.scope,
      chosen: this,
      excluded: this.excluded,
      ...scope,
    });
  }

  /** All genes of the file but the excluded ones. */
  get includedGenes(): Uint32Array {
    const excluded = new Set(this.excluded?.genes);
    return Uint32Array.from(this.shared.annotations.genes.keys()).filter((gene) => !excluded.has(gene));
  }

  /** Refuses a gene that is excluded. */
  included(gene: number): number {
    if (!this.excluded?.genes.includes(gene)) return gene;
    throw new InputError(`The gene ${listed([this.shared.annotations.genes[gene]])} is excluded (--exclude-genes).`);
  }

  method(name: Method): MethodOptions & { name: Method } {
    const { minR2, schedule, seed, unitveloTime } = this.options;
    const time = name === "unitvelo" ? unitveloTime : "";
    const training = { published: schedule === "published", seed, time, extrinsic: false };
    return { name, minR2, training: traits[name].trained ? training : undefined };
  }

  /** About how many genes a fit has. */
  get geneCount(): number {
    const { listedGenes, topGenes } = this.whole.preprocessing;
    return Math.min(this.shared.input.genes, listedGenes?.length ?? topGenes);
  }

  /** Of one fit, in units of one preprocessing. */
  cost(name: Method): number {
    const cells = this.cells.index.length;
    const genes = Math.min(this.shared.filteredGenes ?? this.geneCount, this.geneCount);
    return (
      traits[name].operations(cells, genes, this.options.schedule === "published") / cells / preprocessingOperations
    );
  }

  /** Whether there are too many cells for a worker to hold their velocities. */
  get isVast(): boolean {
    return this.cells.index.length > this.core.vastDataCells;
  }

  /** Of so many cells, how many have their velocities kept: all, or a sample of vast data. */
  heldCells(cells = this.cells.index.length): number {
    return cells > this.core.vastDataCells ? this.core.vastDataCells / 2 : cells;
  }

  requireNotVast(): void {
    if (!this.isVast) return;
    const { vastDataCells } = this.core;
    const maxCells = affordableCells({ ...this.job, cells: vastDataCells }, this.shared.memory);
    throw new InputError(
      `With more than ${vastDataCells} cells, velosplit measures only the coherence and the signal of the stochastic and steady-state models (--only coherence,signal). ` +
        `For anything else, take a random ${maxCells} of these ${this.cells.index.length} cells (--max-cells).`,
      { maxCells },
    );
  }

  private get job(): Job {
    const { pool, input } = this.shared;
    return {
      options: this.options,
      cells: this.cells.index.length,
      genes: this.geneCount,
      packedBytes: pool.counts?.length ?? 0,
      cellsInFile: input.cells,
      sharesCounts: !(pool.counts?.buffer instanceof ArrayBuffer),
      cacheBytes: this.shared.cache.mostBytes,
      heldCells: (cells) => this.heldCells(cells),
    };
  }

  get plannedBytes(): number {
    return plannedBytes(this.job, this.shared.pool.size);
  }

  /** Uses no more workers than the memory allows. */
  limitWorkers(most = Number.POSITIVE_INFINITY): void {
    if (!suitsVastData(this.options)) this.requireNotVast();
    this.shared.pool.limit(Math.min(most, affordableWorkers(this.job, this.shared.memory)));
  }

  /** How many groups have a name, and each cell's; it is that number for a cell with none, or one that is set aside. */
  get namedGroups(): Nodes {
    const count = this.groups.ungrouped ?? this.groups.names.length;
    return { count, ofCell: this.cells.group.map((group) => (this.cells.setAside?.includes(group) ? count : group)) };
  }

  /** Positions among the analysed cells. */
  cellsOfGroup(group: number): Uint32Array {
    return positionsWhere(this.cells.group, (code) => code === group);
  }

  measure(cell: Float32Array): Measure {
    const byGroup = this.core.quantilesByGroup(cell, this.cells.group, this.groups.names.length, boxProbabilities);
    for (const group of this.cells.setAside ?? []) byGroup[group].fill(Number.NaN);
    return { cell, median: this.core.quantile(cell, 0.5), byGroup };
  }
}

function suitsVastData(options: Options): boolean {
  const { only, methods, leaveOut } = options;
  return (
    only.every((name) => name === "coherence" || name === "signal") &&
    !needsSignal({ ...options, only: [] }) &&
    !leaveOut?.length &&
    [...methods, geneMethod(options)].every((name) => !traits[name].slow)
  );
}

export function halfOf(run: Run, replicate: number, side: number, dispersion = run.options.dispersion): Sample {
  return { ...run.whole, half: { split: splitOf(run, replicate, dispersion), side } };
}

export function splitOf({ uncut, options }: Run, replicate: number, dispersion = options.dispersion): SplitPlan {
  return { of: uncut, dispersion, seed: options.seed, replicate };
}

export function wholeSample(run: Run): Promise<Prepared> {
  return prepared(run, run.whole, priority.fit).catch((error) => {
    if (!(error instanceof InputError) || run.leftOut.shallow === 0) throw error;
    throw new InputError(
      `${error.message} Cells left out for having too few molecules (--min-depth): ${run.leftOut.shallow}.`,
    );
  });
}
