// Lists and numbers as sentences have them.

export function inWords(parts: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(parts);
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function pText(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(p < 0.1 ? 3 : 2)}`;
}

const mostNamedGenes = 5;

export function geneList({ geneNames }: { geneNames: string[] }, genes: Uint32Array): string {
  const names = Array.from(genes.slice(0, mostNamedGenes), (gene) => geneNames[gene]);
  return inWords(genes.length > names.length ? [...names, `${genes.length - names.length} more`] : names);
}
