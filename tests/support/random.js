/** A seeded generator that shares nothing with the core's. */
export function generator(seed) {
  let state = Math.imul(seed + 1, 2654435761) >>> 0;
  const uniform = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return (((bits ^ (bits >>> 14)) >>> 0) + 0.5) / 2 ** 32;
  };
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

  /** Counts up the distribution function. A large mean is drawn in parts, so that the first term cannot underflow. */
  const negativeBinomial = (mean, size) => {
    if (mean > 200) return negativeBinomial(mean / 2, size / 2) + negativeBinomial(mean / 2, size / 2);
    const odds = mean / (mean + size);
    let mass = (1 - odds) ** size;
    let count = 0;
    for (let left = uniform() - mass; left > 0 && mass > 0; left -= mass) mass *= (odds * (size + count)) / ++count;
    return count;
  };
  const pick = (choices) => choices[Math.floor(uniform() * choices.length)];
  return { pick, uniform, normal, negativeBinomial };
}
