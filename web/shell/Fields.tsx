import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type OptionSpec, parseGeneList } from "../../wasm/api.js";

/** The names that an option can take in this data, and what choosing none of them means. */
interface Offered {
  names: readonly string[];
  unset?: string;
}

interface FieldProps {
  name: string;
  spec: OptionSpec;
  value: unknown;
  offered?: Offered;
  onChange(value: unknown): void;
}

/** Text that is no number is passed on as it is, for the error to quote. */
function typedNumber(text: string, spec: OptionSpec): number | string {
  const value = Number(spec.kind === "number" ? text.replace(/^(-?0?),/, "$1.") : text.replace(/,(?=\d{3}\b)/g, ""));
  return Number.isNaN(value) ? text : value;
}

/** Holds what is being typed, which progress updates would otherwise overwrite. */
function TypedField({ name, spec, value, onChange }: FieldProps): JSX.Element {
  const current = [value ?? []].flat().join(", ");
  const [draft, setDraft] = useState(current);
  useEffect(() => setDraft(current), [current]);
  const isList = spec.kind === "names";
  const commit = (text: string): void => {
    if (text.trim() === "") onChange(undefined);
    else if (spec.kind === "name") onChange(text.trim());
    else onChange(isList ? parseGeneList(text.replace(/ +/g, ",")) : typedNumber(text, spec));
    setDraft(current);
  };
  const shared = { name, value: draft, onInput: (event: Event) => setDraft((event.target as HTMLInputElement).value) };
  return isList ? (
    <textarea
      {...shared}
      rows={1}
      placeholder="Paste gene names"
      onChange={({ currentTarget }) => commit(currentTarget.value)}
    />
  ) : (
    <input
      {...shared}
      inputMode={spec.kind === "name" ? "text" : "decimal"}
      size={7}
      placeholder={spec.kind === "integer" && spec.default === undefined ? (spec.unset ?? "auto") : undefined}
      onChange={({ currentTarget }) => commit(currentTarget.value)}
    />
  );
}

function Checkboxes({ name, spec, value, offered, onChange }: FieldProps): JSX.Element {
  const chosen = (value ?? []) as string[];
  const names = spec.kind === "choices" ? spec.choices : (offered?.names ?? []);
  return (
    <fieldset title={spec.help}>
      <legend>{spec.label}</legend>
      {names.map((choice) => (
        <label key={choice}>
          <input
            type="checkbox"
            name={name}
            value={choice}
            checked={chosen.includes(choice)}
            disabled={spec.kind === "choices" && chosen.length === 1 && chosen[0] === choice}
            onChange={({ currentTarget }) =>
              onChange(currentTarget.checked ? [...chosen, choice] : chosen.filter((other) => other !== choice))
            }
          />
          {choice}
        </label>
      ))}
    </fieldset>
  );
}

function Menu({ name, spec, value, offered, onChange }: FieldProps): JSX.Element {
  const names = spec.kind === "choice" ? spec.choices : (offered?.names ?? []);
  return (
    <select
      name={name}
      value={String(value ?? "")}
      onChange={({ currentTarget }) => onChange(currentTarget.value || undefined)}
    >
      {offered?.unset && <option value="">{offered.unset}</option>}
      {names.map((choice) => (
        <option key={choice} value={choice}>
          {choice}
        </option>
      ))}
    </select>
  );
}

function Field(props: FieldProps): JSX.Element {
  const { spec, offered } = props;
  if (spec.kind === "flag") {
    return (
      <label class="field" title={spec.help}>
        <input
          type="checkbox"
          name={props.name}
          checked={props.value === true}
          onChange={({ currentTarget }) => props.onChange(currentTarget.checked)}
        />
        <span>{spec.label}</span>
      </label>
    );
  }
  if (spec.kind === "choices" || (spec.kind === "names" && offered)) return <Checkboxes {...props} />;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: both branches are controls
    <label class="field" title={spec.help}>
      <span>{spec.label}</span>
      {spec.kind === "choice" || offered ? <Menu {...props} /> : <TypedField {...props} />}
    </label>
  );
}

interface FieldsProps<Values> {
  table: Partial<Record<keyof Values, OptionSpec>>;
  values: Values;
  offered?: Partial<Record<keyof Values, Offered>>;
  disabled?: boolean;
  onChange(changes: Partial<Values>): void;
}

/** A field for each option of the table. A change takes effect at once. */
export function Fields<Values>({ table, values, offered, disabled, onChange }: FieldsProps<Values>): JSX.Element {
  return (
    <div class="fields" inert={disabled}>
      {(Object.entries(table) as [keyof Values & string, OptionSpec][]).map(([name, spec]) => (
        <Field
          key={name}
          name={name}
          spec={spec}
          value={values[name]}
          offered={offered?.[name]}
          onChange={(value) => onChange({ [name]: value } as Partial<Values>)}
        />
      ))}
    </div>
  );
}
