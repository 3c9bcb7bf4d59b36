// Statistics written again, plainly, so that tests do not check the product against itself.
import assert from "node:assert/strict";

export const sum = (values) => Array.from(values).reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
export const range = (count) => Array.from({ length: count }, (_, at) => at);

export function median(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function cosine(a, b) {
  const dot = (x, y) => sum(Array.from(x, (value, at) => value * y[at]));
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

export function pearson(a, b) {
  const centred = (values, centre = mean(values)) => Array.from(values, (value) => value - centre);
  return cosine(centred(a), centred(b));
}

export function spearman(a, b) {
  const ranks = (values) => {
    const sorted = Float64Array.from(values).sort();
    return Array.from(values, (value) => sorted.indexOf(value) + sorted.lastIndexOf(value));
  };
  return pearson(ranks(a), ranks(b));
}

/** The chance that a case scores higher than a control. */
export function auc(cases, controls) {
  return mean(cases.map((score) => mean(controls.map((other) => (1 + Math.sign(score - other)) / 2))));
}

export function assertNear(actual, expected, tolerance, what = "value") {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what}: ${actual} is not within ${tolerance} of ${expected}`);
}

export function assertAbove(actual, floor, what = "value") {
  assert.ok(actual >= floor, `${what}: ${actual} is below ${floor}`);
}
