// The same cells, come twice: as a quantifier's copies, or as a user's own.
import { InputError, listed } from "../model/errors.js";
import { type Access, baseName, folderOf } from "./entries.js";
import { parseCellName } from "./metadata/barcodes.js";
import type { Candidate } from "./sample.js";
import { namesFromPaths, type Staged } from "./staged.js";

/** A quantifier writes the same counts several times. Filtered goes before raw, and its own files before kb's copies. */
export function withoutCopies(candidates: Candidate[]): Candidate[] {
  const place = ({ entries }: Candidate): string =>
    folderOf(entries[0]).replace(/(cellranger_\w+|(un)?spliced|ambiguous)\/$/, "");
  const parent = (candidate: Candidate): string =>
    place(candidate).replace(/(raw|filtered|counts_(un)?filtered)\/$/, "");
  const family = (candidate: Candidate): string =>
    parent(candidate) + namesFromPaths([{ ...candidate, path: baseName(candidate) }])[0];
  const rank = (candidate: Candidate): number => {
    const [entry] = candidate.entries;
    const isCopy = /^adata\./.test(baseName(entry)) || place(candidate) !== folderOf(entry);
    return (
      3 * Number(/(raw|counts_unfiltered)\/$/.test(place(candidate))) +
      Number(isCopy) +
      Number(/^adata\.loom/.test(baseName(entry)))
    );
  };
  const isQuantifiers = (candidate: Candidate): boolean =>
    parent(candidate) !== place(candidate) && candidate.entries[0].depth > 0;
  return candidates.filter(
    (own) =>
      !isQuantifiers(own) ||
      !candidates.some((other) => isQuantifiers(other) && family(other) === family(own) && rank(other) < rank(own)),
  );
}

const fewestShared = 20;
/** Of log depth. Unrelated cells that share a barcode are near 0, and one cell stays near 1 when genes are filtered. */
const leastCorrelation = 0.95;
const depthsOf = new WeakMap<Staged, Map<string, number>>();

function cellDepths(staged: Staged): Map<string, number> {
  const { sample, depth, ranks } = staged;
  const known = depthsOf.get(staged);
  if (known) return known;
  const depths = new Map<string, number>();
  for (let cell = 0; cell < depth.length; cell++) {
    if (depth[cell] >= Math.max(1, ranks.cut))
      depths.set(parseCellName(sample.cells.at(cell) ?? "").barcode, Math.log(depth[cell]));
  }
  depthsOf.set(staged, depths);
  return depths;
}

/** How many cells are in both, told by their barcodes and depths. */
function sharedCells({ core }: Access, first: Staged, second: Staged): number {
  const signature = ({ depth, totals }: Staged): string => String([depth.length, totals.spliced, totals.unspliced]);
  if (signature(first) === signature(second) && String(first.depth.toSorted()) === String(second.depth.toSorted()))
    return cellDepths(first).size;
  const [own, other] = [first, second].map(cellDepths);
  const shared = [...own.keys()].filter((barcode) => other.has(barcode));
  if (shared.length < fewestShared) return 0;
  const [a, b] = [own, other].map((depths) => Float32Array.from(shared, (barcode) => depths.get(barcode) ?? 0));
  return core.pearson(a, b) > leastCorrelation ? shared.length : 0;
}

/** A folder may hold one sample in two formats, and the second is passed over. Any other repeat is refused. */
export function isRepeat(access: Access, own: Staged, earlier: Staged[]): boolean {
  for (const other of earlier) {
    const shared = sharedCells(access, other, own);
    if (shared === 0) continue;
    const [first, second] = [other, own].map(({ candidate }) => candidate.entries[0]);
    const isTwin = [other, own].every((staged) => cellDepths(staged).size === shared);
    if (second && first && isTwin && second.depth > 0 && folderOf(first) === folderOf(second)) return true;
    throw new InputError(
      `${listed([other, own].map(({ candidate }) => candidate.entries[0]?.path ?? candidate.path))} hold ${shared} of the same cells, which would be there twice. Give one of them.`,
    );
  }
  return false;
}
