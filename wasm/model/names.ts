// Genes and cells, as the user names them.
import type { Annotations } from "./annotations.js";
import { InputError, listed } from "./errors.js";
import { geneFinder } from "./gene-list.js";
import { named } from "./groups.js";

/** Returns its position in the file. */
export function geneNamed(annotations: Annotations, name: string): number {
  const { genes } = annotations;
  const found = genes.includes(name) ? [genes.indexOf(name)] : geneFinder(annotations)(name);
  if (found.length === 0) throw new InputError(`The file has no gene named ${listed([name])}.`);
  if (found.length > 1)
    throw new InputError(
      `The gene ${listed([name])} could be ${listed(found.map((gene) => genes[gene]))}. Write it as the file does.`,
    );
  return found[0];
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
