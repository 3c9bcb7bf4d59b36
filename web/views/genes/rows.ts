import { byEvidence, geneColumns, geneFlags, geneMethod, type Results } from "../../../wasm/api.js";

/** One gene of the table. Values not computed are NaN. */
export interface GeneRow {
  gene: number;
  name: string;
  /** Where its name is an id. */
  symbol?: string;
  used: boolean;
  /** In the order of evidence, from 0. */
  place: number;
  flags: string[];
  /** A column of genes.csv. */
  value(column: string): number;
}

/** Velocity genes first, each kind by its evidence. */
export function geneRows(results: Results): GeneRow[] {
  const columns = geneColumns(results);
  const { genes, fits, geneExcess } = results.findings;
  const fit = fits[geneMethod(results.options)];
  if (!genes || !fit) return [];
  const stronger = byEvidence(fit.speed, geneExcess);
  return [...genes.fitted.keys()]
    .sort((a, b) => fit.used[b] - fit.used[a] || stronger(a, b))
    .map((at) => genes.fitted[at])
    .map((gene, place) => ({
      gene,
      place,
      name: results.geneNames[gene],
      symbol: results.geneSymbols?.[gene],
      used: columns.velocity_gene[gene] === 1,
      flags: geneFlags(results, columns, gene),
      value: (column: string) => columns[column][gene],
    }));
}

/** For a gene that a link names, but that the table lacks. */
export function unfittedRow({ geneNames }: Results, gene = -1): GeneRow | undefined {
  return gene < 0
    ? undefined
    : { gene, place: -1, name: geneNames[gene], used: false, flags: [], value: () => Number.NaN };
}
