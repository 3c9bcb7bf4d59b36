import type { Annotations } from "./annotations.js";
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
  const groups = inColumn ? chooseGroups(annotations, column.name) : own;
  const text = inColumn ? entry.slice(column.name.length + 1) : entry;
  if (text === "all" && named(text, groups.names) < 0)
    throw new InputError(
      `There is no group named ${listed([text])}. To keep the cells that the metadata lacks, keep all cells (--all-cells).`,
    );
  return namesIn(text, groups.names).map((name) => ({ groups, group: groupNamed(groups, name) }));
}

/** A cell must be in a kept group of every column that has any, and in no dropped group. */
export function keptByGroup(
  { keep = [], drop = [] }: Options,
  annotations: Annotations,
  own: Groups,
): (cell: number) => boolean {
  const [kept, dropped] = [keep, drop].map((entries) =>
    entries.flatMap((entry) => resolved(entry.normalize(), annotations, own)),
  );
  const columns = [...new Set(kept.map(({ groups }) => groups.column))].map((column) =>
    kept.filter(({ groups }) => groups.column === column),
  );
  return (cell) => {
    const isIn = ({ groups, group }: Named): boolean => groups.codes[cell] === group;
    return columns.every((choices) => choices.some(isIn)) && !dropped.some(isIn);
  };
}
