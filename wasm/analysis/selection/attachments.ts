// The files that an analysis may use besides its counts.
import { InputError, listed } from "../../errors.js";
import type { InputFile } from "../../input/entries.js";
import type { GeneSet } from "../../input/gene-sets.js";
import type { Platform } from "../../pool/pool.js";
import { named } from "../groups.js";
import { priority, type Run } from "../run.js";

/** Under Node each is a path. */
export interface Attachments<Where = string | InputFile[]> {
  /** A GMT file. */
  geneSets?: Where;
  /** For each outside method, a folder of its fits, laid out as `split` laid out the counts. */
  external?: Record<string, Where>;
}

export type Attached = Attachments<InputFile[]>;

export async function located({ filesAt }: Platform, { geneSets, external = {} }: Attachments): Promise<Attached> {
  const filesOf = async (where: string | InputFile[]): Promise<InputFile[]> =>
    typeof where === "string" ? ((await filesAt?.(where)) ?? []) : where;
  const fits = await Promise.all(Object.entries(external).map(async ([name, where]) => [name, await filesOf(where)]));
  return { geneSets: geneSets === undefined ? undefined : await filesOf(geneSets), external: Object.fromEntries(fits) };
}

export function fileKey({ path, size, changed }: InputFile): unknown {
  return [path, size, changed];
}

export function geneSetsOf(run: Run, { geneSets }: Attached): Promise<GeneSet[]> {
  if (geneSets?.length !== 1)
    return Promise.reject(new InputError("Gene sets must be given as one GMT file (--gene-sets)."));
  return run.cached(["gene sets", fileKey(geneSets[0])], () => run.task(priority.fit, "readGeneSets", geneSets[0]));
}

/** By its name or its id. */
export function setNamed(sets: GeneSet[], wanted: string): number {
  const places = (["name", "id"] as const).map((field) =>
    named(
      wanted,
      sets.map((set) => set[field]),
    ),
  );
  const found = places.find((place) => place >= 0);
  if (found !== undefined) return found;
  const close = sets.map(({ name }) => name).filter((name) => name.toLowerCase().includes(wanted.toLowerCase()));
  throw new InputError(
    `There is no gene set named ${listed([wanted])}.${close.length > 0 ? ` These names contain it: ${listed(close, 5)}.` : ""}`,
  );
}
