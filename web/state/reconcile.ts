// What a change makes meaningless is cleared, so that nothing is refused over a setting that is not on screen.
import {
  drawnName,
  excludes,
  fitOptionTable,
  informativeOptionTable,
  type Options,
  optionsNaming,
  otherCellsName,
  type Results,
  rootOptionTable,
} from "../../wasm/api.js";

const exclusive = [Object.keys(informativeOptionTable), Object.keys(rootOptionTable), ["strata", "donors"]];
export const groupOptions = optionsNaming("group", "groups");
/** All but those that choose the cells. */
export const amongKeptGroups = groupOptions.filter((name) => name !== "keep" && name !== "drop");
const changingTheFit = [...Object.keys(fitOptionTable), "keep", "drop", "seed", "methods", "geneModel"];

/** Replaces each name in some options. One that becomes nothing is cleared, and takes a whole lineage with it. */
export function withNames(
  options: Partial<Options>,
  names: (keyof Options)[],
  replace: (name: string) => string | undefined,
): Partial<Options> {
  const entries = names.flatMap((name): [string, unknown][] => {
    const value = options[name] as string | string[] | undefined;
    if (!Array.isArray(value)) return value === undefined ? [] : [[name, replace(value)]];
    const kept = value.flatMap((entry) => replace(entry) ?? []);
    return [[name, kept.length < (name === "lineage" ? value.length : 1) ? undefined : kept]];
  });
  return { ...options, ...Object.fromEntries(entries) };
}

export function withoutOrphans(options: Partial<Options>): Partial<Options> {
  const { trajectory, root, end, perturbation, donors, conditions, groups } = options;
  const terminal = options.terminal?.filter((group) => group !== root);
  return {
    ...options,
    ...(end !== undefined && (trajectory !== "velocity" || end === root) && { end: undefined }),
    ...(terminal && { terminal: terminal.length > 0 ? terminal : undefined }),
    ...(perturbation === "donors" && donors === undefined && { perturbation: undefined }),
    ...((conditions === undefined || conditions === groups) && { conditions: undefined, baseline: undefined }),
  };
}

/** Without a column, the cells that are in no drawn group are a group only while there is one. */
export function drawnNames(drawn: string[] = [], column?: string): string[] {
  return [...drawn.map(drawnName), ...(drawn.length > 0 && column === undefined ? [otherCellsName] : [])];
}

/** As `keep` and `drop` name a group. That of a column names the column too, so that it outlasts a change of groups. */
export function groupEntry({ groups: { column, names, drawn } }: Results, group: number): string {
  return column === undefined || drawn?.includes(group) ? names[group] : `${column}=${names[group]}`;
}

export function withoutDrawn({ drawn }: Options, name: string): Partial<Options> {
  return { drawn: drawn?.filter((entry) => drawnName(entry) !== name) };
}

export function reconciled(
  options: Partial<Options>,
  changes: Partial<Options>,
  { groups, geneNames, geneSymbols }: Results,
): Partial<Options> {
  const touches = (names: string[]): boolean => names.some((name) => name in changes);
  const cleared = [
    ...exclusive.filter(touches).flat(),
    ...(touches(["groups"]) ? amongKeptGroups : []),
    ...(changes.keep?.length ? [...amongKeptGroups, "rootCell"] : []),
    ...(excludes(changes.excludeGenes, options.rootGene, { genes: geneNames, geneSymbols }) ? ["rootGene"] : []),
    ...(touches(["conditions"]) ? ["baseline"] : []),
    ...(touches(changingTheFit) ? ["pick"] : []),
  ];
  const given = { ...options, ...Object.fromEntries(cleared.map((name) => [name, undefined])), ...changes };
  const [wereDrawn, areDrawn] = [options, given].map(({ drawn }) => drawnNames(drawn, groups.column));
  const lasting = withNames(given, groupOptions, (name) =>
    wereDrawn.includes(name) && !areDrawn.includes(name) ? undefined : name,
  );
  // An address cannot tell an empty list from none.
  const changed = withNames(lasting, optionsNaming("group", "set", "gene", "genes", "table"), (name) => name);
  const isDropped = (group: string): boolean =>
    [group, `${groups.column}=${group}`].some((entry) => changed.drop?.includes(entry));
  if (isDropped(groups.names[groups.codes[Number(changed.rootCell?.slice(1)) - 1]])) changed.rootCell = undefined;
  return withoutOrphans(withNames(changed, amongKeptGroups, (group) => (isDropped(group) ? undefined : group)));
}
