// Which cells and samples each condition has.
import { type Column, numberedSample } from "../../model/annotations.js";
import { inNameOrder, positionsWhere } from "../../model/arrays.js";
import { InputError, listed } from "../../model/errors.js";
import { chooseGroups, named } from "../../model/groups.js";
import type { Run } from "../../pipeline/run.js";
import { samplesOf } from "../direction/samples.js";

const mostConditions = 8;
const controlName =
  /(^|[^a-z])(wt|wild.?type|control|ctr?l|untreated|vehicle|dmso|mock|healthy|normal|sham|(sg|sh|si)?ntc?|non.?targeting|scrambled?)($|[^a-z])/i;

/** The names of the columns, other than that of the groups, that have a fitting number of values. */
export function usableAsConditions(columns: Pick<Column, "name" | "levels">[], groups?: string): string[] {
  return columns.flatMap(({ name, levels }) =>
    name !== groups && levels.length > 1 && levels.length <= mostConditions ? [name] : [],
  );
}

export function likelyConditionColumns(names: string[]): string[] {
  return names.filter((name) => /condition|genotype|treat|stim|disease|perturb/i.test(name));
}

export interface ConditionDesign {
  column: string;
  /** The baseline comes first. */
  names: string[];
  ofCell: Uint32Array;
  /** Each condition's positions among the analysed cells. */
  members: Uint32Array[];
  samplesColumn?: string;
  /** Each analysed cell's sample. One that spans conditions counts as another sample in each. */
  sample: Uint32Array;
  hasSample(cell: number): boolean;
}

/** Refuses conditions that do not suit the data. */
export function conditionDesign(run: Run): ConditionDesign | undefined {
  const { options, shared, cells } = run;
  if (options.conditions === undefined) return undefined;
  const { column = "", names: levels, codes, ungrouped } = chooseGroups(shared.annotations, options.conditions);
  if (column === run.groups.column)
    throw new InputError(
      `${listed([column])} cannot be both the conditions (--conditions) and the groups. Choose other groups (--groups), such as cell types.`,
    );
  const present = [...new Set(cells.index.map((cell) => codes[cell]))].filter((code) => code !== ungrouped);
  const sorted = inNameOrder(present, (code) => levels[code].replace(/\d+/, (digits) => digits.padStart(12, "0")));
  const known = sorted.map((code) => levels[code]);
  if (known.length < 2 || known.length > mostConditions)
    throw new InputError(
      `Conditions (--conditions) need from 2 to ${mostConditions} values among the analysed cells, and ${listed([column])} has ${known.length}.`,
    );
  const { baseline = known.find((name) => controlName.test(name)) ?? known[0] } = options;
  // A report numbers the samples that are named after files.
  const first = sorted[named(baseline, known)] ?? sorted.find((code) => numberedSample(code) === baseline);
  if (first === undefined)
    throw new InputError(`There is no condition named ${listed([baseline])} (--baseline). They are ${listed(known)}.`);
  const order = [first, ...sorted.filter((code) => code !== first)];
  const ofCell = cells.index.map((cell) => (order.includes(codes[cell]) ? order.indexOf(codes[cell]) : order.length));
  const samples = samplesOf(run);
  return {
    column,
    names: order.map((code) => levels[code]),
    ofCell,
    members: order.map((_, at) => positionsWhere(ofCell, (own) => own === at)),
    samplesColumn: samples?.column,
    sample: ofCell.map((own, cell) => own + (order.length + 1) * (samples?.codes[cell] ?? 0)),
    hasSample: (cell) => samples?.ungrouped === undefined || samples.codes[cell] !== samples.ungrouped,
  };
}

export function sampleCount({ members, sample, hasSample }: ConditionDesign, condition: number): number {
  return Math.max(1, new Set(members[condition].filter(hasSample).map((cell) => sample[cell])).size);
}
