// What a report without counts must not give away.
import { type Annotations, type Column, numberedSample, sampleColumnOf } from "../../model/annotations.js";
import { named, namesIn } from "../../model/groups.js";
import { optionsNaming } from "../../model/options.js";
import type { Findings, Results } from "../../pipeline/results.js";

function withGroupNames(results: Results, rename: (names: string[]) => string[]): Results {
  const { groups, findings, without } = results;
  const inTree = (found: Findings): Findings => {
    const { pseudotime } = found;
    if (!pseudotime || pseudotime.tree.clustered) return found;
    return {
      ...found,
      pseudotime: { ...pseudotime, tree: { ...pseudotime.tree, names: rename(pseudotime.tree.names) } },
    };
  };
  return {
    ...results,
    groups: { ...groups, names: rename(groups.names) },
    findings: inTree(findings),
    without: without && { ...without, findings: inTree(without.findings) },
  };
}

/** Numbers the samples, whose names are those of files. `groupNamed` knows them by their numbers too. */
function withSamplesNumbered(results: Results, { name: column, levels }: Pick<Column, "name" | "levels">): Results {
  const { options, groups, findings } = results;
  const numbered = (name: string): string => (named(name, levels) < 0 ? name : numberedSample(named(name, levels)));
  const inEntry = (entry: string): string => {
    const start = entry.toLowerCase().startsWith(`${column}=`) ? column.length + 1 : 0;
    if (start === 0 && groups.column !== column) return entry;
    return entry.slice(0, start) + namesIn(entry.slice(start), levels).map(numbered).join(",");
  };
  const changes = optionsNaming("group", "groups").map((name) => {
    const value = options[name] as string | string[] | undefined;
    return [name, typeof value === "string" ? inEntry(value) : value?.map(inEntry)];
  });
  const clock = findings.clock?.column === column && { ...findings.clock, points: findings.clock.points.map(numbered) };
  const conditions = findings.conditions?.column === column && {
    ...findings.conditions,
    each: findings.conditions.each.map((condition) => ({ ...condition, name: numbered(condition.name) })),
  };
  const namesFile = options.conditions !== undefined && named(options.conditions, [column]) >= 0;
  const baseline = options.baseline && namesFile ? numbered(options.baseline) : options.baseline;
  const own = {
    ...results,
    options: { ...options, ...Object.fromEntries(changes), baseline },
    findings: { ...findings, ...(clock && { clock }), ...(conditions && { conditions }) },
  };
  return groups.column === column ? withGroupNames(own, (names) => names.map(numbered)) : own;
}

/** The column of samples, if its levels are the names of files. */
export function fileNamesIn(annotations: Annotations): Pick<Column, "name" | "levels"> | undefined {
  const column = sampleColumnOf(annotations);
  return column?.namesFiles === false ? undefined : column && { name: column.name, levels: column.levels };
}

/** Without any file's name, the names of groups that have no analysed cell, or the groups of cells that were left out. */
export function publishable(results: Results, fileNames?: Pick<Column, "name" | "levels">): Results {
  const { index, perGroup } = results.findings.cells;
  const codes = new Uint32Array(results.groups.codes.length).fill(results.groups.names.length);
  for (const cell of index) codes[cell] = results.groups.codes[cell];
  const shown = withGroupNames(fileNames ? withSamplesNumbered(results, fileNames) : results, (names) =>
    names.map((name, group) => (perGroup[group] > 0 ? name : `(left out ${group + 1})`)),
  );
  const shallowFrom = results.leftOut.shallowFrom?.map((loss) => ({
    ...loss,
    name: loss.isSample ? numberedSample(loss.code) : shown.groups.names[loss.code],
  }));
  return { ...shown, groups: { ...shown.groups, codes }, leftOut: { ...shown.leftOut, shallowFrom } };
}
