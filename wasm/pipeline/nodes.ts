// The groups that a trajectory passes through: the user's own, or else computed clusters.
import { range } from "../model/arrays.js";
import { cellsPerGroup } from "../model/groups.js";
import type { Nodes } from "../runtime/core.js";
import { type Run, wholeSample } from "./run.js";
import { priority } from "./step.js";

export type NamedNodes = Nodes & { names: string[]; clustered: boolean };

/** A computed cluster has about this many cells at the least. */
const cellsPerCluster = 10;
/** With more cells than this outside them, the groups no longer trace the trajectory. */
const mostUngroupedShare = 0.5;

export function groupNodes({ namedGroups, groups }: Run): NamedNodes {
  return { ...namedGroups, names: groups.names.slice(0, namedGroups.count), clustered: false };
}

export async function nodesOf(run: Run): Promise<NamedNodes> {
  const own = groupNodes(run);
  const sizes = cellsPerGroup(own.ofCell, own.count + 1);
  const isCovered = sizes[own.count] <= mostUngroupedShare * own.ofCell.length;
  if (isCovered && sizes.slice(0, -1).filter(Boolean).length > 1) return own;
  const { seed, clusters } = run.options;
  const count = Math.max(2, Math.min(clusters, Math.floor(run.cells.index.length / cellsPerCluster)));
  const { scores } = (await wholeSample(run)).preprocessed;
  const nodes = await run.cachedTask(priority.checks, "kMeans", scores, count, seed);
  return { ...nodes, names: range(nodes.count).map((node) => `k-means ${node + 1}`), clustered: true };
}
