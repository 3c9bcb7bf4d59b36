// A folder that holds one run of one command, and is replaced all or nothing.
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError, listed } from "../../model/errors.js";
import { draftFor, onDisk, withTemporary } from "./files.js";
import type { EarlierRun } from "./own-files.js";

type Move = [from: string, to: string];

/** Without a pause, so that an interruption cannot come between two files. If one fails, all are moved back. */
function moveAll(moves: Move[]): void {
  const done: Move[] = [];
  try {
    for (const [from, to] of moves) {
      mkdirSync(dirname(to), { recursive: true });
      renameSync(from, to);
      done.push([from, to]);
    }
  } catch (error) {
    for (const [from, to] of done.reverse()) renameSync(to, from);
    throw error;
  }
}

function removeEmptyFolders(top: string, path: string): void {
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if (existsSync(join(top, folder)) && readdirSync(join(top, folder)).length === 0) rmdirSync(join(top, folder));
  }
}

export class OutputFolder {
  /** `planned` are the paths within the folder that this run may write. */
  constructor(
    private readonly folder: string,
    private readonly planned: readonly string[],
    private readonly earlierRun: EarlierRun,
  ) {}

  /** All that would be written or removed, none of which may be an input. */
  async affected(): Promise<string[]> {
    return [...new Set([...this.planned, ...(await this.earlierRun(this.folder))])].map((path) =>
      join(this.folder, path),
    );
  }

  /** Returns the earlier run's files. */
  async requireOwn(): Promise<string[]> {
    const own = await this.earlierRun(this.folder);
    const inTheWay = this.planned.filter((path) => !own.includes(path) && existsSync(join(this.folder, path)));
    if (inTheWay.length === 0) return own;
    throw new InputError(
      `${this.folder} holds ${listed(inTheWay)}, which velosplit did not write and would overwrite. Choose another output.`,
    );
  }

  /** `write` makes planned files below a folder of drafts. They then take the place of the whole earlier run. */
  replace<Result>(write: (drafts: string) => Promise<Result>): Promise<Result> {
    const { folder } = this;
    const spare = draftFor(folder);
    const [drafts, removed] = [join(spare, "new"), join(spare, "old")];
    return withTemporary([spare], async () => {
      // All at once and on this thread: an interrupt's clean-up cannot stop another thread from making them again.
      const create = async (): Promise<void> => {
        for (const path of this.planned) mkdirSync(dirname(join(drafts, path)), { recursive: true });
      };
      await onDisk("create", folder, create());
      const result = await write(drafts);
      const earlier = await this.requireOwn();
      const written = this.planned.filter((path) => existsSync(join(drafts, path)));
      const swap = async (): Promise<void> => {
        moveAll([
          ...earlier.map((path): Move => [join(folder, path), join(removed, path)]),
          ...written.map((path): Move => [join(drafts, path), join(folder, path)]),
        ]);
        for (const path of earlier) removeEmptyFolders(folder, path);
      };
      await onDisk("write to", folder, swap());
      return result;
    });
  }

  /** A file with no contents is not written. `finish` may add others. */
  replaceWith(texts: Record<string, string | undefined>, finish?: (drafts: string) => Promise<unknown>): Promise<void> {
    return this.replace(async (drafts) => {
      for (const [name, text] of Object.entries(texts))
        if (text !== undefined) await onDisk("write", join(this.folder, name), writeFile(join(drafts, name), text));
      await finish?.(drafts);
    });
  }
}
