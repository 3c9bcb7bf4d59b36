// A reduction that the user supplies, such as Harmony's: an entry of obsm, or numbered columns of a table.
import type { Reduction } from "../model/annotations.js";
import { range } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { isArray, isGroup, type StoredNode } from "./formats/store.js";
import { numberOf } from "./formats/text.js";
import type { Reductions } from "./sample.js";

/** Fewer make a map. */
export const fewestAxes = 4;
export const mostAxes = 200;

const plain = (name: string): string => name.toLowerCase().replace(/^x_|[\s_.-]+$/g, "");

export function isSameReduction(name: string, wanted: string): boolean {
  return plain(name) === plain(wanted);
}

export async function reductionsIn(obsm: StoredNode | undefined, cells: number, wanted?: string): Promise<Reductions> {
  const found: Required<Pick<Reductions, "reductions">> & Reductions = { reductions: [] };
  for (const name of isGroup(obsm) ? obsm.keys() : []) {
    const node = isGroup(obsm) ? await obsm.get(name) : undefined;
    if (!isArray(node) || node.kind !== "float" || node.shape[0] !== cells || !(node.shape[1] >= fewestAxes)) continue;
    found.reductions.push(name);
    if (wanted === undefined || !isSameReduction(name, wanted) || found.reduction?.name === wanted) continue;
    const values = await node.numbers();
    found.reduction = {
      name,
      rows: range(cells).map((cell) =>
        range(Math.min(mostAxes, node.shape[1])).map((axis) => values[cell * node.shape[1] + axis]),
      ),
    };
  }
  return found;
}

export function reductionsAmong(
  columns: { name: string; values: (string | undefined)[] }[],
  wanted?: string,
): Reductions {
  const families = new Map<string, { axis: number; values: (string | undefined)[] }[]>();
  for (const { name, values } of columns) {
    const [, base, axis] = /^(.*?)[\s_.-]*(\d+)$/.exec(name) ?? [];
    if (base && values.some((value) => numberOf(value ?? "") % 1))
      families.set(base, [...(families.get(base) ?? []), { axis: Number(axis), values }]);
  }
  const reductions = [...families].filter(([, axes]) => axes.length >= fewestAxes).map(([name]) => name);
  const name = reductions.find((own) => wanted !== undefined && plain(own) === plain(wanted));
  const axes = (families.get(name ?? "") ?? []).sort((a, b) => a.axis - b.axis).slice(0, mostAxes);
  return {
    reductions,
    reduction:
      name === undefined
        ? undefined
        : { name, rows: axes[0].values.map((_, row) => axes.map(({ values }) => numberOf(values[row] ?? ""))) },
  };
}

/** Takes each source with, for each kept cell, its row there. The last that has the reduction gives it. */
export function keptReduction(
  sources: (Reductions & { rows: (number | undefined)[] })[],
  wanted?: string,
): Reduction | undefined {
  const source = sources.findLast(({ reduction }) => reduction);
  if (!source?.reduction) {
    if (wanted === undefined) return undefined;
    const offered = sources.flatMap(({ reductions }) => reductions ?? []);
    throw new InputError(
      `There is no reduction named ${listed([wanted])} (--reduction); found ${listed(offered)}. For several samples it must come in one table, as numbered columns.`,
    );
  }
  const { name, rows } = source.reduction;
  const kept = source.rows.map((row) => rows[row ?? -1]?.map((value) => Number(Math.fround(value).toPrecision(9))));
  const lacking = kept.filter((row) => !row?.every(Number.isFinite)).length;
  if (lacking > 0)
    throw new InputError(`${lacking} of the kept cells have no place in the reduction ${listed([name])}.`);
  return { name, rows: kept };
}
