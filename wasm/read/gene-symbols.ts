// The symbols of genes that a quantifier names by id, from its own tables in the same output.
import { range } from "../model/arrays.js";
import { unversioned } from "../model/gene-list.js";
import { unpacked } from "./compression.js";
import { type Access, about, baseName, type Entry, folderOf, plainName } from "./entries.js";
import { readLines } from "./formats/text.js";
import type { Staged } from "./staged.js";

/** alevin-fry's table, kb-python's names beside its ids, and the transcripts' table that both are given. */
const symbolTables = /^(gene_id_to_name\.tsv|.*\.genes\.names\.txt|t2g.*\.(txt|tsv))$/i;

async function linesOf(access: Access, entry: Entry | undefined): Promise<string[]> {
  const lines = entry && (await about(access.core, entry, async () => readLines(await unpacked(access, entry))));
  return range(lines?.length ?? 0).map((line) => lines?.at(line) ?? "");
}

async function symbolsIn(access: Access, table: Entry, entries: Entry[]): Promise<Map<string, string>> {
  const lines = await linesOf(access, table);
  const ids =
    table.path.includes(".names.") &&
    (await linesOf(
      access,
      entries.find(({ path }) => path === table.path.replace(".names.", ".")),
    ));
  const rows = lines.map((line, at) =>
    ids ? [ids[at] ?? "", line] : line.split("\t").slice(Number(/^t2g/i.test(baseName(table)))),
  );
  // A splici index has S or U where others have the symbol.
  return new Map(
    rows.filter(([, symbol]) => symbol && !/^[SUA]$/.test(symbol)).map(([id, symbol]) => [unversioned(id), symbol]),
  );
}

export async function withGeneSymbols(access: Access, staged: Staged, entries: Entry[]): Promise<Staged> {
  const { sample, candidate } = staged;
  if (sample.geneSymbols || sample.geneIds?.some((id, gene) => id !== sample.genes[gene])) return staged;
  const output = folderOf(candidate).replace(/[^/]*\/$/, "");
  for (const table of entries.filter((entry) => entry.path.startsWith(output) && symbolTables.test(plainName(entry)))) {
    const known = await symbolsIn(access, table, entries);
    const symbols = sample.genes.map((id) => known.get(unversioned(id)));
    if (2 * symbols.filter(Boolean).length > symbols.length)
      return {
        ...staged,
        sample: { ...sample, geneSymbols: symbols.map((symbol, gene) => symbol ?? sample.genes[gene]) },
      };
  }
  return staged;
}
