// The group in which a gene's velocity is reported.
import { InputError, listed } from "../model/errors.js";
import { groupNamed, largeEnough } from "../model/groups.js";
import type { Run } from "./run.js";

export function requireReportedGroup(run: Run): void {
  const { at } = run.options;
  if (at !== undefined && run.cells.perGroup[groupNamed(run.groups, at)] === 0)
    throw new InputError(`No cell of ${listed([at])} is analysed. They are dropped, or have too few molecules.`);
}

/** The group that the user named, else all that are large enough to stand for a gene. */
export function reportableGroups({ options: { at }, groups, cells }: Run): Uint32Array {
  return at === undefined ? largeEnough(cells.perGroup) : Uint32Array.of(groupNamed(groups, at));
}

/** Of those, the one where the gene moves fastest. */
export function groupToReport(run: Run, velocityByGroup: ArrayLike<number>): number {
  const groups = reportableGroups(run);
  const speeds = Array.from(groups, (group) => Math.abs(velocityByGroup[group]) || 0);
  return groups[speeds.indexOf(Math.max(...speeds))];
}
