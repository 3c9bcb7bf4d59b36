import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { studyFiles, studyJson } from "../../analyses/genes/study-files.js";
import type { ChosenCells } from "../../analyses/genes/study-results.js";
import { InputError, listed } from "../../model/errors.js";
import { parseGeneList } from "../../model/gene-list.js";
import { geneMethodOption } from "../../model/method-traits.js";
import { withDefaults } from "../../model/option-table.js";
import type { Method, Options } from "../../model/options.js";
import { onDisk, requireWritable } from "./files.js";
import { type OpenOptions, openFor, takeOpenOptions, withOpen } from "./opening.js";
import { OutputFolder } from "./output-folder.js";
import { earlierStudy } from "./own-files.js";

interface Flags extends Partial<Options>, OpenOptions {
  gene: string;
  method?: Method;
  cell?: string;
  withoutCells?: string[];
  out?: string;
}

async function readCells(path: string, names: string[]): Promise<ChosenCells> {
  const entries = new Set(parseGeneList(await onDisk("read", path, readFile(path, "utf8"))));
  const cells = [...names.keys()].filter((cell) => entries.has(names[cell]));
  if (cells.length === 0)
    throw new InputError(`${path} lists no cell of the file, whose cells are named like ${listed(names.slice(0, 2))}.`);
  for (const cell of cells) entries.delete(names[cell]);
  if (entries.size > 0) console.error(`Entries of ${path} that are not cells of the file: ${listed([...entries])}`);
  return { label: `the ${cells.length} cells of ${basename(path)}`, cells };
}

export function studyFolder(out: string | undefined): OutputFolder | undefined {
  return out === undefined
    ? undefined
    : new OutputFolder(out, ["gene.json", "gene-cells.csv", "gene-resamples.csv"], earlierStudy);
}

export async function printGeneStudy(inputs: string[], flags: Flags): Promise<void> {
  const [opening, { gene, method, withoutCells = [], out, ...options }] = takeOpenOptions(flags);
  const methods = [withDefaults(geneMethodOption, { method }).method];
  const folder = studyFolder(out);
  await requireWritable((await folder?.affected()) ?? [], withoutCells);
  await withOpen(openFor(inputs, opening, { folder }), async (data) => {
    const names = data.annotations.cells;
    const chosen = await Promise.all(withoutCells.map((path) => readCells(path, names)));
    const study = await data.gene(gene, { ...options, methods, withoutCells: chosen });
    await folder?.replaceWith(studyFiles(study, names));
    process.stdout.write(studyJson(study, names));
  });
}
