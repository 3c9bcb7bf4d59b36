import { InputError } from "../errors.js";
import { withoutLeftOut } from "../io/report/left-out.js";
import type { Options } from "./options.js";
import type { Findings, Results } from "./results.js";

export interface Verdict {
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

function needingFiles({ findings: { outside, pathways, ownFit } }: Results): (keyof Findings)[] {
  const hasOutside = Object.keys(outside).length > 0;
  return [
    ...(hasOutside ? (["outside", "angles", "samples", "selection", "lineage", "clock"] as const) : []),
    ...(pathways ? (["pathways", "selection"] as const) : []),
    ...(ownFit ? (["ownFit", "lineage"] as const) : []),
  ];
}

/** Runs the stored options again through `analyze`, and compares every part. */
export async function verify(stored: Results, analyze: (options: Options) => Promise<Results>): Promise<Verdict> {
  const again = await analyze({
    ...stored.options,
    informativeSet: undefined,
    positive: undefined,
    negative: undefined,
  }).catch((error) => {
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
  const [before, after] = [stored, again].map(withoutLeftOut).map(partsOf);
  const skipped: string[] = needingFiles(stored);
  const names = [...new Set([before, after].flatMap((parts) => Object.keys(parts).filter((name) => parts[name])))];
  const checked = names.filter((name) => !skipped.includes(name));
  const different = checked.filter((name) => !isSame(before[name], after[name]));
  return {
    same: checked.filter((name) => !different.includes(name)),
    different,
    unchecked: names.filter((name) => skipped.includes(name)),
  };
}
