import type { Core } from "../core/core.js";
import { layers, type PerLayer, type Sparse, using } from "../core/counts.js";
import { InputError } from "../errors.js";
import type { Annotations } from "./annotations.js";

/** A layer that can be read a stripe at a time, so that no reader holds all of it. */
export interface Matrix {
  cells: number;
  genes: number;
  /** What each list of a stripe stands for. */
  lists: "cells" | "genes";
  stripe(first: number, end: number): Sparse;
}

/** The non-zero entries of rows that lie one after another. */
export function sparseRows(values: ArrayLike<number>, width: number): Sparse {
  let entries = 0;
  for (let at = 0; at < values.length; at++) if (values[at] !== 0) entries++;
  const rows = { width, start: [0], index: new Uint32Array(entries), value: new Float64Array(entries) };
  for (let offset = 0, next = 0; offset < values.length; offset += width) {
    for (let column = 0; column < width; column++) {
      if (values[offset + column] === 0) continue;
      rows.index[next] = column;
      rows.value[next++] = values[offset + column];
    }
    rows.start.push(next);
  }
  return rows;
}

/** Reads the annotations last, so that counts past a limit are refused before any long read. */
export function packMatrices(core: Core, matrices: PerLayer<Matrix>, annotate: () => Annotations): Uint8Array {
  const { cells, genes } = matrices.spliced;
  const { unspliced } = matrices;
  if (unspliced.cells !== cells || unspliced.genes !== genes) {
    throw new InputError(
      `The spliced layer is ${cells} cells by ${genes} genes, but the unspliced layer is ${unspliced.cells} by ${unspliced.genes}.`,
    );
  }
  return using(new core.Packer(Math.min(cells, 2 ** 32 - 1), Math.min(genes, 2 ** 32 - 1)), (packer) => {
    for (const layer of layers) {
      const matrix = matrices[layer];
      const [total, step] = matrix.lists === "cells" ? [cells, core.bandCells] : [genes, core.blockGenes];
      for (let first = 0; first < total; first += step) {
        const stripe = matrix.stripe(first, Math.min(total, first + step));
        if (matrix.lists === "cells") packer.addCells(layer, first, stripe);
        else packer.addGenes(layer, first, stripe);
      }
    }
    const annotations = annotate();
    if (annotations.cells.length !== cells || annotations.genes.length !== genes) {
      throw new InputError(
        `There are names for ${annotations.cells.length} cells and ${annotations.genes.length} genes, but counts for ${cells} and ${genes}.`,
      );
    }
    return packer.finish(JSON.stringify(annotations));
  });
}
