// What dropped files are taken for: an attachment, an addition to the open counts, or other counts.
import { halfPath, type InputFile, optionTable, type Recipe, withDefaults, withoutGeneSets } from "../../wasm/api.js";
import { isNamedLikeTable } from "./intake.js";
import type { Failed } from "./state.js";

/** The options that name sets go with the file that they were chosen from. Those of a link have waited for this one. */
export function withGeneSets({ source, attached, options }: Recipe, geneSets: InputFile[]): Recipe {
  return {
    source,
    attached: { ...attached, geneSets },
    options: { ...options, ...(attached.geneSets && withoutGeneSets) },
  };
}

/** The method is named after its folder. */
export function withFits({ source, attached, options }: Recipe, files: InputFile[]): Recipe {
  const { methods, seeds } = withDefaults(optionTable, options);
  const holds = (replicate: number): boolean =>
    files.some(({ path }) => `/${path}`.endsWith(`/${halfPath(replicate, 0)}`));
  let found = 0;
  while (holds(found)) found++;
  const folder = /([^/]*)\/seed-1\//.exec(files.map(({ path }) => path).join("/"))?.[1] ?? "";
  const plain = folder
    .replace(/[^\p{L}\p{N}._+-]+/gu, "-")
    .replace(/^\P{L}+/u, "")
    .slice(0, 30);
  const name =
    plain === "" || plain.endsWith(".h5ad")
      ? "external"
      : methods.some((method) => method === plain)
        ? `outside-${plain}`
        : plain;
  return {
    source,
    attached: { ...attached, external: { ...attached.external, [name]: files } },
    options: { ...options, seeds: Math.min(seeds, found || seeds) },
  };
}

/** Nothing unless the files are gene sets or an outside method's fits. */
export function withAttachment(recipe: Recipe, files: InputFile[]): Recipe | undefined {
  if (files.length === 1 && /\.gmt(\.\w+)?$/i.test(files[0].path)) return withGeneSets(recipe, files);
  return files.some(({ path }) => path.endsWith(halfPath(0, 0))) ? withFits(recipe, files) : undefined;
}

/** A table replaces one of its name. Two samples' files often have the same names, so theirs go in a new folder. */
export function withFiles(recipe: Recipe, added: InputFile[]): Recipe {
  const isReplaced = ({ path }: InputFile): boolean =>
    added.every(isNamedLikeTable) && added.some((file) => file.path === path);
  const earlier = recipe.source.files.filter((file) => !isReplaced(file));
  const paths = new Set(earlier.map(({ path }) => path));
  let folder = "";
  for (let number = 2; added.some(({ path }) => paths.has(folder + path)); number++) folder = `added-${number}/`;
  const files = [...earlier, ...added.map((file) => ({ ...file, path: folder + file.path }))];
  return { ...recipe, source: { ...recipe.source, files } };
}

/**
 * Counts take the place of what is open. Files that are not enough alone join those just refused, if they are what
 * those lacked, and otherwise the open ones.
 */
export async function readDropped<Read>(
  alone: Recipe,
  open: Recipe | undefined,
  failure: Failed | undefined,
  read: (recipe: Recipe) => Promise<Read>,
): Promise<Read> {
  const { files } = alone.source;
  const { recipe: refused, remedy } = failure?.data ? {} : (failure ?? {});
  const sound = refused?.source.files.filter(({ path }) => path !== remedy?.table) ?? [];
  const withRefused =
    refused && remedy && withFiles({ ...refused, source: { ...refused.source, files: sound } }, files);
  if (withRefused && remedy.files?.onlyTables)
    return read(withRefused).catch((error: Failed) =>
      error.remedy && !error.remedy.matches ? Promise.reject(error) : read(alone),
    );
  return read(alone).catch((error: Failed) => {
    const lacking = error.remedy?.files;
    const withOpen = lacking?.onlyTables && open && withFiles(open, files);
    if (!(lacking && withRefused && (remedy.files || remedy.table || !withOpen)))
      return withOpen ? read(withOpen) : Promise.reject(error);
    return read(withRefused).catch((still: Failed) =>
      withOpen && still.message === failure?.message ? read(withOpen) : Promise.reject(still),
    );
  });
}
