// Pseudotime's part of summary.json and cells.csv, and its own two tables.
import { inNameOrder, range, scattered } from "../../model/arrays.js";
import type { Findings, Results } from "../../pipeline/results.js";
import type { EdgeCounts } from "../../runtime/core.js";
import { columnsOf, csv } from "../../write/csv.js";
import { byName, type Json, snakeKeys } from "../../write/json.js";
import type { Agreements, Comparisons, Part, Pseudotime, Tree } from "./results.js";
import { doubtInWords, failureCauses, fittedRefits } from "./words.js";

function medians({ spearmanMedian, displacementMedian, pairwiseMedian }: Agreements): Json {
  return snakeKeys({ spearmanMedian, displacementMedian, pairwiseMedian }) as Json;
}

function partsSummary(names: string[], parts: Part[] = []): Json {
  return byName(
    parts.map((part) => [
      names[part.node],
      { cells: part.cells.length, ...medians(part), rank_spread_median: part.spreadMedian },
    ]),
  );
}

function comparisonsSummary({ fractions, parameters, trajectories }: Comparisons): Json {
  return {
    fractions: fractions?.map((row) => ({
      fraction: row.fraction,
      refits: row.refits,
      ...medians(row),
      ...(snakeKeys(row.diagnostics) as Json),
    })),
    parameters: snakeKeys(parameters),
    trajectories: trajectories && {
      pairs: trajectories.pairs,
      failures: Object.fromEntries(trajectories.fits.map(({ trajectory, failure }) => [trajectory, failure])),
    },
  };
}

function edgeRows({ from, to, inReference, fits, of, frequency }: EdgeCounts, name: (node: number) => string | number) {
  return range(from.length).map((at) => ({
    from: name(from[at]),
    to: name(to[at]),
    in_full_fit: inReference[at],
    fits: fits[at],
    of: of[at],
    frequency: frequency[at],
  }));
}

function groupEdgeRows(tree: Tree) {
  const { edges, names } = tree;
  const rows = edgeRows(edges, (node) => names[node]).map((row, at) => ({
    ...(row.from < row.to ? row : { ...row, from: row.to, to: row.from }),
    doubt: doubtInWords(tree, edges.from[at], edges.to[at]),
  }));
  return inNameOrder(rows, ({ from, to }) => `${from}\0${to}`);
}

export function pseudotimeSummary({ groups, options }: Results, findings: Findings, found: Pseudotime): Json {
  const { root, end, refits, tree, cellTree, within } = found;
  const row = (cell: number): number => findings.cells.index[cell] + 1;
  return {
    trajectory: options.trajectory,
    perturbation: options.perturbation,
    preprocessing: options.holdPreprocessing ? "held fixed" : "refitted",
    oriented: found.oriented,
    root: {
      doubt: found.rootDoubt,
      rule: root.rule,
      found: root.redone ? "in every refit" : "once",
      group: groups.names[root.group],
      share_in_group: root.share,
      cells: root.cells,
      row: row(root.cell),
    },
    end: end === undefined ? undefined : { group: groups.names[findings.cells.group[end]], row: row(end) },
    ...medians(found),
    rank_spread_median: found.spread.median,
    fewest_shared_cells: found.shared.length > 0 ? Math.min(...found.shared) : null,
    between_halves: found.betweenHalves && medians(found.betweenHalves),
    refits: refits.length,
    ...(snakeKeys(found.diagnostics) as Json),
    failure_causes: failureCauses(found),
    components: found.components,
    unreachable_cells: found.unreachable,
    groups: byName(groups.names.map((name, group) => [name, { rank_spread_median: found.spread.byGroup[group][2] }])),
    within_groups: partsSummary(tree.names, within?.groups),
    within_lineages: partsSummary(tree.names, within?.lineages),
    tree: {
      nodes: tree.clustered ? "clusters" : "groups",
      kind: tree.guidance?.tips.length ? "lineages" : "adjacency",
      terminal_states: Array.from(tree.guidance?.tips ?? [], (node) => tree.names[node]).sort(),
      lineages: inNameOrder(
        tree.lineages.map(({ nodes }) => Array.from(nodes, (node) => tree.names[node])),
        String,
      ),
      edges: groupEdgeRows(tree),
      jaccard_median: tree.jaccardMedian,
    },
    cell_tree: { jaccard_median: cellTree?.jaccardMedian },
    comparisons: findings.comparisons && comparisonsSummary(findings.comparisons),
  };
}

