// Renaming and removing the samples and tables of a source.
import {
  type Options,
  optionsNaming,
  type Recipe,
  type Results,
  type Source,
  type SourcePart,
} from "../../wasm/api.js";
import { groupOptions, withNames } from "./reconcile.js";

/** The recipe with a sample, table, column or map renamed, also wherever an option names it. */
export function withPartRenamed(
  { source, attached, options }: Recipe,
  part: SourcePart,
  name: string,
  { groups }: Results,
): Recipe {
  const renamed = (entry: string): string =>
    entry
      .split("=")
      .map((word) => (word === part.name ? name : word))
      .join("=");
  const naming = {
    sample: [
      ...(groups.column === "sample" ? groupOptions : []),
      ...(options.conditions === "sample" ? ["baseline"] : []),
    ],
    table: [],
    column: [...optionsNaming("column"), "keep", "drop"],
    map: ["map"],
  };
  const inSamples = (entry: string): string =>
    part.kind === "sample" && entry === `sample=${part.name}` ? `sample=${name}` : entry;
  const chosen = part.kind === "column" && groups.column === part.name ? { ...options, groups: part.name } : options;
  const reading = { ...source.reading, match: source.reading.match?.map(renamed) };
  return {
    source: { ...source, reading, edits: { ...source.edits, [part.id]: name } },
    attached,
    options: withNames(withNames(chosen, ["keep", "drop"], inSamples), naming[part.kind] as (keyof Options)[], renamed),
  };
}

/** Its files go if they were given one by one. Inside a zip or a .velosplit file, it is passed over. */
export function withoutPart({ files, reading, edits }: Source, part: SourcePart): Source {
  const others = files.filter(({ path }) => !part.files.includes(path));
  const { [part.id]: _, ...otherEdits } = edits ?? {};
  return {
    files: others,
    reading: { ...reading, match: undefined, ...(part.kind === "table" && { reduction: undefined }) },
    edits: others.length < files.length ? otherEdits : { ...edits, [part.id]: null },
  };
}
