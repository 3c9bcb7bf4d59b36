import type { Dataset, Group } from "h5wasm";
import { joined, range } from "../../arrays.js";
import type { Layer, Sparse } from "../../core/counts.js";
import { InputError, listed } from "../../errors.js";
import { type Matrix, sparseRows } from "../matrix.js";
import { attribute, child, isGroup, numbers } from "./hdf5.js";

/** How many values of a dense layer are in memory at once. */
const slabValues = 2 ** 24;

function stacked(parts: Sparse[]): Sparse {
  const start = [0];
  for (const part of parts) {
    const offset = start[start.length - 1];
    for (let list = 1; list < part.start.length; list++) start.push(offset + part.start[list]);
  }
  const index = joined(
    Uint32Array,
    parts.map((part) => part.index),
  );
  return {
    width: parts[0].width,
    start,
    index,
    value: joined(
      Float64Array,
      parts.map((part) => part.value),
    ),
  };
}

function denseLayer(dataset: Dataset): Matrix {
  if (dataset.shape?.length !== 2) throw new InputError(`${dataset.path} is not a matrix of cells by genes.`);
  const [cells, genes] = dataset.shape;
  const rows = Math.ceil(slabValues / genes);
  const slab = (first: number, end: number): Sparse =>
    sparseRows(
      numbers(dataset, dataset.path, [
        [first, end],
        [0, genes],
      ]),
      genes,
    );
  return {
    cells,
    genes,
    lists: "cells",
    stripe: (first, end) =>
      stacked(
        range(Math.ceil((end - first) / rows)).map((at) =>
          slab(first + at * rows, Math.min(end, first + (at + 1) * rows)),
        ),
      ),
  };
}

function sparseLayer(group: Group): Matrix {
  const format = String(attribute(group, "encoding-type") ?? attribute(group, "h5sparse_format")).slice(0, 3);
  const shape = attribute(group, "shape") ?? attribute(group, "h5sparse_shape");
  if ((format !== "csr" && format !== "csc") || !Array.isArray(shape) || shape.length !== 2) {
    throw new InputError(`${group.path} is not a dense, CSR or CSC matrix.`);
  }
  const [cells, genes] = shape;
  const part = (name: string, first: number, end: number): ArrayLike<number> => {
    const values =
      first >= 0 && first <= end ? numbers(child(group, name), `${group.path}/${name}`, [[first, end]]) : undefined;
    if (values?.length !== end - first)
      throw new InputError(`${group.path} is damaged: its sparse indices do not fit its shape.`);
    return values;
  };
  return {
    cells,
    genes,
    lists: format === "csr" ? "cells" : "genes",
    stripe(first, end) {
      const pointers = part("indptr", first, end + 1);
      const [from, to] = [pointers[0], pointers[end - first]];
      return {
        width: format === "csr" ? genes : cells,
        start: Array.from(pointers, (pointer) => pointer - from),
        index: part("indices", from, to),
        value: part("data", from, to),
      };
    },
  };
}

export function readLayer(file: Group, layer: Layer): Matrix {
  const parent = child(file, "layers");
  const names = isGroup(parent) ? parent.keys() : [];
  const matches = names.includes(layer) ? [layer] : names.filter((name) => name.toLowerCase() === layer);
  if (matches.length > 1)
    throw new InputError(`The layers ${listed(matches)} could each be the ${layer} one. Keep one of them.`);
  const node = child(parent, matches[0]);
  if (!node) {
    throw new InputError(
      `The file has no ${layer} layer (its layers: ${listed(names)}). RNA velocity needs both spliced and unspliced counts, ` +
        "as velocyto, STARsolo, kb-python and alevin-fry give; an expression matrix alone cannot be divided into the two.",
    );
  }
  return isGroup(node) ? sparseLayer(node) : denseLayer(node);
}
