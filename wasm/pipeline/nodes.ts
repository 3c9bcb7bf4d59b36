// The groups that a trajectory passes through: the user's own, or else computed clusters.
import { range } from "../model/arrays.js";
import type { Nodes } from "../runtime/core.js";
import { type Run, wholeSample } from "./run.js";
import { priority } from "./step.js";

export type NamedNodes = Nodes & { names: string[]; clustered: boolean };

/** A computed cluster has about this many cells at the least. */
const cellsPerCluster = 10;
/** With more cells than this outside them, the groups no longer trace the trajectory. */
const mostUngroupedShare = 0.1;

export async function nodesOf(run: Run): Promise<NamedNodes> {
  const { names, ungrouped } = run.groups;
  const labelled = names.slice(0, ungrouped);
  const { perGroup, index } = run.cells;
  const isCovered = (perGroup[labelled.length] ?? 0) <= mostUngroupedShare * index.length;
  if (isCovered && labelled.filter((_, group) => perGroup[group] > 0).length > 1)
    return { ofCell: run.cells.group, count: labelled.length, names: labelled, clustered: false };
  const { seed, clusters } = run.options;
  const count = Math.max(2, Math.min(clusters, Math.floor(run.cells.index.length / cellsPerCluster)));
  const { scores } = (await wholeSample(run)).preprocessed;
  const nodes = await run.cachedTask(priority.checks, "kMeans", scores, count, seed);
  return { ...nodes, names: range(nodes.count).map((node) => `Cluster ${node + 1}`), clustered: true };
}
