import { type Enriched, type Pathways, unlessFailed } from "../../../wasm/api.js";

export interface Side {
  name: string;
  found: Enriched;
}

export type PathwayRow = Pathways["sets"][0] & {
  /** For each side, the set's place in its results, and its p. Neither is there if the set was not tested. */
  at: (number | undefined)[];
  p: number[];
};

/** The sets that either method tested, and all controls, by their smaller p. */
export function pathwayRows({ sets, byMethod }: Pathways, names: string[]): { sides: Side[]; rows: PathwayRow[] } {
  const sides = names.flatMap((name) => {
    const found = unlessFailed(byMethod[name]);
    return found ? [{ name, found }] : [];
  });
  const places = sides.map(({ found }) => new Map(Array.from(found.set, (set, at) => [set, at])));
  const least = ({ p }: PathwayRow): number => Math.min(...p.map((value) => value || 2));
  const rows = sets
    .map((set, number) => {
      const at = places.map((place) => place.get(number));
      return { ...set, at, p: at.map((place, side) => sides[side].found.p[place ?? -1] ?? Number.NaN) };
    })
    .filter(({ control, at }) => control || at.some((place) => place !== undefined))
    .sort((a, b) => least(a) - least(b));
  return { sides, rows };
}
