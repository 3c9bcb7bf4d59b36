import { randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync } from "node:fs";
import { access, constants, mkdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { InputError } from "../../model/errors.js";

/** Turns a failed file operation into a message for the user. */
export async function onDisk<Result>(action: string, path: string, operation: Promise<Result>): Promise<Result> {
  return operation.catch((error: NodeJS.ErrnoException) => {
    const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1];
    throw cause ? new InputError(`Cannot ${action} ${path}: ${cause}.`) : error;
  });
}

/** What must go if the program ends before its work does. */
const unfinished = new Set<string>();

/** Workers still run at this point, so a folder is first moved out of their reach. */
function removeUnfinished(): void {
  for (const path of [...unfinished].filter((own) => existsSync(own))) {
    renameSync(path, `${path}.old`);
    rmSync(`${path}.old`, { recursive: true });
  }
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

/** The folder itself, or the nearest one above it that exists. */
function nearestTo(folder: string): string {
  return existsSync(folder) ? resolve(folder) : nearestTo(dirname(resolve(folder)));
}

/** A name to work under, on the same disk as the folder. The folder is not made, so a failure leaves none behind. */
export function draftFor(folder: string): string {
  return join(nearestTo(folder), `velosplit-${randomUUID().slice(0, 8)}.part`);
}

/** Refuses a path that cannot be written, or that is an input, before any work is done. It creates nothing. */
export async function requireWritable(paths: string[], inputs: string[] = []): Promise<void> {
  const found = (path: string) => stat(path).catch(() => undefined);
  const sources = await Promise.all(inputs.map(found));
  for (const path of paths) {
    const folder = nearestTo(dirname(path));
    if (!(await stat(folder)).isDirectory())
      throw new InputError(`Cannot create ${dirname(path)}: ${folder} is not a folder.`);
    await onDisk("write to", folder, access(folder, constants.W_OK));
    const target = await found(path);
    if (target && !target.isFile()) throw new InputError(`${path} exists and is not a file. Choose another output.`);
    if (target && sources.some((source) => target.ino === source?.ino && target.dev === source.dev))
      throw new InputError(`${path} is among the inputs, and would be overwritten. Choose another output.`);
  }
}

/** Writes beside the target and then renames, so that a failure leaves an earlier file whole. */
export async function replaceFile(
  path: string,
  contents: string | Uint8Array,
  finish?: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = draftFor(dirname(path));
  await withTemporary([draft], async () => {
    await onDisk("write", path, writeFile(draft, contents));
    await finish?.(draft);
    await onDisk("create", dirname(path), mkdir(dirname(path), { recursive: true }));
    await onDisk("write", path, rename(draft, path));
  });
}
