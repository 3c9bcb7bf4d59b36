// What an analysis declares. docs/development.md shows how to add one.
import type { CellNames } from "../model/annotations.js";
import { scattered } from "../model/arrays.js";
import type { Options, ViewName } from "../model/options.js";
import type { Attached, Attachments } from "../model/recipe.js";
import type { Contender } from "../pipeline/contenders.js";
import type { OutsideMethod } from "../pipeline/outside.js";
import type { ByMethod, CellMap, Distribution, Findings, Results } from "../pipeline/results.js";
import type { Run } from "../pipeline/run.js";
import type { EdgeCounts } from "../runtime/core.js";
import { byName, type Json, mapValues } from "../write/json.js";

/** How a stage hands in all that it has so far, with the share of its work that is newly done. */
export type Advance = (share: number, record?: (findings: Findings) => void) => void;

export interface Stage {
  /** As the progress bar shows it. */
  name: string;
  /** In units of one preprocessing, roughly. */
  cost: number;
  work(advance: Advance): Promise<void>;
}

/** What an analysis plans its stages from. */
export interface Planning {
  run: Run;
  map: Promise<CellMap>;
  attached: Attached;
  outside: OutsideMethod[];
  /** The built-in methods, and then the outside ones. */
  contenders: Contender[];
}

/** What only the counts can add to results. A report without them has no cell names, and numbers its samples. */
export interface Names {
  cells?: CellNames;
  samples?: string[];
}

export interface AnalysisFile {
  name: string;
  /** As the Save menu shows it. */
  label: string;
  /** How it starts. That tells an earlier run's file from a user's own of the same name. */
  head: RegExp;
  isPlanned(options: Options, attached: Attachments): boolean;
  /** Nothing if the results do not have it. */
  writer(
    results: Results,
    names: Names,
    cellEdges?: () => Promise<EdgeCounts>,
  ): (() => string | Promise<string>) | undefined;
}

/** Entries that are not text, or are empty, are passed over. */
export type Sentences = (string | false | 0 | undefined)[];
export type NumberColumns = Record<string, ArrayLike<number> | undefined>;

export interface Analysis {
  /** Where its stages stand in the progress bar; one of `priority`. */
  order: number;
  /** Set if it is not run again with groups left out. */
  onlyInFull?: true;
  /** Its findings before any stage has reported. */
  blank?(): Partial<Findings>;
  /** Refuses options that do not suit the data, before any work. */
  check?(run: Run, attached: Attached): void;
  stages(planning: Planning): (Stage | false | undefined)[];
  /** Stages that the page runs only once their figures are unfolded, or the results are saved. */
  diagnostics?(run: Run, map: Promise<CellMap>): Stage[];
  /** Its part of summary.json. */
  summary(results: Results, findings: Findings, names: Names): Json;
  /** Its columns of cells.csv, for each method and in general. Values follow the analysed cells. */
  methodColumns?(findings: Findings, method: string): NumberColumns;
  cellColumns?(findings: Findings, results: Results): NumberColumns | undefined;
  /** Its columns of genes.csv, for every gene of the file, and the names that any coded column stands for. */
  geneColumns?(results: Results): Record<string, Float32Array>;
  geneLevels?(results: Results): Record<string, string[]>;
  files?: AnalysisFile[];
  /** What the command prints. The answers of all analyses come before any of their lines. */
  answers?(results: Results, findings: Findings): Sentences;
  lines(results: Results, findings: Findings): Sentences;
  /** Its part of the methods paragraph. */
  methods(results: Results): Sentences;
  /** The views that show each of its findings. A report with none of them leaves that finding out. */
  shownIn?: Partial<Record<keyof Findings, ViewName[]>>;
  /** What it puts in a report besides measures of cells and genes, for the dialog to show. */
  contents?(results: Results): Sentences;
}

export function given(sentences: Sentences): string[] {
  return sentences.filter((sentence): sentence is string => Boolean(sentence));
}

export function indented(line?: string): string | undefined {
  return line && `  ${line}`;
}

/** A stage with one result. It may report shares of its work as it goes, which add up to at most 1. */
export function single<Key extends keyof Findings>(
  name: string,
  cost: number,
  key: Key,
  compute: (advance: (share: number) => void) => Promise<Findings[Key]>,
): Stage {
  const work = async (advance: Advance): Promise<void> => {
    let left = 1;
    const value = await compute((share) => {
      left -= 0.99 * share;
      advance(0.99 * share);
    });
    advance(left, (findings) => Object.assign(findings, { [key]: value }));
  };
  return { name, cost, work };
}

/** A stage with one method's part of a result. */
export function ofMethod<Value>(
  name: string,
  cost: number,
  into: (findings: Findings) => ByMethod<Value>,
  method: string,
  compute: () => Promise<Value | undefined>,
): Stage {
  const work = async (advance: Advance): Promise<void> => {
    const value = await compute();
    advance(1, (findings) => value !== undefined && Object.assign(into(findings), { [method]: value }));
  };
  return { name, cost, work };
}

/** Columns of genes.csv from values that follow some of the genes. */
export function forAllGenes(
  { input }: Results,
  genes: ArrayLike<number> | undefined,
  columns: NumberColumns,
): Record<string, Float32Array> {
  const spread = (values?: ArrayLike<number>) => scattered(values ?? [], (values && genes) ?? [], input.genes);
  return Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, spread(values)]));
}

export function groupMedians({ groups }: Results, measures: Record<string, Distribution | undefined>): Json {
  return byName(groups.names.map((name, group) => [name, mapValues(measures, ({ byGroup }) => byGroup[group][2])]));
}
