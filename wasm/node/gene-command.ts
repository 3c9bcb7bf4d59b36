import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { geneMethodOption } from "../analysis/method-traits.js";
import { withDefaults } from "../analysis/option-table.js";
import type { Method, Options } from "../analysis/options.js";
import { InputError, listed } from "../errors.js";
import { parseGeneList } from "../io/gene-list.js";
import { studyJson } from "../io/study-files.js";
import type { ChosenCells } from "../study/results.js";
import { onDisk, requireWritable, studyFiles, writeStudy } from "./files.js";
import { type OpenOptions, openFor, takeOpenOptions, withOpen } from "./opening.js";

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

export async function printGeneStudy(inputs: string[], flags: Flags): Promise<void> {
  const [opening, { gene, method, withoutCells = [], out, ...options }] = takeOpenOptions(flags);
  const methods = [withDefaults(geneMethodOption, { method }).method];
  const outputs = out === undefined ? [] : studyFiles.map((name) => join(out, name));
  await requireWritable(outputs, withoutCells);
  await withOpen(openFor(inputs, opening, { outputs }), async (data) => {
    const names = data.annotations.cells;
    const chosen = await Promise.all(withoutCells.map((path) => readCells(path, names)));
    const study = await data.gene(gene, { ...options, methods, withoutCells: chosen });
    if (out !== undefined) await writeStudy(out, study, names);
    process.stdout.write(studyJson(study, names));
  });
}
