import { inNameOrder } from "../model/arrays.js";
import { rounded } from "./csv.js";

export type Json = { [name: string]: unknown };

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** For objects whose keys are ours, never the user's. */
export function snakeKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(snakeKeys);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, part]) => [snakeCase(name).replace(" ", "_"), snakeKeys(part)]),
  );
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, (_, part) => (typeof part === "number" ? rounded(part) : part), 2)}\n`;
}

/** Parts arrive in whatever order the workers finish, and groups in whatever order the input's format keeps. */
export function byName<Value>(entries: (readonly [string, Value])[]): Record<string, Value> {
  return Object.fromEntries(inNameOrder(entries, ([name]) => name));
}

export function mapValues<Value>(
  record: Partial<Record<string, Value>>,
  convert: (value: Value, key: string) => unknown,
): Json {
  const present = Object.entries(record).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, convert(value, key)] as const],
  );
  return byName(present);
}

/** Nothing for a record with no entries, so that the summary leaves it out. */
export function unlessEmpty(record: Json): Json | undefined {
  return Object.keys(record).length > 0 ? record : undefined;
}
