/** Of the finite values. */
export function extent(...arrays: ArrayLike<number>[]): [number, number] {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const values of arrays) {
    for (let at = 0; at < values.length; at++) {
      if (Number.isFinite(values[at])) [low, high] = [Math.min(low, values[at]), Math.max(high, values[at])];
    }
  }
  return low <= high ? [low, high] : [0, 1];
}

/** A cosine's axis: up to 1, and down to 0 or to the tenth below the lowest value. */
export function cosineDomain(...arrays: ArrayLike<number>[]): [number, number] {
  return [Math.min(0, Math.floor(10 * extent(...arrays)[0]) / 10), 1];
}
