// The same cells, come twice: as a quantifier's copies, or as a user's own.
import { picked, positionsWhere } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import type { ReadOptions } from "../model/read-options.js";
import type { Core } from "../runtime/core.js";
import { type Access, baseName, folderOf } from "./entries.js";
import { parseCellName } from "./metadata/barcodes.js";
import type { Candidate } from "./sample.js";
import { sharedGenes } from "./stacking.js";
import { namesFromPaths, type Staged } from "./staged.js";

/** Where quantifiers put one sample's counts, the best first. kb-python's modified folders join each cell's two barcodes. */
const outputFolders = [
  /counts_filtered_modified\/$/,
  /counts_unfiltered_modified\/$/,
  /(?<=^|\/)(counts_|velocyto_)?filtered\/$/,
  /(?<=^|\/)((velocyto_)?raw|counts_unfiltered|alevin)\/$/,
];

/** A quantifier writes the same counts several times. Its own matrices go before the copies in other formats. */
export function withoutCopies(candidates: Candidate[]): Candidate[] {
  const described = candidates.map((candidate) => {
    const [entry] = candidate.entries;
    const place = folderOf(entry).replace(/(cellranger_\w+|(un)?spliced|ambiguous)\/$/, "");
    const folder = outputFolders.findIndex((pattern) => pattern.test(place));
    const isCopy = /^(adata\.|quants\.h5ad)/.test(baseName(entry)) || place !== folderOf(entry);
    const [name] = namesFromPaths([{ ...candidate, path: baseName(candidate) }]);
    return {
      candidate,
      family: folder >= 0 && entry.depth > 0 && place.replace(outputFolders[folder], "") + name,
      rank: 3 * folder + Number(isCopy) + Number(/^adata\.loom/.test(baseName(entry))),
    };
  });
  return described
    .filter((own) => !own.family || !described.some(({ family, rank }) => family === own.family && rank < own.rank))
    .map(({ candidate }) => candidate);
}

/** Enough to tell a cell from the others by its expression. */
const comparedCells = 100;
const fewestCorrelated = 10;
/** Of the ranks of depth, among the cells that share a barcode. Unrelated cells are near 0, and the same cells near 1. */
const suspectCorrelation = 0.5;
const strikingCorrelation = 0.95;
const realCellsOf = new WeakMap<Staged, Map<string, number>>();

/** By barcode. Empty wells are alike on any two plates, so what is far shallower than the deep cells is no evidence. */
function realCells(core: Core, staged: Staged): Map<string, number> {
  const { sample, depth, ranks } = staged;
  const known = realCellsOf.get(staged);
  if (known) return known;
  const aboveCut = positionsWhere(depth, (molecules) => molecules >= Math.max(1, ranks.cut));
  const least = core.quantile(picked(depth, aboveCut), 0.9) / 20;
  const cells = aboveCut.filter((cell) => depth[cell] >= least);
  const found = new Map(Array.from(cells, (cell) => [parseCellName(sample.cells.at(cell) ?? "").barcode, cell]));
  realCellsOf.set(staged, found);
  return found;
}

interface Overlap {
  /** The same counts twice; the same cells counted or sequenced again; or cells that may be either. */
  kind: "copies" | "same cells" | "unclear";
  cells: number;
  /** Whether neither sample has other cells. */
  isWhole: boolean;
}

function overlapOf({ core }: Access, samples: [Staged, Staged]): Overlap | undefined {
  const [own, other] = samples.map((staged) => realCells(core, staged));
  const [signature, otherSignature] = samples.map(({ depth, totals }) =>
    String([depth.length, totals.spliced, totals.unspliced]),
  );
  // A copy may name its cells otherwise.
  if (signature === otherSignature && String(samples[0].depth.toSorted()) === String(samples[1].depth.toSorted()))
    return { kind: "copies", cells: own.size, isWhole: true };
  const pairs = [...own].flatMap(([barcode, cell]) => (other.has(barcode) ? [[cell, other.get(barcode) ?? 0]] : []));
  const [a, b] = samples.map(({ depth }, side) => pairs.map((pair) => depth[pair[side]]));
  const equallyDeep = pairs.filter((_, at) => a[at] === b[at]);
  const correlation = pairs.length < fewestCorrelated ? 0 : core.spearman(a, b);
  const suspects = (correlation > suspectCorrelation ? pairs : equallyDeep).slice(0, comparedCells);
  if (suspects.length === 0) return undefined;
  const { geneOf } = sharedGenes(samples);
  const [first, second] = [0, 1].map((side) => ({
    cells: Uint32Array.from(suspects, (pair) => pair[side]),
    geneOf: geneOf[side],
  }));
  const { identical, recognised } = core.sameCells(samples[0].staging, first, samples[1].staging, second);
  const isWhole = pairs.length >= 0.95 * Math.max(own.size, other.size);
  const isCorrelated = correlation > suspectCorrelation;
  if (identical > 0) {
    const cells = Math.round((identical / suspects.length) * (isCorrelated ? pairs : equallyDeep).length);
    return { kind: "copies", cells, isWhole: isWhole && identical === suspects.length && isCorrelated };
  }
  if (isCorrelated && 2 * recognised > suspects.length) return { kind: "same cells", cells: pairs.length, isWhole };
  return correlation > strikingCorrelation ? { kind: "unclear", cells: pairs.length, isWhole } : undefined;
}

/**
 * Whether a sample repeats an earlier one harmlessly: as another format in the same folder, or as the R object that was
 * made from it. Any other repeat is refused.
 */
export function isRepeat(access: Access, own: Staged, earlier: Staged[], { distinct }: ReadOptions): boolean {
  for (const other of earlier) {
    const overlap = overlapOf(access, [other, own]);
    if (!overlap || (overlap.kind === "unclear" && distinct)) continue;
    const [first, second] = [other, own].map(({ candidate }) => candidate.entries[0]);
    const isBeside = first && second?.depth > 0 && folderOf(first) === folderOf(second);
    if (overlap.kind === "copies" && overlap.isWhole && isBeside) return true;
    if (own.candidate.isFromR && !other.candidate.isFromR) return true;
    const files = listed([other, own].map(({ candidate }) => candidate.entries[0]?.path ?? candidate.path));
    if (overlap.kind === "unclear")
      throw new InputError(
        `${files} may hold ${overlap.cells} of the same cells: those barcodes have matching depths in both, but their expression does not settle it. ` +
          "If they are different cells, say so (--distinct). Otherwise give one of them.",
        { distinct: true },
      );
    const ofLanes =
      overlap.kind === "same cells" ? " If they are lanes or runs of one library, count their reads together." : "";
    throw new InputError(
      `${files} hold ${overlap.cells} of the same cells, which would be there twice. Give one of them.${ofLanes}`,
    );
  }
  return false;
}
