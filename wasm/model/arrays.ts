export function range(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at);
}

/** Runs of at most `size` values, as equal as they can be. */
export function chunks(values: Uint32Array, size: number): Uint32Array[] {
  const count = Math.ceil(values.length / size);
  const edge = (at: number): number => Math.ceil((at * values.length) / count);
  return range(count).map((at) => values.slice(edge(at), edge(at + 1)));
}

type Numbers = Float32Array | Float64Array | Uint32Array | Uint8Array;

export function joined<T extends Numbers>(Type: new (length: number) => T, parts: readonly ArrayLike<number>[]): T {
  const whole = new Type(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Joins blocks that each hold the same per-gene fields. */
export function joinedFields<Key extends string>(
  blocks: readonly Record<Key, Float32Array>[],
  keys: readonly Key[],
): Record<Key, Float32Array> {
  const entries = keys.map((key) => [
    key,
    joined(
      Float32Array,
      blocks.map((block) => block[key]),
    ),
  ]);
  return Object.fromEntries(entries);
}

export function positionsWhere(values: ArrayLike<number>, test: (value: number, at: number) => boolean): Uint32Array {
  const positions: number[] = [];
  for (let at = 0; at < values.length; at++) if (test(values[at], at)) positions.push(at);
  return Uint32Array.from(positions);
}

/** The values at some positions, with missing values at all others. */
export function scattered(values: ArrayLike<number>, positions: ArrayLike<number>, length: number): Float32Array {
  const whole = new Float32Array(length).fill(Number.NaN);
  for (let at = 0; at < positions.length; at++) whole[positions[at]] = values[at];
  return whole;
}

export function picked(values: ArrayLike<number>, positions: ArrayLike<number>): Float32Array {
  return Float32Array.from(positions, (position) => values[position]);
}

/** Where each of `some` stands in `all`. Both ascend. */
export function positionsIn(all: Uint32Array, some: Uint32Array): Uint32Array {
  let from = 0;
  return some.map((value) => {
    from = all.indexOf(value, from);
    return from;
  });
}

export function rowsOf(values: Float32Array, length: number, rows: ArrayLike<number>): Float32Array {
  const kept = new Float32Array(rows.length * length);
  for (let at = 0; at < rows.length; at++)
    kept.set(values.subarray(rows[at] * length, (rows[at] + 1) * length), at * length);
  return kept;
}

export function inNameOrder<Item>(items: Item[], nameOf: (item: Item) => string): Item[] {
  return items.toSorted((a, b) => Number(nameOf(a) > nameOf(b)) - Number(nameOf(a) < nameOf(b)));
}
