// The parts of a source that can be renamed or left out, and doing so.
import { type Annotations, sampleColumnOf } from "../model/annotations.js";
import type { Edits, SourcePart } from "../model/recipe.js";
import { baseName, type Entry } from "./entries.js";
import type { Candidate, SampleCounts } from "./sample.js";
import type { Staged } from "./staged.js";

export type Edited = Staged & { parts: SourcePart[] };

type Kept = Pick<SampleCounts, "cells" | "columns" | "embeddings"> & Pick<Annotations, "measurements">;

export function editedName(edits: Edits, id: string, name: string): string | null {
  return Object.hasOwn(edits, id) ? edits[id] : name;
}

export function partOfTable(entry: Entry, edits: Edits): SourcePart {
  const { path } = entry;
  return { kind: "table", id: path, name: editedName(edits, path, baseName(entry)) ?? "", files: [path] };
}

/** A .velosplit file may hold several samples, and the columns and maps of its tables. */
export function partsOfSample(
  { path, entries, isPacked }: Candidate,
  name: string,
  kept: Kept,
  edits: Edits,
): SourcePart[] {
  const whole: SourcePart = { kind: "sample", id: path, name, files: entries.map((entry) => entry.path) };
  if (!isPacked) return [whole];
  const inside = (kind: SourcePart["kind"], names: string[]): SourcePart[] =>
    names.flatMap((own) => {
      const id = `${path}/${kind}/${own}`;
      const edited = editedName(edits, id, own);
      return edited === null ? [] : [{ kind, id, name: edited, files: [] }];
    });
  const samples = sampleColumnOf(kept);
  const namesOf = (named: { name: string }[] = []) => named.filter((own) => own !== samples).map((own) => own.name);
  return [
    ...(samples ? inside("sample", samples.levels) : [whole]),
    ...inside("column", [...new Set([...namesOf(kept.columns), ...namesOf(kept.measurements)])]),
    ...inside("map", namesOf(kept.embeddings)),
  ];
}

export function withEdits(staged: Staged, edits: Edits): Edited {
  const { candidate, name, sample } = staged;
  const parts = partsOfSample(candidate, name, sample, edits);
  const nameOf = (kind: SourcePart["kind"], own: string) => editedName(edits, `${candidate.path}/${kind}/${own}`, own);
  const isRenamed = Object.hasOwn(edits, candidate.path);
  if (!candidate.isPacked) return { ...staged, parts, isRenamed };
  const stacked = sampleColumnOf(sample);
  const renamed = <Named extends { name: string }>(kind: SourcePart["kind"], all: Named[] = []): Named[] =>
    all.flatMap((own) => (nameOf(kind, own.name) === null ? [] : [{ ...own, name: nameOf(kind, own.name) }]));
  const columns = renamed(
    "column",
    sample.columns?.filter((column) => column !== stacked),
  );
  const edited = { ...sample, columns, embeddings: renamed("map", sample.embeddings) };
  if (!stacked) return { ...staged, parts, isRenamed, sample: edited };
  const { levels, codes } = stacked;
  const names = levels.map((level) => nameOf("sample", level));
  const cells = codes.map((code, cell) => {
    const own = sample.cells.at(cell) ?? "";
    return own.startsWith(`${levels[code]}:`) ? names[code] + own.slice(levels[code].length) : own;
  });
  return {
    ...staged,
    parts,
    isRenamed: stacked.namesFiles === false || names.every((own, at) => own !== levels[at]),
    inner: { names, codes },
    sample: { ...edited, cells },
  };
}
