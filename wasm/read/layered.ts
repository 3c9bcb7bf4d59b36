// Samples whose layers are separate files, told apart by their names.
import { InputError, listed } from "../model/errors.js";
import { type Access, type Entry, folderOf, plainName, stemOf } from "./entries.js";
import { readCountTables } from "./formats/count-table.js";
import { isLabelFile, labelFilesOf } from "./formats/label-files.js";
import { type MatrixFile, readAlevinFry, readMatrices, readThreeValued, shapeOf } from "./formats/matrix-market.js";
import { type Candidate, layerWords, roleOf, velocityAdvice } from "./sample.js";

/** The files of one sample, by layer. */
interface Family {
  path: string;
  layers: Map<string, Entry>;
}

const layerWord = new RegExp(
  `(?<![a-z])(${layerWords.filter(({ length }) => length > 1).join("|")})(?![a-z])|(un)?spliced|(?<=^|[._ -])[sua]$`,
  "gi",
);

/** The layer that a file's name gives, or else its folder's, and what is left of the path without it. */
function layerOf(entry: Entry): { layer: string; path: string } | undefined {
  const [folder, stem] = [folderOf(entry), stemOf(entry)];
  const words = [...stem.matchAll(layerWord)];
  const word = words.findLast(([text]) => /spliced|ambiguous/i.test(text)) ?? words.at(-1);
  if (word)
    return {
      layer: word[0].toLowerCase(),
      path: folder + stem.slice(0, word.index) + stem.slice(word.index + word[0].length),
    };
  const [, outer, name] = /^(.*?)(?:cellranger_)?([^/]*)\/$/.exec(folder) ?? [];
  return name?.length > 1 && roleOf(name) && !isLabelFile(entry)
    ? { layer: name.toLowerCase(), path: outer + stem }
    : undefined;
}

function has({ layers }: Family, role: string): boolean {
  return [...layers.keys()].some((layer) => roleOf(layer) === role);
}

const isComplete = (family: Family): boolean => has(family, "spliced") && has(family, "unspliced");

function familiesOf(entries: Entry[]): Family[] {
  const byPath = new Map<string, Family>();
  for (const entry of entries) {
    const found = layerOf(entry);
    if (!found) continue;
    const key = found.path.toLowerCase();
    const family = byPath.get(key) ?? { path: found.path, layers: new Map() };
    byPath.set(key, family);
    const twin = family.layers.get(found.layer);
    if (twin && plainName(twin) !== plainName(entry))
      throw new InputError(
        `${listed([twin.path, entry.path])} could each be the ${found.layer} counts. Give one of them.`,
      );
    family.layers.set(found.layer, twin ?? entry);
  }
  const families = [...byPath.values()];
  // Two files that the user gave, and that each lack a partner, are each other's.
  const lonely = families.filter((family) => !isComplete(family) && [...family.layers.values()][0].depth === 0);
  const pair = { path: lonely[0]?.path, layers: new Map(lonely.flatMap(({ layers }) => [...layers])) };
  return lonely.length === 2 && isComplete(pair) ? [...families.filter(isComplete), pair] : families;
}

function lackingPartner({ layers }: Family): InputError {
  const [[layer, entry]] = layers;
  return new InputError(
    `${entry.path}: It holds the ${layer} counts, but no ${roleOf(layer) === "spliced" ? "unspliced" : "spliced"} counts came with it. Add their file.`,
    { files: { onlyTables: false } },
  );
}

function byStem(entries: Entry[]): Family {
  return { path: folderOf(entries[0]), layers: new Map(entries.map((entry) => [stemOf(entry), entry])) };
}

async function matrixCandidates(
  access: Access,
  matrices: Entry[],
  texts: Entry[],
  hasOthers: boolean,
): Promise<Candidate[]> {
  const fileOf = (matrix: Entry): MatrixFile => ({ matrix, ...labelFilesOf(matrix, texts) });
  const entriesOf = (files: MatrixFile[]): Entry[] =>
    [...new Set(files.flatMap((file) => Object.values(file)))].filter(Boolean);
  const ofFamily = ({ path, layers }: Family): Candidate => {
    const files = new Map([...layers].map(([layer, matrix]) => [layer, fileOf(matrix)]));
    return { path, entries: entriesOf([...files.values()]), read: (context) => readMatrices(context, files) };
  };
  const families = familiesOf(matrices);
  const incomplete = families.find((family) => !isComplete(family));
  if (incomplete) throw lackingPartner(incomplete);
  const candidates = families.map(ofFamily);
  const plain: Entry[] = [];
  for (const matrix of matrices.filter((entry) => !layerOf(entry))) {
    const file = fileOf(matrix);
    const isAlevin = /quants_mat$/.test(stemOf(matrix));
    // A matrix that merely lies in a folder may be past the limits, as STARsolo's raw one of a large whitelist is.
    const shape = isAlevin
      ? undefined
      : await shapeOf(access, matrix).catch((error) =>
          matrix.depth === 0 || families.length === 0 ? Promise.reject(error) : undefined,
        );
    const read = isAlevin ? readAlevinFry : shape?.values === 3 && readThreeValued;
    if (read)
      candidates.push({ path: matrix.path, entries: entriesOf([file]), read: (context) => read(context, file) });
    else plain.push(matrix);
  }
  const isOnlyHope = candidates.length === 0 && !hasOthers;
  const asked = plain.filter(({ depth }) => depth === 0 || isOnlyHope);
  if (asked.length === 2 && stemOf(asked[0]) !== stemOf(asked[1])) return [...candidates, ofFamily(byStem(asked))];
  // kb-python's sums of layers may be given along with the layers.
  const lone = asked.find((matrix) => !/\.(total|cell|nucleus)$/.test(stemOf(matrix)) || isOnlyHope);
  if (lone)
    throw new InputError(`${lone.path}: It is a single matrix, with no unspliced counts. ${velocityAdvice}`, {
      files: { onlyTables: false },
    });
  return candidates;
}

export async function layeredCandidates(
  access: Access,
  matrices: Entry[],
  texts: Entry[],
  hasOthers: boolean,
): Promise<Candidate[]> {
  const ofMatrices = await matrixCandidates(access, matrices, texts, hasOthers);
  const claimed = new Set(ofMatrices.flatMap(({ entries }) => entries));
  const tables = texts.filter(
    (entry) => !claimed.has(entry) && !/[._-](barcodes|features)\.|\.genes\./i.test(plainName(entry)),
  );
  const ofTables = ({ path, layers }: Family): Candidate => ({
    path,
    entries: [...layers.values()],
    read: (context) => readCountTables(context, layers),
  });
  const families = familiesOf(tables);
  // Other words, such as "mature", may just as well name a table of cells.
  const incomplete = families.find(
    (family) => !isComplete(family) && [...family.layers.keys()].some((layer) => layer.endsWith("spliced")),
  );
  if (incomplete) throw lackingPartner(incomplete);
  const candidates = [...ofMatrices, ...families.filter(isComplete).map(ofTables)];
  const given = tables.filter(({ depth }) => depth === 0);
  const isUnnamedPair = candidates.length === 0 && !hasOthers && given.length === 2;
  return isUnnamedPair ? [{ ...ofTables(byStem(given)), mayBeMetadata: true }] : candidates;
}
