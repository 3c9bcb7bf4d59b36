import type { Findings, Results } from "../../analysis/results.js";

/** Without the names of groups that have no analysed cell, or the groups of cells that were left out. */
export function withoutLeftOut(results: Results): Results {
  const { groups, findings, without } = results;
  const { index, perGroup } = findings.cells;
  const hidden = (names: string[]): string[] =>
    names.map((name, group) => (perGroup[group] > 0 ? name : `(left out ${group + 1})`));
  const codes = new Uint32Array(groups.codes.length).fill(groups.names.length);
  for (const cell of index) codes[cell] = groups.codes[cell];
  const inTree = (found: Findings): Findings => {
    const { pseudotime } = found;
    if (!pseudotime || pseudotime.tree.clustered) return found;
    return {
      ...found,
      pseudotime: { ...pseudotime, tree: { ...pseudotime.tree, names: hidden(pseudotime.tree.names) } },
    };
  };
  return {
    ...results,
    groups: { ...groups, names: hidden(groups.names), codes },
    findings: inTree(findings),
    without: without && { ...without, findings: inTree(without.findings) },
  };
}
