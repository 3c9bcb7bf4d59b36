// The options of one reading of the counts, carried over to the next.
import {
  type Contents,
  drawnEntry,
  drawnGroups,
  namesIn,
  type Options,
  optionsNaming,
  ungroupedName,
} from "../../wasm/api.js";
import { amongKeptGroups, drawnNames, groupOptions, withNames, withoutOrphans } from "./reconcile.js";

type RowAfter = (row: number) => number | undefined;

/** Cells are named after their samples only while there are several, so a lone sample's are looked up both ways. */
function rowsAfter(before: Contents, after: Contents): RowAfter {
  if (before.checksum === after.checksum) return (row) => row;
  const prefixOf = ({ parts }: Contents): string => {
    const samples = parts.filter(({ kind }) => kind === "sample");
    return samples.length === 1 ? `${samples[0].name}:` : "";
  };
  const [earlier, later] = [before, after].map(prefixOf);
  const rows = new Map(
    [later, ""].flatMap((prefix) => after.cellNames.map((name, row) => [prefix + name, row] as const)),
  );
  return (row) => rows.get(before.cellNames[row]) ?? rows.get(earlier + before.cellNames[row]);
}

function redrawn(
  drawn: string[] | undefined,
  before: Contents,
  after: Contents,
  rowAfter: RowAfter,
): string[] | undefined {
  const [earlier, later] = [before, after].map(({ checksum, cellNames }) => ({ checksum, cells: cellNames.length }));
  const entries = drawnGroups(drawn, earlier, before.cellNames).flatMap(({ name, cells }) => {
    const left = Uint32Array.from([...cells].flatMap((cell) => rowAfter(cell) ?? []));
    return left.length > 0 ? [drawnEntry({ name, cells: left }, later)] : [];
  });
  return entries.length > 0 ? entries : undefined;
}

/** The options, less any that name what the data no longer has now that it was read again. */
export function carriedOver(given: Partial<Options>, before: Contents, after: Contents): Partial<Options> {
  const holds = (column: string | undefined, level?: string): boolean =>
    after.columns.some(
      ({ name, levels }) => name === column && (level === undefined || [...levels, ungroupedName].includes(level)),
    );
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
  const rowAfter = rowsAfter(before, after);
  const drawn = redrawn(options.drawn, before, after, rowAfter);
  const isGroup = (entry: string): boolean =>
    holds(column, entry) ||
    drawnNames(drawn, column).includes(entry) ||
    after.columns.some(({ name }) => entry.startsWith(`${name}=`) && holds(name, entry.slice(name.length + 1)));
  const rootCell = options.rootCell === undefined ? undefined : rowAfter(Number(options.rootCell.slice(1)) - 1);
  return withoutOrphans({
    ...withNames(options, groupOptions, (entry) =>
      isGroup(entry) || namesIn(entry, levels).every(isGroup) ? entry : undefined,
    ),
    drawn,
    baseline: holds(options.conditions, options.baseline) ? options.baseline : undefined,
    rootCell: rootCell === undefined ? undefined : `#${rootCell + 1}`,
    ...(!after.maps.includes(options.map ?? "umap") && { map: undefined }),
    ...(column === undefined && { markers: undefined }),
  });
}
