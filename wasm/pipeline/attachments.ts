// The files that an analysis may use besides its counts.
import { InputError, listed } from "../model/errors.js";
import { named } from "../model/groups.js";
import type { Attached, Attachments, InputFile } from "../model/recipe.js";
import type { GeneSet } from "../read/gene-sets.js";
import type { Platform } from "../runtime/pool.js";
import { priority, type Work } from "./step.js";

export async function located({ filesAt }: Platform, { geneSets, external = {} }: Attachments): Promise<Attached> {
  const filesOf = async (where: string | InputFile[]): Promise<InputFile[]> =>
    typeof where === "string" ? ((await filesAt?.(where)) ?? []) : where;
  const fits = await Promise.all(Object.entries(external).map(async ([name, where]) => [name, await filesOf(where)]));
  return { geneSets: geneSets === undefined ? undefined : await filesOf(geneSets), external: Object.fromEntries(fits) };
}

export function geneSetsOf(work: Work, { geneSets }: Attached): Promise<GeneSet[]> {
  if (geneSets?.length !== 1)
    return Promise.reject(new InputError("Gene sets must be given as one GMT file (--gene-sets)."));
  return work.cachedTask(priority.fit, "readGeneSets", geneSets[0]);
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
