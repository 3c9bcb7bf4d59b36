// Which of the input's cells are analysed.
import { picked, positionsWhere } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { cellsPerGroup, chooseGroups, type Groups, groupNamed } from "../model/groups.js";
import { keptByGroup } from "../model/kept-groups.js";
import { perLayer } from "../model/layers.js";
import type { Options } from "../model/options.js";
import type { Findings, Results } from "./results.js";
import type { Shared } from "./step.js";

/** The random stream of `maxCells`. Those of the pseudotime refits count up from zero. */
const subsampleStream = 2 ** 31;

export interface AnalysedCells extends Pick<Results, "leftOut"> {
  groups: Groups;
  cells: Findings["cells"];
}

/** `without` names the groups that `leaveOut` takes from the cells of the full analysis. */
export function chooseCells(shared: Shared, options: Options, without?: string[]): AnalysedCells {
  const { core, annotations } = shared;
  const groups = chooseGroups(annotations, options.groups);
  const { codes, names } = groups;
  const isKept = keptByGroup(options, annotations, groups);
  const kept = positionsWhere(codes, (_, cell) => isKept(cell));
  if (kept.length === 0) throw new InputError("The kept and dropped groups (--keep, --drop) leave no cells.");
  // The typical depth is that of the kept cells, as it would be in a file of them alone.
  const depth = perLayer((layer) => picked(shared.depth[layer], kept));
  const deep = core.deepEnough(depth, options.minDepth).map((at) => kept[at]);
  const fraction = (options.maxCells ?? deep.length) / deep.length;
  const subsampling = { seed: options.seed, refit: subsampleStream, fraction };
  const drawn = fraction < 1 ? core.subsample(deep.length, subsampling).map((at) => deep[at]) : deep;
  const taken = (without ?? []).map((name) => groupNamed(groups, name));
  const index = drawn.filter((cell) => !taken.includes(codes[cell]));
  if (index.length === 0)
    throw new InputError(
      without ? "Leaving out these groups leaves no cells." : "No cell is deep enough in both layers.",
    );
  if (without && index.length === drawn.length)
    throw new InputError(`No analysed cell is in ${listed(without)}, so there is nothing to leave out (--leave-out).`);
  const group = index.map((cell) => codes[cell]);
  return {
    groups,
    cells: { index, group, perGroup: cellsPerGroup(group, names.length) },
    leftOut: {
      byGroup: codes.length - kept.length,
      shallow: kept.length - deep.length,
      undrawn: deep.length - drawn.length,
    },
  };
}
