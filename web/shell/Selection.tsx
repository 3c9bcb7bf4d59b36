import type { JSX } from "preact";
import { counted, drawnEntry, type Options, positionsWhere } from "../../wasm/api.js";
import type { Picked } from "../figures/points.js";
import { useScene } from "../state/context.js";
import { groupEntry, withoutDrawn } from "../state/reconcile.js";

function Naming({ picked }: { picked: Picked }): JSX.Element {
  const { results, options, store, link, pickCells } = useScene();
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const field = (event.currentTarget as HTMLFormElement).elements.namedItem("groupName") as HTMLInputElement;
    const name = field.value.trim().normalize();
    if (name === "") return;
    if (results.groups.names.some((other) => other.toLowerCase() === name.toLowerCase())) {
      store.fail(`There already is a group named “${name}”. Give these cells another name.`);
      return;
    }
    const entry = drawnEntry({ name, cells: positionsWhere(picked.cells, Boolean) }, results.input);
    store.change({ drawn: [...(options.drawn ?? []), entry] });
    pickCells(undefined);
    link.set("group", name);
  };
  return (
    <form onSubmit={submit}>
      <input
        name="groupName"
        aria-label="A name for the selected cells"
        placeholder="Name them"
        size={12}
        maxLength={60}
        required
      />
      <button type="submit">Make a group</button>
    </form>
  );
}

function GroupActions({ group }: { group: number }): JSX.Element | null {
  const { results, options, store } = useScene();
  const { names, drawn } = results.groups;
  const entry = groupEntry(results, group);
  const isAll = results.findings.cells.perGroup.filter(Boolean).length < 2;
  // A drawn group lies among the kept cells. One of the file's may reach beyond them, and would bring others back.
  const canStandAlone = drawn?.includes(group) || !options.keep?.length;
  const actions: [string, Partial<Options> | false | undefined][] = [
    ["Analyse alone", !isAll && canStandAlone && { keep: [entry] }],
    ["Drop", !isAll && { drop: [...(options.drop ?? []), entry] }],
    ["Ungroup", drawn?.includes(group) && withoutDrawn(options, names[group])],
  ];
  return (
    <>
      {actions.map(
        ([label, changes]) =>
          changes && (
            <button type="button" key={label} onClick={() => store.change(changes)}>
              {label}
            </button>
          ),
      )}
    </>
  );
}

/** The selected cells, and what can be done with them. */
export function Selection(): JSX.Element | null {
  const { picked, results, data, pickCells } = useScene();
  if (!picked) return null;
  const { group, count } = picked;
  return (
    <div class="selection">
      {data && (group === undefined ? <Naming picked={picked} /> : <GroupActions group={group} />)}
      <button type="button" class="picked" onClick={() => pickCells(undefined)}>
        {group === undefined ? "" : `${results.groups.names[group]}: `}
        {counted(count, "cell")} selected · Clear
      </button>
    </div>
  );
}