export function pseudotimeColumns({
  pseudotime,
  comparisons,
}: Findings): Record<string, ArrayLike<number> | undefined> {
  if (!pseudotime) return {};
  const { time, rank, rankLow, rankHigh, held, tree, within } = pseudotime;
  const ranksOf = (prefix: string, parts: Part[]) =>
    Object.entries({ rank: "rank", rank_low: "rankLow", rank_high: "rankHigh" } as const).map(([name, field]) => {
      const [values, cells] = [field, "cells" as const].map((key) => parts.flatMap((part) => [...part[key]]));
      return [`${prefix}_${name}`, scattered(values, cells, time.length)] as const;
    });
  const lineageName = (tip: number): string => `lineage_${tree.names[tip]}`;
  return {
    pseudotime: time,
    pseudotime_oriented: time.map(() => Number(pseudotime.oriented)),
    rank,
    rank_low: rankLow,
    rank_high: rankHigh,
    refits: held,
    cluster: tree.clustered ? tree.group.map((node) => node + 1) : undefined,
    ...byName<ArrayLike<number> | undefined>([
      ...ranksOf("group", within?.groups ?? []),
      ...(within?.lineages ?? []).flatMap((part) => ranksOf(lineageName(part.node), [part])),
      ...tree.lineages.map(({ nodes, time }) => [`${lineageName(nodes[nodes.length - 1])}_time`, time] as const),
      ...(comparisons?.trajectories?.fits ?? []).map(({ trajectory, rank }) => [`rank_${trajectory}`, rank] as const),
    ]),
  };
}

/** Without names, as in a report, cells are numbered from 1. */
function cellNamer({ cells }: Findings, names?: string[]): (cell: number) => string | number {
  return (cell) => names?.[cells.index[cell]] ?? cells.index[cell] + 1;
}

export function refitsCsv(findings: Findings, { refits, tree }: Pseudotime, names?: string[]): string {
  const cellName = cellNamer(findings, names);
  const fitted = refits.map((refit) => fittedRefits([refit]).at(0));
  const column = (value: (refit: NonNullable<(typeof fitted)[0]>) => string | number | undefined) =>
    fitted.map((refit) => refit && value(refit));
  const tips = (nodes: number[]): string =>
    nodes
      .map((node) => tree.names[node])
      .sort()
      .join("; ");
  return csv({
    refit: refits.map(({ number }) => number),
    drawn_cells: refits.map(({ drawn }) => drawn),
    shared_cells: column(({ shared }) => shared),
    spearman: column(({ spearman }) => spearman),
    displacement: column(({ displacement }) => displacement),
    pairwise: column(({ pairwise }) => pairwise),
    tree_jaccard: column(({ treeJaccard }) => treeJaccard),
    cell_tree_jaccard: column(({ cellTreeJaccard }) => cellTreeJaccard),
    root: column(({ root }) => cellName(root)),
    root_group: column(({ root }) => tree.names[tree.group[root]]),
    root_rank: column(({ rootRank }) => rootRank),
    root_moved: column(({ rootMoved }) => Number(rootMoved)),
    reversed: column(({ reversed }) => Number(reversed)),
    components: column(({ components }) => components),
    unreachable_cells: column(({ unreachable }) => unreachable),
    branches_gained: column(({ gained }) => tips(gained)),
    branches_lost: column(({ lost }) => tips(lost)),
    failure: refits.map((refit) => ("failure" in refit ? refit.failure : undefined)),
  });
}

/** The tree over groups, then the tree over cells if its edges are given. */
export function edgesCsv(findings: Findings, { tree }: Pseudotime, cells?: EdgeCounts, names?: string[]): string {
  return csv(
    columnsOf([
      ...groupEdgeRows(tree).map((row) => ({ tree: "groups", ...row })),
      ...(cells ? edgeRows(cells, cellNamer(findings, names)).map((row) => ({ tree: "cells", ...row })) : []),
    ]),
  );
}
