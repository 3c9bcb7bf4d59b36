// Which of the input's cells are analysed.
import { isPlaced } from "../model/annotations.js";
import { inNameOrder, picked, positionsWhere } from "../model/arrays.js";
import { drawnGroups } from "../model/drawn-groups.js";
import { InputError, listed } from "../model/errors.js";
import { cellsPerGroup, fewestCellsInGroup, type Groups, groupNamed, sampleGroups } from "../model/groups.js";
import { keptGroups } from "../model/kept-groups.js";
import { perLayer } from "../model/layers.js";
import { chooseMap } from "../model/maps.js";
import type { Options } from "../model/options.js";
import type { Findings, Loss, Results } from "./results.js";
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
  const { groups, isKept } = keptGroups(
    options,
    annotations,
    drawnGroups(options.drawn, shared.input, annotations.cells),
  );
  const { codes, names } = groups;
  const inGroups = positionsWhere(codes, (_, cell) => isKept(cell));
  const map = annotations.embeddings.find(({ name }) => name === chooseMap(annotations, options.map));
  const kept = inGroups.filter((cell) => !map || isPlaced(map, cell));
  if (kept.length === 0) throw new InputError("The kept and dropped groups (--keep, --drop) leave no cells.");
  // The typical depth is that of the kept cells, as it would be in a file of them alone.
  const depth = perLayer((layer) => picked(shared.depth[layer], kept));
  const samples = sampleGroups(annotations, options, kept);
  const [sample, ownGroup] = [samples?.codes, codes].map((own) => kept.map((cell) => own?.[cell] ?? 0));
  const deep = core
    .deepEnough(depth, options.minDepth, sample, ownGroup, groups.ungrouped ?? names.length)
    .map((at) => kept[at]);
  const fraction = (options.maxCells ?? deep.length) / deep.length;
  const subsampling = { seed: options.seed, refit: subsampleStream, fraction };
  const subsampled = fraction < 1 ? core.subsample(deep.length, subsampling).map((at) => deep[at]) : deep;
  const taken = (without ?? []).map((name) => groupNamed(groups, name));
  const index = subsampled.filter((cell) => !taken.includes(codes[cell]));
  if (index.length === 0)
    throw new InputError(
      without ? "Leaving out these groups leaves no cells." : "No cell is deep enough in both layers.",
    );
  if (without && index.length === subsampled.length)
    throw new InputError(`No analysed cell is in ${listed(without)}, so there is nothing to leave out (--leave-out).`);
  const losses = [
    ...(groups.column === undefined || groups.column === samples?.column ? [] : lossesIn(groups, kept, deep, false)),
    ...(samples ? lossesIn(samples, kept, deep, true) : []),
  ];
  return {
    groups,
    cells: cellsIn(groups, index),
    leftOut: {
      byGroup: codes.length - inGroups.length,
      shallow: kept.length - deep.length,
      undrawn: deep.length - subsampled.length,
      ...(kept.length < inGroups.length && { unplaced: inGroups.length - kept.length }),
      ...(losses.length > 0 && { shallowFrom: losses }),
    },
  };
}

/** `index` holds positions in the file. */
export function cellsIn({ codes, names }: Groups, index: Uint32Array): Findings["cells"] {
  const group = index.map((cell) => codes[cell]);
  const perGroup = cellsPerGroup(group, names.length);
  const isSmall = (cells: number): boolean => cells > 0 && cells < fewestCellsInGroup;
  const small = perGroup.every((cells) => cells < fewestCellsInGroup) ? [] : [...positionsWhere(perGroup, isSmall)];
  return { index, group, perGroup, setAside: small.length > 0 ? small : undefined };
}

function lossesIn({ names, codes }: Groups, before: Uint32Array, after: Uint32Array, isSample: boolean): Loss[] {
  const [had, has] = [before, after].map((cells) =>
    cellsPerGroup(
      cells.map((cell) => codes[cell]),
      names.length,
    ),
  );
  const losses = names.map((name, code) => ({ isSample, code, name, lost: had[code] - has[code], of: had[code] }));
  return inNameOrder(losses, ({ name }) => name).filter(({ lost }) => lost > 0);
}
