// An outside fit in the analysis's own order of cells and genes.
import { uniqueNames } from "../model/annotations.js";
import { positionsWhere } from "../model/arrays.js";
import { listed } from "../model/errors.js";
import { geneFinder } from "../model/gene-list.js";
import type { OutsideFit } from "../read/outside-fit.js";
import type { Core, Velocities } from "../runtime/core.js";
import { WrongFit } from "./contenders.js";
import type { SeedResult } from "./halves.js";
import type { Work } from "./step.js";

export interface Aligned {
  velocities: Velocities;
  /** Each of the fit's genes, as a position in the counts. */
  genes: number[];
  /** Each analysed cell's row in the fit, or -1. Such a cell has a velocity of zero. */
  rows: number[];
  lacking: number[];
}

export function aligned({ shared }: Work, cells: Uint32Array, fit: OutsideFit, path: string): Aligned {
  const own = uniqueNames(shared.annotations.cells);
  const rowOf = new Map(fit.cells.map((name, row) => [name, row]));
  if (rowOf.size < fit.cells.length)
    throw new WrongFit(`${path}: Some of its cells have the same name, so they cannot be matched.`);
  const rows = Array.from(cells, (cell) => rowOf.get(own[cell]) ?? -1);
  const lacking = [...positionsWhere(rows, (row) => row < 0)];
  if (2 * lacking.length > rows.length)
    throw new WrongFit(
      `${path}: It lacks ${lacking.length} of the ${rows.length} cells. They are named like ${listed(own.slice(0, 2))}, and its own like ${listed(fit.cells.slice(0, 2))}.`,
    );
  const find = geneFinder(shared.annotations);
  const genes = fit.genes.map((name) => (find(name).length === 1 ? find(name)[0] : -1));
  const unknown = fit.genes.filter((_, gene) => genes[gene] < 0);
  if (unknown.length > 0) throw new WrongFit(`${path}: It has genes that the counts lack: ${listed(unknown, 4)}.`);
  if (new Set(genes).size < genes.length)
    throw new WrongFit(`${path}: Some of its genes have the same name, so they cannot be matched.`);
  const order = Uint32Array.from(fit.used.keys()).sort((a, b) => genes[fit.used[a]] - genes[fit.used[b]]);
  const inOrder = (values: Float32Array): Float32Array => {
    const result = new Float32Array(order.length * rows.length);
    order.forEach((from, to) => {
      for (let cell = 0; cell < rows.length; cell++)
        result[to * rows.length + cell] = rows[cell] < 0 ? 0 : values[from * fit.cells.length + rows[cell]];
    });
    return result;
  };
  const velocities = {
    genes: order.map((at) => genes[fit.used[at]]),
    values: inOrder(fit.values),
    ms: fit.ms ? inOrder(fit.ms) : new Float32Array(),
    time: new Float32Array(),
    parameters: {},
  };
  return { velocities, genes, rows, lacking };
}

export function withMissing(values: Float32Array, cells: number[]): Float32Array {
  const missing = new Set(cells);
  return values.map((value, cell) => (missing.has(cell) ? Number.NaN : value));
}

/** A cell that either half lacks has no cosine. */
export function comparedFits(core: Core, [first, second]: Aligned[], pairings: Uint32Array[]): SeedResult {
  const sums = core.cosineSums(first.velocities, second.velocities, first.rows.length, pairings);
  const { cell, paired, contribution } = core.cosines([sums], pairings);
  return {
    cell: withMissing(cell, [...first.lacking, ...second.lacking]),
    paired: paired.map((values, number) =>
      values.map((value, at) => (first.rows[at] < 0 || second.rows[pairings[number][at]] < 0 ? Number.NaN : value)),
    ),
    contribution,
    genes: sums.genes,
    agreement: sums.agreement,
    either: sums.either,
    velocities: [],
  };
}

export function requireTwoFits([first, second]: OutsideFit[], paths: string[]): void {
  if (first.values.length === second.values.length && first.values.every((value, at) => value === second.values[at]))
    throw new WrongFit(`${listed(paths)} hold the same velocities. Give the fits of two different halves.`);
}
