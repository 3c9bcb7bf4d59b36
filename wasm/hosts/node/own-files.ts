// Which files in an output folder velosplit wrote. They are known by their contents, so an earlier release's count too.
import { open, readdir } from "node:fs/promises";
import { join } from "node:path";
import type { File } from "h5wasm";
import { splitKey } from "../../model/split-mark.js";
import { analysisFiles } from "../../outputs/files.js";
import { withFile } from "../../read/formats/hdf5-file.js";

/** Lists the files of one command's earlier run in a folder, as paths within it. */
export type EarlierRun = (folder: string) => Promise<string[]>;

const headBytes = 1024;

async function headOf(path: string): Promise<string> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(headBytes));
    return buffer.toString("utf8", 0, bytesRead);
  } finally {
    await file.close();
  }
}

/** A file that is absent or cannot be read is not ours. */
async function passing(paths: string[], isOwn: (path: string) => Promise<boolean>): Promise<string[]> {
  const own: string[] = [];
  for (const path of paths) if (await isOwn(path).catch(() => false)) own.push(path);
  return own;
}

function startingAs(folder: string, heads: Record<string, RegExp>): Promise<string[]> {
  return passing(Object.keys(heads), async (name) => heads[name].test(await headOf(join(folder, name))));
}

async function isHdf5Where(path: string, test: (file: File) => boolean): Promise<boolean> {
  return (await headOf(path)).startsWith("HDF", 1) && withFile(await import("h5wasm/node"), path, "r", test);
}

export const resultsFile = "results.h5ad";

const analysisHeads = {
  ...Object.fromEntries(analysisFiles.map(({ name, head }) => [name, head])),
  "report.html": /^<!doctype html>.*<meta\s+http-equiv="Content-Security-Policy"/is,
};

export const earlierAnalysis: EarlierRun = async (folder) => {
  const texts = await startingAs(folder, analysisHeads);
  const fits = await passing([resultsFile], (name) =>
    isHdf5Where(join(folder, name), (file) => file.get("var/velosplit_speed") !== null),
  );
  // Without a summary beside them, these two were saved from the page, and are the user's to keep.
  const isRun = texts.includes("summary.json");
  return isRun ? [...texts, ...fits] : texts.filter((name) => name !== "report.html");
};

export const earlierStudy: EarlierRun = (folder) =>
  startingAs(folder, {
    "gene.json": /^\{\s+"gene": .*"unit": "normalised counts per splicing time"/s,
    "gene-cells.csv": /^cell,unspliced,spliced,velocity\b/,
    "gene-resamples.csv": /^alpha,gamma,velocity\n/,
  });

/** A file that another program has added its velocities to is that program's fit. */
export const earlierSplit: EarlierRun = async (folder) => {
  const tops = (await readdir(folder).catch(() => [])).filter((name) => /^(whole|(seed|twin)-\d+)$/.test(name));
  const below = tops.map(async (top) =>
    (await readdir(join(folder, top), { recursive: true }).catch(() => [])).map((path) => `${top}/${path}`),
  );
  const paths = (await Promise.all(below))
    .flat()
    .filter((path) => /\/(half-[12]|counts|informative)\.h5ad$/.test(path));
  return passing(paths, (path) =>
    isHdf5Where(join(folder, path), (file) => file.get(`uns/${splitKey}`) !== null && !file.get("layers/velocity")),
  );
};
