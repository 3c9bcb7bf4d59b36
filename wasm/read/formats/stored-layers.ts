// Dense and sparse matrices in HDF5 or Zarr, staged a slice at a time.
import { range } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import type { Stripe } from "../../runtime/core.js";
import { type ChosenLayers, type Context, chosenEntries, requireShape } from "../sample.js";
import { sparseRows } from "./dense.js";
import { arrayAt, isGroup, type StoredArray, type StoredGroup, type StoredNode } from "./store.js";

/** How many values are in memory at once, unless one band of chunks has more. */
const sliceValues = 2 ** 22;
const mostSliceValues = 2 ** 26;
const mostDenseValues = 2e10;

interface Layer {
  /** Cells, then genes. */
  shape: number[];
  stage(role: number, advance: (share: number) => void): Promise<void>;
}

function denseLayer(context: Context, array: StoredArray, rowsAreCells: boolean): Layer {
  if (array.shape.length !== 2) throw new InputError(`${array.path} is not a matrix.`);
  const [rows, width] = array.shape;
  const shape = rowsAreCells ? [rows, width] : [width, rows];
  requireShape(context, shape[0], shape[1]);
  if (rows * width > mostDenseValues)
    throw new InputError(
      `${array.path} has ${rows} by ${width} values; the limit for a dense matrix is ${mostDenseValues}.`,
    );
  // Whole chunks, so that none is unpacked twice.
  const whole = array.chunkRows * Math.ceil(sliceValues / width / array.chunkRows);
  const step = Math.min(whole, Math.ceil(mostSliceValues / width));
  return {
    shape,
    async stage(role, advance) {
      for (let first = 0; first < rows; first += step) {
        const values = await array.numbers([first, Math.min(rows, first + step)]);
        context.staging.addLists(role, sparseRows(values, width), first, rowsAreCells);
        advance(Math.min(1, (first + step) / rows));
      }
    },
  };
}

/** Zarr reads a lost chunk as zeros, which gives some list the index 0 over and over. */
function hasLostChunk({ start, index }: Stripe): boolean {
  return range(start.length - 1).some(
    (list) => start[list + 1] - start[list] > 1 && index[start[list + 1] - 1] + index[start[list + 1] - 2] === 0,
  );
}

async function sparseLayer(context: Context, group: StoredGroup): Promise<Layer> {
  const format = String(group.attribute("encoding-type") ?? group.attribute("h5sparse_format")).slice(0, 3);
  const shape = group.attribute("shape") ?? group.attribute("h5sparse_shape");
  if ((format !== "csr" && format !== "csc") || !Array.isArray(shape) || shape.length !== 2)
    throw new InputError(`${group.path} is not a dense, CSR or CSC matrix.`);
  const [lists, width] = format === "csr" ? shape : shape.toReversed();
  const [data, indices, indptr] = await Promise.all(["data", "indices", "indptr"].map((name) => arrayAt(group, name)));
  requireShape(context, shape[0], shape[1], data.shape[0]);
  const damaged = new InputError(`${group.path} is damaged: its sparse indices do not fit its shape.`);
  if (indptr.shape[0] !== lists + 1 || indices.shape[0] !== data.shape[0]) throw damaged;
  return {
    shape,
    async stage(role, advance) {
      const pointers = Float64Array.from(await indptr.numbers());
      if (
        pointers[0] !== 0 ||
        pointers[lists] !== data.shape[0] ||
        pointers.some((at, list) => at > pointers[list + 1])
      )
        throw damaged;
      for (let first = 0, end = 0; first < lists; first = end) {
        while (end < lists && pointers[end] - pointers[first] < sliceValues) end++;
        const span: [number, number] = [pointers[first], pointers[end]];
        const start = pointers.slice(first, end + 1).map((at) => at - span[0]);
        const stripe = { width, start, index: await indices.numbers(span), value: await data.numbers(span) };
        if (hasLostChunk(stripe)) throw damaged;
        context.staging.addLists(role, stripe, first, format === "csr");
        advance(end / lists);
      }
    },
  };
}

/** Checks every layer's shape before it reads any. Returns the numbers of cells and genes. */
export async function stageLayers(
  context: Context,
  chosen: ChosenLayers,
  nodeOf: (name: string) => Promise<StoredNode | undefined>,
  rowsAreCells: boolean,
): Promise<number[]> {
  const layers: [role: number, layer: Layer][] = [];
  for (const [role, name] of chosenEntries(chosen)) {
    const node = await nodeOf(name);
    if (!node) throw new InputError(`The file is damaged: its layer ${name} cannot be opened.`);
    const layer = isGroup(node) ? await sparseLayer(context, node) : denseLayer(context, node, rowsAreCells);
    const first = layers[0]?.[1].shape ?? layer.shape;
    if (String(first) !== String(layer.shape))
      throw new InputError(
        `The ${chosen.spliced} layer is ${first.join(" cells by ")} genes, but ${name} is ${layer.shape.join(" by ")}.`,
      );
    layers.push([role, layer]);
  }
  for (const [at, [role, layer]] of layers.entries())
    await layer.stage(role, (share) => context.advance((at + share) / layers.length));
  return layers[0][1].shape;
}
