// Genes and cells, as the user names them.
import type { Annotations } from "./annotations.js";
import { InputError, listed } from "./errors.js";
import { geneFinder, onlyGene } from "./gene-list.js";
import { named } from "./groups.js";

/** Returns its position in the file. */
export function geneNamed(annotations: Annotations, name: string): number {
  const { genes } = annotations;
  const gene = genes.includes(name) ? genes.indexOf(name) : onlyGene(name, geneFinder(annotations)(name), genes);
  if (gene === undefined) throw new InputError(`The file has no gene named ${listed([name])}.`);
  return gene;
}

/** By its name, or by "#" and its row number. Returns its position in the file. */
export function cellNamed({ cells }: Annotations, name: string): number {
  const isRow = /^#\d+$/.test(name);
  const cell = isRow ? Number(name.slice(1)) - 1 : named(name, cells);
  if (cell < 0 || cell >= cells.length) {
    throw new InputError(
      `The file has no cell ${listed([name])}. Its ${cells.length} cells are named like ${listed(cells.slice(0, 2))}.`,
    );
  }
  if (!isRow && cells.lastIndexOf(cells[cell]) !== cell)
    throw new InputError(`Several cells are named ${listed([name])}. Give a row number, such as "#${cell + 1}".`);
  return cell;
}
