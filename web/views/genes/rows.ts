import type { Results } from "../../../wasm/analysis/results.js";
import { geneColumns, geneFlags } from "../../../wasm/io/tables.js";

/** One fitted gene, under the first method. Values not computed are NaN. */
export interface GeneRow {
  gene: number;
  name: string;
  used: boolean;
  flags: string[];
  /** A column of genes.csv. */
  value(column: string): number;
}

/** Velocity genes first, each kind by falling speed. */
export function geneRows(results: Results): GeneRow[] {
  const columns = geneColumns(results);
  return Array.from(results.findings.genes?.fitted ?? [], (gene) => ({
    gene,
    name: results.geneNames[gene],
    used: columns.velocity_gene[gene] === 1,
    flags: geneFlags(columns, gene),
    value: (column: string) => columns[column][gene],
  })).sort((a, b) => Number(b.used) - Number(a.used) || b.value("speed") - a.value("speed"));
}
