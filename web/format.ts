import { percent as inPercent } from "../wasm/api.js";

export { counted } from "../wasm/api.js";

const wholeNumbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

function orDash(value: number, format: () => string): string {
  return Number.isNaN(value)
    ? "–"
    : format()
        .replace(/^-(?![0.]*%?$)/, "−")
        .replace(/^-/, "");
}

export function whole(value: number): string {
  return orDash(value, () => wholeNumbers.format(value));
}

/** Such as "3 to 5", or "4". */
export function span(counts: number[]): string {
  return [...new Set([Math.min(...counts), Math.max(...counts)])].map(whole).join(" to ");
}

export function fixed(value: number, digits = 2): string {
  return orDash(value, () => value.toFixed(digits));
}

export function significant(value: number): string {
  return orDash(value, () => threeDigits.format(value));
}

export function percent(share: number, digits = 0): string {
  return orDash(share, () => inPercent(share, digits));
}

export function pValue(log10P: number): string {
  return log10P < -3 ? `< 1e${Math.max(-99, Math.ceil(log10P))}` : fixed(10 ** log10P, 3);
}

export function smallNumber(value: number): string {
  return value < 0.001 ? value.toExponential(0) : fixed(value, 3);
}
