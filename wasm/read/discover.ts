// Sorts a heap of files into samples, tables of cells, and the rest.

import { InputError, listed } from "../model/errors.js";
import type { ReadOptions } from "../model/read-options.js";
import type { InputFile } from "../model/recipe.js";
import { unpacked } from "./compression.js";
import { withoutCopies } from "./copies.js";
import {
  type Access,
  about,
  baseName,
  type Entry,
  entryOf,
  firstBytes,
  folderOf,
  plainName,
  startsWith,
} from "./entries.js";
import { readAnnData } from "./formats/anndata.js";
import { readHdf5 } from "./formats/hdf5.js";
import { isLabelFile } from "./formats/label-files.js";
import { readLoom } from "./formats/loom.js";
import { readPacked } from "./formats/memory.js";
import { rCandidates } from "./formats/r-counts.js";
import { readZarr, zarrMarker } from "./formats/zarr.js";
import { layeredCandidates } from "./layered.js";
import { type Candidate, velocityAdvice } from "./sample.js";
import { zipEntries } from "./zip.js";

type Kind = "hdf5" | "packed" | "r" | "matrix" | "text" | "other";

export interface Found {
  candidates: Candidate[];
  tables: Entry[];
  fits: Entry[];
  unused: Entry[];
  /** Every file, and those that look like counts. */
  entries: Entry[];
  countLike: Set<Entry>;
  resultFolders: string[];
}

const litter = /(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|\.ipynb_checkpoints\/)/;
/** What quantifiers and velosplit itself leave in a folder. */
const notMetadata = /^(featureDump|t2g|summary|transcripts|UMIperCellSorted|genes|pseudotime-\w+)\./i;
const foreign: [pattern: RegExp, advice: string][] = [
  [/\.(xlsx?|ods|numbers)$/i, 'It is a spreadsheet. Save it as "CSV UTF-8".'],
  [/\.(qs2?|h5seurat)$/i, "It is an R object in a package's own format. Save it with saveRDS."],
  [/\.(tar|tgz|7z|rar)$/i, "Of archives, only zip can be read. Unpack it first."],
  [/\.(bam|fastq|fq|bus)$/i, `It holds reads, not counts. ${velocityAdvice}`],
];

function kindByName(entry: Entry): Kind {
  const extension = /\.(\w+)$/.exec(plainName(entry))?.[1].toLowerCase() ?? "";
  const kinds: Record<string, Kind> = {
    h5ad: "hdf5",
    loom: "hdf5",
    velosplit: "packed",
    rds: "r",
    rda: "r",
    rdata: "r",
    mtx: "matrix",
    csv: "text",
    tsv: "text",
    txt: "text",
    tab: "text",
  };
  return Object.hasOwn(kinds, extension) ? kinds[extension] : "other";
}

/** For a file that the user gave itself, whose name may say nothing. */
async function kindByContents(access: Access, entry: Entry): Promise<Kind> {
  const head = await firstBytes((await unpacked(access, entry)).pieces(), 512);
  if (head.length === 0) throw new InputError("The file is empty.");
  if (startsWith(head, "VELOSPLIT")) return "packed";
  if (startsWith(head, "\x89HDF\r\n")) return "hdf5";
  const text = new TextDecoder().decode(head.subarray(0, 512));
  if (/^(RD[XAB]\d\n|[XB]\n\0)/.test(text) || kindByName(entry) === "r") return "r";
  if (/^\s*%%?MatrixMarket/i.test(text)) return "matrix";
  if (/^\s*<(!doctype|html)/i.test(text))
    throw new InputError("It is a web page, not data. Use the address or file of the download itself.");
  const named = kindByName(entry);
  if (named === "text" || (named === "other" && !text.includes("\0")))
    return /\.json$/i.test(entry.path) ? "other" : "text";
  throw new InputError(
    named === "other"
      ? "It is in no format that velosplit reads: .h5ad, Zarr, .loom, .rds, .rda, MatrixMarket, CSV, TSV or .velosplit."
      : "The file is damaged or truncated: it does not start as its name says that it should. Copy it again.",
  );
}

async function entriesOf(access: Access, files: InputFile[]): Promise<Entry[]> {
  const all: Entry[][] = [];
  for (const file of files) {
    const entry = entryOf(access, file);
    await about(access.core, entry, async () => {
      const advice = file.depth === 0 && foreign.find(([pattern]) => pattern.test(plainName(file)))?.[1];
      if (advice) throw new InputError(advice);
      const mayBeZip = file.depth === 0 || /\.zarr\.zip$/i.test(file.path);
      const isZip = mayBeZip && startsWith(await firstBytes(entry.pieces(), 4), "PK\x03\x04");
      all.push(isZip ? await zipEntries(access, entry, file.stored) : [entry]);
    });
  }
  return all.flat().filter(({ path }) => !litter.test(path));
}

