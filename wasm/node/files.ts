import { randomUUID } from "node:crypto";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { access, constants, mkdir, rm, stat, writeFile } from "node:fs/promises";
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

/** What must go if the program ends before its work does. */
const unfinished = new Set<string>();

function removeUnfinished(): void {
  for (const path of unfinished) rmSync(path, { recursive: true, force: true });
}

/** Removes the paths afterwards, however the work ends. */
export async function withTemporary<Result>(paths: string[], work: () => Promise<Result>): Promise<Result> {
  if (unfinished.size === 0) process.once("exit", removeUnfinished);
  for (const path of paths) unfinished.add(path);
  try {
    return await work();
  } finally {
    for (const path of paths) {
      await rm(path, { recursive: true, force: true });
      unfinished.delete(path);
    }
    if (unfinished.size === 0) process.off("exit", removeUnfinished);
  }
}

/** Refuses a path that cannot be written, or that is an input, before any work is done. It creates nothing. */
export async function requireWritable(paths: string[], inputs: string[] = []): Promise<void> {
  const found = (path: string) => stat(path).catch(() => undefined);
  const sources = await Promise.all(inputs.map(found));
  for (const path of paths) {
    let folder = dirname(resolve(path));
    while (!(await found(folder))) folder = dirname(folder);
    if (!(await stat(folder)).isDirectory())
      throw new InputError(`Cannot create ${dirname(path)}: ${folder} is not a folder.`);
    await onDisk("write to", folder, access(folder, constants.W_OK));
    const target = await found(path);
    if (target && !target.isFile()) throw new InputError(`${path} exists and is not a file. Choose another output.`);
    if (target && sources.some((source) => target.ino === source?.ino && target.dev === source.dev))
      throw new InputError(`${path} is among the inputs, and would be overwritten. Choose another output.`);
  }
}

async function withDrafts(paths: string[], write: (drafts: string[]) => Promise<void>): Promise<void> {
  const drafts = paths.map((path) => `${resolve(path)}.${randomUUID().slice(0, 8)}.part`);
  const folder = dirname(drafts[0]);
  await onDisk("create", folder, mkdir(folder, { recursive: true }));
  await withTemporary(drafts, async () => {
    await write(drafts);
    // Without a pause, so that an interruption cannot come between two files.
    for (const [at, path] of paths.entries()) renameSync(drafts[at], path);
  });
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

/** `write` makes the files below a folder of drafts. None is moved into place until all are there. */
export async function replaceTree<Result>(
  folder: string,
  paths: string[],
  write: (drafts: string) => Promise<Result>,
): Promise<Result> {
  const drafts = resolve(folder, `${randomUUID().slice(0, 8)}.part`);
  return withTemporary([drafts], async () => {
    const result = await write(drafts);
    for (const path of paths) mkdirSync(dirname(join(folder, path)), { recursive: true });
    for (const path of paths) renameSync(join(drafts, path), join(folder, path));
    return result;
  });
}

export const studyFiles = ["gene.json", "gene-cells.csv", "gene-resamples.csv"];

export function writeStudy(folder: string, study: GeneStudy, cellNames: string[]): Promise<void> {
  return replaceFiles(folder, {
    "gene.json": studyJson(study, cellNames),
    "gene-cells.csv": studyCellsCsv(study, cellNames),
    "gene-resamples.csv": study.bootstrap && csv(study.bootstrap.draws),
  });
}
