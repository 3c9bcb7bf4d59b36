import { InputError, listed } from "./errors.js";

interface Described {
  /** As the page shows it. */
  label: string;
  help: string;
}

export type OptionSpec = Described &
  (
    | { kind: "integer" | "number"; default: number | undefined; min: number; max: number; unset?: string }
    | { kind: "choice"; default: string; choices: readonly string[] }
    | { kind: "choices"; default: readonly string[]; choices: readonly string[] }
    | { kind: "name" | "names"; default: undefined; placeholder: string; repeats?: true }
    | { kind: "flag"; default: false }
  );

/** One table gives the library its defaults and checks, the command its flags and the page its fields. */
export type OptionTable<Options> = Record<keyof Options, OptionSpec>;

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** What a valid value is, if this one is not. */
function requirement(spec: OptionSpec, value: unknown): string | undefined {
  const isNames = Array.isArray(value) && value.every((item) => typeof item === "string");
  switch (spec.kind) {
    case "integer":
    case "number": {
      const valid =
        typeof value === "number" &&
        value >= spec.min &&
        value <= spec.max &&
        (spec.kind === "number" || Number.isInteger(value));
      return valid
        ? undefined
        : `${spec.kind === "integer" ? "a whole number" : "a number"} from ${spec.min} to ${spec.max}`;
    }
    case "choice":
      return typeof value === "string" && spec.choices.includes(value)
        ? undefined
        : `one of ${spec.choices.join(", ")}`;
    case "choices":
      return isNames &&
        (value.length > 0 || spec.default.length === 0) &&
        value.every((item) => spec.choices.includes(item))
        ? undefined
        : `one or more of ${spec.choices.join(", ")}`;
    case "name":
      return typeof value === "string" ? undefined : "a name";
    case "names":
      return isNames ? undefined : "a list of names";
    case "flag":
      return typeof value === "boolean" ? undefined : "true or false";
  }
}

export function withDefaults<Options extends object>(table: OptionTable<Options>, given: Partial<Options>): Options {
  const unknown = Object.keys(given).filter((name) => !Object.hasOwn(table, name));
  if (unknown.length > 0)
    throw new InputError(`There is no option ${listed(unknown)}. The options are ${Object.keys(table).join(", ")}.`);
  const entries = Object.entries<OptionSpec>(table).map(([name, spec]) => {
    const value = given[name as keyof Options] ?? spec.default;
    const needed = value === undefined ? undefined : requirement(spec, value);
    if (needed)
      throw new InputError(`${spec.label} (${flagOf(name)}) must be ${needed}, not ${String(value) || "empty"}.`);
    return [name, Array.isArray(value) && !("repeats" in spec) ? [...new Set(value)] : value];
  });
  return Object.fromEntries(entries);
}
