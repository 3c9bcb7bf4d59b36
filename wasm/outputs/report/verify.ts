import { analyze, type Watching } from "../../analyses/analyze.js";
import type { Annotations } from "../../model/annotations.js";
import { range } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import { cellsPerGroup } from "../../model/groups.js";
import { withDefaults } from "../../model/option-table.js";
import { optionTable } from "../../model/options.js";
import type { Attached } from "../../model/recipe.js";
import type { Findings, Results } from "../../pipeline/results.js";
import type { Shared } from "../../pipeline/step.js";
import { fileNamesIn, publishable } from "./private.js";
import { storedOptions } from "./recipe.js";
import { withOnlyViews } from "./views.js";

export interface Verification {
  /** Names of parts of the findings. */
  same: string[];
  different: string[];
  /** They rest on files that a report does not hold. */
  unchecked: string[];
}

/** Bit for bit, except that every missing value is alike, and so are the two zeros of a plain number. */
function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null)
    return (a ?? undefined) === (b ?? undefined) || Object.is(a, b);
  if (a instanceof Float32Array && b instanceof Float32Array)
    return a.length === b.length && a.every((value, at) => Object.is(value, b[at]));
  const keys = new Set([...Object.keys(a), ...Object.keys(b)]) as Set<keyof typeof a>;
  return [...keys].every((key) => isSame(a[key], b[key]));
}

function needingFiles(
  { findings: { outside, pathways, ownFit } }: Results,
  { geneSets }: Attached,
): (keyof Findings)[] {
  const hasOutside = Object.keys(outside).length > 0;
  return [
    ...(hasOutside ? (["outside", "angles", "samples", "selection", "lineage", "clock", "otherFlows"] as const) : []),
    ...(pathways && !geneSets ? (["pathways", "selection"] as const) : []),
    ...(ownFit ? (["ownFit", "lineage"] as const) : []),
  ];
}

/** A file's format decides the order of its groups, which changes no value but does change every list by group. */
function inStoredOrder(annotations: Annotations, { groups, findings: { cells, samples } }: Results): Annotations {
  const columns = annotations.columns.map((column) => {
    const codes = Array.from(cells.index, (cell) => column.codes[cell]);
    const sizes = cellsPerGroup(codes, column.levels.length);
    // Groups are known by their cells. Of samples, a report holds only the sizes.
    const fitsPlace = (level: number, place: number): boolean =>
      column.name === groups.column
        ? (codes[cells.group.indexOf(place)] ?? (sizes[level] > 0 ? -1 : level)) === level
        : column.name !== samples?.column || sizes[level] === samples.cells[place];
    const left = range(column.levels.length);
    const order = column.levels.map(
      (_, place) =>
        left.splice(
          Math.max(
            0,
            left.findIndex((level) => fitsPlace(level, place)),
          ),
          1,
        )[0],
    );
    return {
      ...column,
      levels: order.map((level) => column.levels[level]),
      codes: column.codes.map((code) => order.indexOf(code)),
    };
  });
  return { ...annotations, columns };
}

/** Computes the stored results again, and compares every part. */
export async function verify(
  shared: Shared,
  stored: Results,
  attached: Attached,
  watching: Watching,
): Promise<Verification> {
  const annotations = inStoredOrder(shared.annotations, stored);
  const options = withDefaults(optionTable, storedOptions(stored, attached));
  const again = await analyze({ ...shared, annotations }, options, attached, watching).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${error.message} If the author gave tables of cells with the counts, drop those here too.`);
  });
  const partsOf = ({ findings, without, groups, options }: Results): Record<string, unknown> => ({
    ...findings,
    coherence: options.methods.map((method) => findings.coherence[method]),
    restingCoherence: options.methods.map((method) => findings.restingCoherence[method]),
    signal: options.methods.map((method) => findings.signal[method]),
    without,
    groups,
  });
  const [before, after] = [stored, again].map((results) =>
    partsOf(publishable(withOnlyViews(results, stored.views), fileNamesIn(annotations))),
  );
  const skipped: string[] = needingFiles(stored, attached);
  const names = [...new Set([before, after].flatMap((parts) => Object.keys(parts).filter((name) => parts[name])))];
  const checked = names.filter((name) => !skipped.includes(name));
  const different = checked.filter((name) => !isSame(before[name], after[name]));
  return {
    same: checked.filter((name) => !different.includes(name)),
    different,
    unchecked: names.filter((name) => skipped.includes(name)),
  };
}
