import type { Annotations } from "./annotations.js";
import { type DrawnGroup, withDrawn } from "./drawn-groups.js";
import { InputError, listed } from "./errors.js";
import { chooseGroups, type Groups, groupNamed, named, namesIn } from "./groups.js";
import type { Options } from "./options.js";

interface Named {
  groups: Groups;
  group: number;
}

/** An entry is GROUP, or COLUMN=GROUP, or a list of groups with commas. A real name wins over either reading. */
function resolved(entry: string, annotations: Annotations, own: Groups): Named[] {
  const column = annotations.columns
    .toSorted((a, b) => b.name.length - a.name.length)
    .find(({ name }) => entry.toLowerCase().startsWith(`${name.toLowerCase()}=`));
  const inColumn = column && named(entry, own.names) < 0;
  const groups = inColumn && column.name !== own.column ? chooseGroups(annotations, column.name) : own;
  const text = inColumn ? entry.slice(column.name.length + 1) : entry;
  if (text === "all" && named(text, groups.names) < 0)
    throw new InputError(
      `There is no group named ${listed([text])}. To keep the cells that the metadata lacks, keep all cells (--all-cells).`,
    );
  return namesIn(text, groups.names).map((name) => ({ groups, group: groupNamed(groups, name) }));
}

/**
 * A cell must be in a kept group of every column that has any, and in no dropped group. A cell that a drawn group took
 * is kept with its earlier group, but is not dropped with it.
 */
export function keptGroups(
  { groups: column, keep = [], drop = [] }: Options,
  annotations: Annotations,
  drawn: DrawnGroup[],
): { groups: Groups; isKept(cell: number): boolean } {
  const inFile = chooseGroups(annotations, column);
  const own = withDrawn(inFile, drawn);
  const [kept, dropped] = [keep, drop].map((entries) =>
    entries.flatMap((entry) => resolved(entry.normalize(), annotations, own)),
  );
  const columns = [...new Set(kept.map(({ groups }) => groups.column))].map((name) =>
    kept.filter(({ groups }) => groups.column === name),
  );
  const members = new Map(own.drawn?.map((group, at) => [group, new Set(drawn[at].cells)]));
  const isKept = (cell: number): boolean => {
    const isIn = ({ groups, group }: Named): boolean => groups.codes[cell] === group;
    const wasIn = ({ groups, group }: Named): boolean =>
      groups === own &&
      (members.get(group)?.has(cell) ??
        (own.column !== undefined && inFile.codes[cell] === (group === own.ungrouped ? inFile.ungrouped : group)));
    return columns.every((choices) => choices.some((one) => isIn(one) || wasIn(one))) && !dropped.some(isIn);
  };
  // A drawn group that is analysed alone would put all cells in one group, so they keep their earlier ones.
  const [alone, ...others] = kept.filter(({ groups }) => groups === own);
  const isAlone = members.has(alone?.group) && others.length === 0 && own.column !== undefined;
  return { groups: isAlone ? withDrawn(inFile, drawn, alone.group) : own, isKept };
}
