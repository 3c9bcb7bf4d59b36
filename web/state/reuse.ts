/** `next`, but with each part that did not change taken from `previous`, so that its figures are not drawn again. */
export function reuse<Value>(previous: unknown, next: Value): Value {
  if (typeof next !== "object" || next === null || previous?.constructor !== next.constructor) return next;
  const old = previous as Record<string, unknown>;
  if (ArrayBuffer.isView(next)) {
    const values = next as unknown as Float32Array;
    return values.length === old.length && values.every((value, at) => Object.is(value, old[at]))
      ? (previous as Value)
      : next;
  }
  const parts = next as Record<string, unknown>;
  const keys = Object.keys(parts);
  for (const key of keys) parts[key] = reuse(old[key], parts[key]);
  return keys.length === Object.keys(old).length && keys.every((key) => Object.is(parts[key], old[key]))
    ? (previous as Value)
    : next;
}