function hdf5Candidate(entry: Entry): Candidate {
  return {
    path: entry.path,
    entries: [entry],
    read: async (context) =>
      readHdf5(context, await unpacked(context, entry), (file) => {
        const keys = file.keys();
        if (keys.includes("obs")) return readAnnData(context, file, "h5ad");
        if (keys.includes("col_attrs")) return readLoom(context, file);
        throw new InputError(
          `The file is HDF5, but neither .h5ad nor .loom: it holds ${listed(keys)}, and no unspliced counts. ${velocityAdvice}`,
        );
      }),
  };
}

export async function packedBytes(access: Access, entry: Entry): Promise<Uint8Array> {
  const bytes = await firstBytes((await unpacked(access, entry)).pieces());
  access.core.requireWhole(bytes);
  return bytes;
}

function packedCandidate(entry: Entry): Candidate {
  return {
    path: entry.path,
    entries: [entry],
    isPacked: true,
    read: async (context) => readPacked(context, await packedBytes(context, entry)),
  };
}

function zarrCandidates(entries: Entry[]): Candidate[] {
  const groups = [...new Set(entries.filter(({ path }) => zarrMarker.test(path)).map(folderOf))].sort();
  const roots = groups.filter((folder) => !groups.some((outer) => outer !== folder && folder.startsWith(outer)));
  return roots.map((root) => {
    const own = entries.filter(({ path }) => path.startsWith(root));
    return {
      path: root.replace(/\/$/, ""),
      entries: own,
      isStore: true,
      read: (context) => readZarr(context, root, own, (store) => readAnnData(context, store, "Zarr")),
    };
  });
}

async function resultFoldersAmong(entries: Entry[]): Promise<string[]> {
  const folders: string[] = [];
  for (const entry of entries.filter((own) => /^(summary|gene)\.json$/.test(baseName(own)))) {
    const head = new TextDecoder().decode((await firstBytes(entry.pieces(), 512)).subarray(0, 512));
    if (/"options": \{\s+"methods"|counts per splicing time/.test(head)) folders.push(folderOf(entry));
  }
  return folders;
}

export async function discover(access: Access, files: InputFile[], options: ReadOptions): Promise<Found> {
  const entries = await entriesOf(access, files);
  const stores = zarrCandidates(entries);
  const inStores = new Set(stores.flatMap((store) => store.entries));
  const loose = entries.filter((entry) => !inStores.has(entry));
  const kinds = new Map<Entry, Kind>();
  for (const entry of loose)
    kinds.set(
      entry,
      entry.depth === 0 ? await about(access.core, entry, () => kindByContents(access, entry)) : kindByName(entry),
    );
  const ofKind = (kind: Kind): Entry[] => loose.filter((entry) => kinds.get(entry) === kind && !entry.use);

  const whole = [...stores, ...ofKind("hdf5").map(hdf5Candidate), ...ofKind("packed").map(packedCandidate)];
  const layered = await layeredCandidates(access, ofKind("matrix"), ofKind("text"), whole.length > 0);
  const all = [...whole, ...layered].sort((a, b) => entries.indexOf(a.entries[0]) - entries.indexOf(b.entries[0]));
  for (const entry of loose) entry.isFromR = kinds.get(entry) === "r";
  // Last, since other files' counts go before an object's own.
  for (const entry of ofKind("r").filter(({ depth }) => depth < 2 || all.length === 0))
    all.push(...(await rCandidates(access, entry, options)));
  const claimed = new Set(all.flatMap((candidate) => candidate.entries));
  const resultFolders = await resultFoldersAmong(loose);
  const isTable = (entry: Entry): boolean => {
    if (entry.use || entry.depth === 0) return true;
    const name = baseName(entry);
    if (entry.depth > 1 || notMetadata.test(name)) return false;
    return /cells\.\w+$/i.test(plainName(entry)) ? !resultFolders.includes(folderOf(entry)) : !isLabelFile(entry);
  };
  const notText = loose.find(
    (entry) => entry.use && !(entry.use === "fit" ? ["hdf5"] : ["text", "r"]).includes(kinds.get(entry) ?? ""),
  );
  if (notText)
    throw new InputError(
      `${notText.path}: The ${notText.use} must be ${notText.use === "fit" ? "an .h5ad file" : "a CSV or TSV table, or an R object"}.`,
    );
  const tables = loose.filter(
    (entry) =>
      (kinds.get(entry) === "text" || entry.isFromR) &&
      !claimed.has(entry) &&
      isTable(entry) &&
      (entry.use || !/^t2g\./.test(baseName(entry))),
  );
  const candidates = withoutCopies(all);
  const fits = loose.filter(({ use }) => use === "fit");
  const used = new Set([...tables, ...fits, ...candidates.flatMap((candidate) => candidate.entries)]);
  const unused = [...loose, ...stores.map((store) => store.entries[0])].filter((entry) => !used.has(entry));
  const countLike = new Set([
    ...all.flatMap(({ entries: own }) =>
      own.filter((entry, at) => (kinds.get(own[0]) === "matrix" ? kinds.get(entry) === "matrix" : at === 0)),
    ),
    ...ofKind("matrix").filter((entry) => !claimed.has(entry)),
    ...ofKind("r"),
  ]);
  return { candidates, tables, fits, unused, entries, countLike, resultFolders };
}
