import { randomUUID } from "node:crypto";
import { access, constants, mkdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError } from "../errors.js";
import { csv } from "../io/csv.js";
import { studyCellsCsv, studyJson } from "../io/study-files.js";
import type { GeneStudy } from "../study/results.js";

/** Turns a failed file operation into a message for the user. */
export async function onDisk<Result>(action: string, path: string, operation: Promise<Result>): Promise<Result> {
  return operation.catch((error: NodeJS.ErrnoException) => {
    const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1];
    throw cause ? new InputError(`Cannot ${action} ${path}: ${cause}.`) : error;
  });
}

export async function requireInputFile(path: string): Promise<void> {
  await onDisk("read", path, access(path, constants.R_OK));
  if (!(await stat(path)).isFile()) throw new InputError(`${path} is not a file. Give an .h5ad or .velosplit file.`);
}

/** Refuses a path that cannot be written, or that is the input, before any work is done. */
export async function prepareOutput(path: string, input?: unknown): Promise<void> {
  const folder = dirname(resolve(path));
  await onDisk("create", folder, mkdir(folder, { recursive: true }));
  await onDisk("write to", folder, access(folder, constants.W_OK));
  const [target, source] = await Promise.all(
    [path, input].map((file) => (typeof file === "string" ? stat(file).catch(() => undefined) : undefined)),
  );
  if (target && !target.isFile()) throw new InputError(`${path} exists and is not a file. Choose another output.`);
  if (target && target.ino === source?.ino && target.dev === source.dev) {
    throw new InputError(`${path} is the input, and would be overwritten. Choose another output.`);
  }
}

async function withDrafts(paths: string[], write: (drafts: string[]) => Promise<void>): Promise<void> {
  const drafts = paths.map((path) => `${resolve(path)}.${randomUUID().slice(0, 8)}.part`);
  try {
    await write(drafts);
    for (const [at, path] of paths.entries()) await onDisk("write", path, rename(drafts[at], path));
  } finally {
    for (const draft of drafts) await rm(draft, { force: true });
  }
}

/** Writes beside the target and then renames, so that a failure leaves an earlier file whole. */
export function replaceFile(
  path: string,
  contents: string | Uint8Array,
  finish?: (draft: string) => Promise<void>,
): Promise<void> {
  return withDrafts([path], async ([draft]) => {
    await onDisk("write", path, writeFile(draft, contents));
    await finish?.(draft);
  });
}

/** Replaces none until all are written. A file with no contents is an earlier run's, and would now mislead. */
export async function replaceFiles(folder: string, files: Record<string, string | undefined>): Promise<void> {
  const entries = Object.entries(files).map(([name, contents]) => ({ path: join(folder, name), contents }));
  const written = entries.filter(({ contents }) => contents !== undefined);
  await withDrafts(
    written.map(({ path }) => path),
    async (drafts) => {
      for (const [at, { path, contents }] of written.entries())
        await onDisk("write", path, writeFile(drafts[at], contents ?? ""));
    },
  );
  for (const { path, contents } of entries)
    if (contents === undefined) await onDisk("remove", path, rm(path, { force: true }));
}

export function writeStudy(folder: string, study: GeneStudy, cellNames: string[]): Promise<void> {
  return replaceFiles(folder, {
    "gene.json": studyJson(study, cellNames),
    "gene-cells.csv": studyCellsCsv(study, cellNames),
    "gene-resamples.csv": study.bootstrap && csv(study.bootstrap.draws),
  });
}
