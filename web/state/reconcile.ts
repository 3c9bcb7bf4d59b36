// What a change makes meaningless is cleared, so that nothing is refused over a setting that is not on screen.
import {
  type Contents,
  drawnEntry,
  drawnGroups,
  drawnName,
  fitOptionTable,
  informativeOptionTable,
  namesIn,
  type Options,
  optionsNaming,
  type Recipe,
  type Results,
  rootOptionTable,
  type Source,
  type SourcePart,
} from "../../wasm/api.js";

const exclusive = [Object.keys(informativeOptionTable), Object.keys(rootOptionTable), ["strata", "donors"]];
const groupOptions = optionsNaming("group", "groups");
/** All but those that choose the cells. */
const amongKeptGroups = groupOptions.filter((name) => name !== "keep" && name !== "drop");
const changingTheFit = [...Object.keys(fitOptionTable), "keep", "drop", "seed", "methods", "geneModel"];

/** They wait in the recipe until it has gene sets. */
export const withoutGeneSets = {
  informativeSet: undefined,
  positive: undefined,
  negative: undefined,
  pathwayGroup: undefined,
};

/** Replaces each name in some options. One that becomes nothing is cleared, and takes a whole lineage with it. */
function withNames(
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

function withoutOrphans(options: Partial<Options>): Partial<Options> {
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

export function reconciled(
  options: Partial<Options>,
  changes: Partial<Options>,
  { groups }: Results,
): Partial<Options> {
  const touches = (names: string[]): boolean => names.some((name) => name in changes);
  const cleared = [
    ...exclusive.filter(touches).flat(),
    ...(touches(["groups"]) ? amongKeptGroups : []),
    ...(changes.keep?.length ? [...amongKeptGroups, "rootCell"] : []),
    ...(touches(["conditions"]) ? ["baseline"] : []),
    ...(touches(changingTheFit) ? ["pick"] : []),
  ];
  const given = { ...options, ...Object.fromEntries(cleared.map((name) => [name, undefined])), ...changes };
  const [wereDrawn, areDrawn] = [options, given].map(({ drawn = [] }) => drawn.map(drawnName));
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

/** The same cells among those that were read again. Adding a sample puts its name before each of the first one's barcodes. */
function redrawn(drawn: string[] | undefined, before: Contents, after: Contents): string[] | undefined {
  if (!drawn || before.checksum === after.checksum) return drawn;
  const [earlier, later] = [before, after].map(({ checksum, cellNames }) => ({ checksum, cells: cellNames.length }));
  const rows = new Map(
    [/^[^:]*:/, /^/].flatMap((prefix) =>
      after.cellNames.map((name, cell) => [name.replace(prefix, ""), cell] as const).reverse(),
    ),
  );
  const entries = drawnGroups(drawn, earlier, before.cellNames).flatMap(({ name, cells }) => {
    const left = Uint32Array.from([...cells].flatMap((cell) => rows.get(before.cellNames[cell]) ?? []));
    return left.length > 0 ? [drawnEntry({ name, cells: left }, later)] : [];
  });
  return entries.length > 0 ? entries : undefined;
}

/** The options, less any that name what the data no longer has now that it was read again. */
export function carriedOver(given: Partial<Options>, before: Contents, after: Contents): Partial<Options> {
  const holds = (column: string | undefined, level?: string): boolean =>
    after.columns.some(({ name, levels }) => name === column && (level === undefined || levels.includes(level)));
  const isNewFit = JSON.stringify(before.settings) !== JSON.stringify(after.settings);
  const ofEarlierFit = Object.keys(before.settings ?? {}).map((name) => [name, undefined]);
  const options = withNames(
    { ...given, ...(isNewFit && { ...Object.fromEntries(ofEarlierFit), ...after.settings }), pick: undefined },
    optionsNaming("column"),
    (column) => (holds(column) ? column : undefined),
  );
  const namesGroups = amongKeptGroups.some((name) => options[name] !== undefined);
  if (namesGroups && before.usualGroups !== after.usualGroups && holds(before.usualGroups))
    options.groups ??= before.usualGroups;
  const column = options.groups ?? after.usualGroups;
  const levels = after.columns.find(({ name }) => name === column)?.levels ?? [];
  const drawn = redrawn(options.drawn, before, after);
  const isGroup = (entry: string): boolean =>
    holds(column, entry) ||
    drawn?.some((own) => drawnName(own) === entry) ||
    after.columns.some(({ name }) => entry.startsWith(`${name}=`) && holds(name, entry.slice(name.length + 1)));
  const rootCell = after.cellNames.indexOf(before.cellNames[Number(options.rootCell?.slice(1)) - 1]);
  return withoutOrphans({
    ...withNames(options, groupOptions, (entry) =>
      isGroup(entry) || namesIn(entry, levels).every(isGroup) ? entry : undefined,
    ),
    drawn,
    baseline: holds(options.conditions, options.baseline) ? options.baseline : undefined,
    rootCell: rootCell < 0 ? undefined : `#${rootCell + 1}`,
    ...(!after.maps.includes(options.map ?? "umap") && { map: undefined }),
    ...(column === undefined && { markers: undefined }),
  });
}

/** The recipe with a sample, table, column or map renamed, also wherever an option names it. */
export function withPartRenamed(
  { source, attached, options }: Recipe,
  part: SourcePart,
  name: string,
  { groups }: Results,
): Recipe {
  const renamed = (entry: string): string =>
    entry
      .split("=")
      .map((word) => (word === part.name ? name : word))
      .join("=");
  const naming = {
    sample: [...groupOptions, "baseline"],
    table: [],
    column: [...optionsNaming("column"), "keep", "drop"],
    map: ["map"],
  };
  const chosen = part.kind === "column" && groups.column === part.name ? { ...options, groups: part.name } : options;
  const reading = { ...source.reading, match: source.reading.match?.map(renamed) };
  return {
    source: { ...source, reading, edits: { ...source.edits, [part.id]: name } },
    attached,
    options: withNames(chosen, naming[part.kind] as (keyof Options)[], renamed),
  };
}

/** Its files go if they were given one by one. Inside a zip or a .velosplit file, it is passed over. */
export function withoutPart({ files, reading, edits }: Source, part: SourcePart): Source {
  const others = files.filter(({ path }) => !part.files.includes(path));
  const { [part.id]: _, ...otherEdits } = edits ?? {};
  return {
    files: others,
    reading: { ...reading, match: undefined, ...(part.kind === "table" && { reduction: undefined }) },
    edits: others.length < files.length ? otherEdits : { ...edits, [part.id]: null },
  };
}
