import type { Stripe } from "../../runtime/core.js";

/** The non-zero entries of rows that lie one after another. */
export function sparseRows(values: ArrayLike<number>, width: number): Stripe {
  let entries = 0;
  for (let at = 0; at < values.length; at++) if (values[at] !== 0) entries++;
  const rows = { width, start: [0], index: new Uint32Array(entries), value: new Float64Array(entries) };
  for (let offset = 0, next = 0; offset < values.length; offset += width) {
    for (let column = 0; column < width; column++) {
      if (values[offset + column] === 0) continue;
      rows.index[next] = column;
      rows.value[next++] = values[offset + column];
    }
    rows.start.push(next);
  }
  return rows;
}
