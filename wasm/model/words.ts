// Lists and numbers as sentences have them.

export function inWords(parts: readonly string[]): string {
  return new Intl.ListFormat("en-GB").format(parts);
}

/** Only all is 100%, and only none is 0%. */
export function percent(share: number, digits = 0): string {
  const least = 10 ** -digits;
  const shown = share > 0 && share < 1 ? Math.min(100 - least, Math.max(least, 100 * share)) : 100 * share;
  return `${shown.toFixed(digits)}%`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function leftOutSentence(count: number, noun: string, cause: string): string {
  const are = count === 1 ? "is" : "are";
  return `${counted(count, noun)} ${are} ${cause}, and ${are} left out.`;
}

/** A message for the page, which has fields where the command has flags. */
export function withoutFlags(message: string): string {
  return message.replace(/ \(--[^)]*\)/g, "");
}

export function pText(p: number): string {
  return p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(p < 0.1 ? 3 : 2)}`;
}

export function firstInWords(names: readonly string[], most: number): string {
  return inWords(names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names);
}

export function geneList(
  { geneNames, geneSymbols = geneNames }: { geneNames: string[]; geneSymbols?: string[] },
  genes: Uint32Array,
): string {
  return firstInWords(
    Array.from(genes, (gene) => geneSymbols[gene]),
    5,
  );
}
