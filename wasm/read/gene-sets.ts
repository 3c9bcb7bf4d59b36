// A GMT file: on each line a set's name, its id or description, and its genes.
import Papa from "papaparse";
import { uniqueNames } from "../model/annotations.js";
import { range } from "../model/arrays.js";
import { InputError } from "../model/errors.js";
import type { InputFile } from "../model/recipe.js";
import { unpacked } from "./compression.js";
import { type Access, about, entryOf } from "./entries.js";
import { readLines } from "./formats/text.js";

export interface GeneSet {
  name: string;
  id: string;
  genes: string[];
}

const mostSets = 100_000;

export function readGeneSets(access: Access, file: InputFile): Promise<GeneSet[]> {
  return about(access.core, file, async () => {
    const labels = await readLines(await unpacked(access, entryOf(access, file)));
    if (labels.length > mostSets)
      throw new InputError(`It has ${labels.length} lines, and the limit is ${mostSets} gene sets.`);
    const lines = range(labels.length).map((line) => labels.at(line) ?? "");
    // Rows differ in length, so the separator is the one that most of them have twice.
    const delimiter =
      ["\t", ";", ","].find(
        (mark) => lines.filter((line) => line.split(mark, 3).length > 2).length >= lines.length / 2,
      ) ?? "\t";
    const sets = lines
      .map((line) =>
        (line.includes('"') ? Papa.parse<string[]>(line, { delimiter }).data[0] : line.split(delimiter)).map((field) =>
          field.trim(),
        ),
      )
      .map(([name, id, ...genes]) => ({ name, id, genes: genes.filter(Boolean) }))
      .filter(({ name, genes }) => name && genes.length > 0);
    if (sets.length === 0)
      throw new InputError(
        "It holds no gene sets. In a GMT file, each line has a name, a description and the genes, with tabs between them.",
      );
    const names = uniqueNames(sets.map(({ name }) => name));
    return sets.map((set, at) => ({ ...set, name: names[at] }));
  });
}
