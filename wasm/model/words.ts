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

export function firstInWords(names: readonly string[], most: number): string {
  return inWords(names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names);
}

export function geneList({ geneNames }: { geneNames: string[] }, genes: Uint32Array): string {
  return firstInWords(
    Array.from(genes, (gene) => geneNames[gene]),
    5,
  );
}
