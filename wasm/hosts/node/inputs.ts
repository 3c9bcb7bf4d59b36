// From the paths that a user gives to the files that they stand for.
import { access, constants, readdir, realpath, stat } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { InputError } from "../../model/errors.js";
import type { InputFile } from "../../model/recipe.js";
import { isLabelFile } from "../../read/formats/label-files.js";
import { onDisk } from "./files.js";

const mostFiles = 200_000;

class Listing {
  /** By real path, so that nothing is read twice and no link is followed in a circle. */
  private readonly seen = new Set<string>();
  readonly files: InputFile[] = [];

  async add(path: string, depth: number, use?: InputFile["use"]): Promise<void> {
    const found = depth === 0 ? await onDisk("read", path, stat(path)) : await stat(path).catch(() => undefined);
    if (!found) return;
    const stored = await realpath(path);
    const key = `${use}:${stored}`;
    if (this.seen.has(key) && depth === 0) throw new InputError(`${path} is given twice.`);
    if (this.seen.has(key)) return;
    this.seen.add(key);
    if (this.seen.size > mostFiles)
      throw new InputError(`There are more than ${mostFiles} files. Give the folder that holds the counts.`);
    if (found.isDirectory() && !use) {
      const names = await onDisk("read", path, readdir(path));
      for (const name of names.sort(new Intl.Collator("en", { numeric: true }).compare))
        await this.add(join(path, name), depth + 1);
    } else if (found.isFile()) {
      if (depth === 0) await onDisk("read", path, access(path, constants.R_OK));
      this.files.push({
        path: path.replaceAll(sep, "/"),
        stored,
        size: found.size,
        depth,
        use,
        changed: found.mtimeMs,
      });
    } else if (depth === 0) {
      throw new InputError(`${path} is not a file${use ? "" : " or a folder"}.`);
    }
  }
}

export async function listInputs(
  paths: string[],
  uses: Partial<Record<NonNullable<InputFile["use"]>, string | string[]>> = {},
): Promise<InputFile[]> {
  const listing = new Listing();
  for (const path of paths) await listing.add(join(path), 0);
  // A MatrixMarket file's names lie beside it. At this depth, nothing there is taken for metadata.
  for (const path of paths.filter((own) => /\.mtx(\.\w+)?$/i.test(own))) {
    for (const name of await readdir(dirname(path)))
      if (isLabelFile({ path: name }, { path })) await listing.add(join(dirname(path), name), 2);
  }
  for (const use of ["metadata", "embedding", "fit"] as const) {
    for (const path of [uses[use] ?? []].flat()) await listing.add(path, 0, use);
  }
  const tables = new Set(listing.files.filter(({ use }) => use).map(({ stored }) => stored));
  return listing.files.filter(({ use, stored }) => use || !tables.has(stored));
}
