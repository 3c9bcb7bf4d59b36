// The pieces that every view is built from.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Options, optionTable, type Results, ungroupedName, usableAsConditions } from "../../wasm/api.js";
import { download } from "../download.js";
import { Fields } from "../shell/Fields.js";
import { useScene } from "../state/context.js";

interface SectionProps {
  title: string;
  /** Unfolds it, as when the user has asked for what it shows. */
  open?: boolean;
  children: ComponentChildren;
}

/** A part of a view that is folded away. Nothing in it is computed or drawn until it is opened. */
export function Section({ title, open = false, children }: SectionProps): JSX.Element {
  const { still } = useScene();
  const [isOpen, setOpen] = useState(open);
  useEffect(() => setOpen((before) => before || open), [open]);
  return (
    <details class="fold" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <h2>{title}</h2>
      </summary>
      {(isOpen || still) && children}
    </details>
  );
}

/** Words for the user to take away. */
export function Quotable({ title, text, file }: { title: string; text?: string; file?: string }): JSX.Element {
  return (
    <div class="sentence">
      <h3>{title}</h3>
      <blockquote>{text ?? "The wording will appear when every part has finished."}</blockquote>
      <p class="row">
        <button type="button" disabled={!text} onClick={() => navigator.clipboard.writeText(text ?? "")}>
          Copy
        </button>
        {file && (
          <button type="button" disabled={!text} onClick={() => download(file, `${text}\n`)}>
            Save as text
          </button>
        )}
      </p>
    </div>
  );
}

export function Pending({ what }: { what: string }): JSX.Element {
  return (
    <p class="pending">
      {useScene().running ? `${what} will appear here.` : `${what} had not been computed when the analysis stopped.`}
    </p>
  );
}

export function Choice<Value extends string>(props: {
  label: string;
  value: Value;
  choices: readonly Value[];
  named?(choice: Value): string;
  onChange(value: Value): void;
}): JSX.Element {
  return (
    <label class="choice">
      {props.label}
      <select value={props.value} onChange={({ currentTarget }) => props.onChange(currentTarget.value as Value)}>
        {props.choices.map((choice) => (
          <option key={choice} value={choice}>
            {props.named?.(choice) ?? choice}
          </option>
        ))}
      </select>
    </label>
  );
}

/** Which method a view shows, when there are several. */
export function MethodChoice(): JSX.Element | null {
  const { results, method, setMethod, label } = useScene();
  const { methods } = results;
  return methods.length > 1 ? (
    <Choice label="Method" value={method} choices={methods} named={label} onChange={setMethod} />
  ) : null;
}

/** The names of those that have analysed cells. */
export function choosableGroups({ groups: { column, names, drawn }, findings }: Results): string[] {
  return column === undefined && !drawn
    ? []
    : names.filter((name, group) => name !== ungroupedName && findings.cells.perGroup[group] > 0);
}

/** Fields for some options. A report without counts cannot rerun, and shows none. */
export function Settings({ names }: { names: (keyof Options)[] }): JSX.Element | null {
  const { data, results, options, store, reading, pickCell } = useScene();
  if (!data) return null;
  const { columns, maps } = data.engine.contents;
  const columnNames = columns.map(({ name }) => name);
  const groups = choosableGroups(results);
  const conditions = results.findings.conditions?.each.map(({ name }) => name) ?? [];
  return (
    <Fields<Options>
      table={Object.fromEntries(names.map((name) => [name, optionTable[name]]))}
      values={{
        ...options,
        groups: options.groups ?? results.groups.column,
        baseline: options.baseline ?? conditions[0],
        map: options.map ?? results.findings.map?.name,
      }}
      offered={{
        groups: { names: columnNames, unset: results.groups.column ? undefined : "none" },
        map: { names: maps },
        root: {
          names: groups,
          unset:
            options.rootCell || options.rootGene
              ? "none"
              : options.time
                ? "the earliest time"
                : "inferred from velocity",
        },
        end: { names: groups.filter((name) => name !== options.root), unset: "inferred from velocity" },
        leaveOut: { names: groups },
        at: { names: groups, unset: "the group where it is largest" },
        pathwayGroup: { names: groups, unset: "all cells" },
        informativeSet: { names: results.findings.pathways?.sets.map(({ name }) => name).sort() ?? [], unset: "none" },
        batch: { names: columnNames, unset: "no" },
        samples: {
          names: columnNames,
          unset: options.samples ? "by its name" : (results.findings.samples?.column ?? "none"),
        },
        conditions: { names: usableAsConditions(columns, results.groups.column), unset: "none" },
        baseline: { names: conditions },
        time: { names: columnNames, unset: "none" },
        strata: { names: columnNames, unset: "none" },
        donors: { names: columnNames, unset: "none" },
      }}
      disabled={reading}
      onChange={(changes) => {
        // A gene is studied at a group or at a cell.
        if ("at" in changes) pickCell(undefined);
        store.change(changes);
      }}
    />
  );
}

/** Stands in for a view whose analysis was not asked for. */
export function NotRun({ analysis }: { analysis: Options["only"][number] }): JSX.Element {
  const { data, options, store } = useScene();
  return (
    <div class="pending">
      <p>The {analysis} analysis was not run.</p>
      {data && (
        <button type="button" onClick={() => store.change({ only: [...options.only, analysis] })}>
          Run it
        </button>
      )}
    </div>
  );
}

/** Warnings that this data has earned. */
export function Warnings({ sentences }: { sentences: (string | undefined)[] }): JSX.Element | null {
  const earned = sentences.filter(Boolean);
  return earned.length > 0 ? <p class="notice">{earned.join(" ")}</p> : null;
}

export function Table({
  label,
  head,
  rows,
}: {
  label: string;
  head: string[];
  rows: ComponentChildren[][];
}): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="table" tabIndex={0}>
      <table aria-label={label}>
        <thead>
          <tr>
            {head.map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...values], row) => (
            <tr key={`${row}`}>
              <th scope="row">{name}</th>
              {values.map((value, column) => (
                <td key={head[column + 1]}>{value}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
