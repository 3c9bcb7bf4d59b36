import { positionsWhere } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { groupNamed } from "../model/groups.js";
import { cellNamed, geneNamed } from "../model/names.js";
import { rootRuleOf } from "../model/pseudotime-options.js";
import type { Run } from "./run.js";
import { timePointsOf } from "./time-points.js";

function keptGroup(run: Run, name: string, role: string): Uint32Array {
  const region = run.cellsOfGroup(groupNamed(run.groups, name));
  if (region.length === 0)
    throw new InputError(`The ${role} group ${listed([name])} is left out. Choose another ${role}, or keep the group.`);
  return region;
}

/** The root group, the root cell or the earliest time, if the user named one. Refuses any rule that does not suit the data. */
export function namedRootRegion(run: Run): Uint32Array | undefined {
  const { root, rootCell, rootGene } = run.options;
  if (rootRuleOf(run.options) === "time")
    return positionsWhere(timePointsOf(run)?.ofCell ?? [], (point) => point === 0);
  if (rootGene !== undefined) run.included(geneNamed(run.shared.annotations, rootGene));
  if (rootCell === undefined) return root === undefined ? undefined : keptGroup(run, root, "root");
  const cell = run.cells.index.indexOf(cellNamed(run.shared.annotations, rootCell));
  if (cell < 0)
    throw new InputError("The root cell is left out, with its group or for having too few molecules. Choose another.");
  return Uint32Array.of(cell);
}

export function namedEndRegion(run: Run): Uint32Array | undefined {
  const { root, end } = run.options;
  if (end === undefined) return undefined;
  if (root !== undefined && groupNamed(run.groups, root) === groupNamed(run.groups, end))
    throw new InputError("The end group is the root group. Choose another end.");
  return keptGroup(run, end, "end");
}
