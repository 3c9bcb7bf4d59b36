// The little of h5wasm that the reader needs, with its silent failures made loud.
import type { Dataset, Entity, File, Group, h5wasm } from "h5wasm";
import { InputError } from "../../errors.js";

export type Hdf5 = Pick<typeof h5wasm, "File" | "ready">;
export type Node = Group | Dataset;

/** Deflate, shuffle, Fletcher-32, n-bit and scale-offset. */
const decodableFilters = [1, 2, 3, 5, 6];
const filterNames: Record<number, string> = { 4: "szip", 32000: "LZF", 32001: "Blosc", 32004: "LZ4", 32015: "zstd" };

export const typeClass = { integer: 0, float: 1, string: 3, compound: 6, enum: 8 };

export function isGroup(entity: Entity | null | undefined): entity is Group {
  return entity !== null && entity !== undefined && "type" in entity && entity.type === "Group";
}

export function isDataset(entity: Entity | null | undefined): entity is Dataset {
  return entity !== null && entity !== undefined && "type" in entity && entity.type === "Dataset";
}

/** anndata stores a column whose name has a slash in nested groups. */
export function child(parent: Node | undefined, path: string | undefined): Node | undefined {
  return (path ?? "").split("/").reduce((node: Node | undefined, name) => {
    const entity = isGroup(node) && node.keys().includes(name) ? node.get(name) : undefined;
    return isGroup(entity) || isDataset(entity) ? entity : undefined;
  }, parent);
}

export function isNumeric({ metadata: { type, size } }: Dataset): boolean {
  return type === typeClass.integer || type === typeClass.enum || (type === typeClass.float && size >= 4);
}

export function attribute(node: Node, name: string): unknown {
  return name in node.attrs ? node.get_attribute(name, true) : undefined;
}

/** h5wasm answers a read through a missing filter with uninitialised memory, so every read goes through this. */
export function readable(node: Node | undefined, what: string): Dataset {
  if (!isDataset(node)) throw new InputError(`The file is not a complete .h5ad: it lacks ${what}.`);
  const filter = node.filters.find(({ id }) => !decodableFilters.includes(id));
  if (filter) {
    throw new InputError(
      `${node.path} is compressed with ${filterNames[filter.id] ?? `HDF5 filter ${filter.id}`}, which velosplit cannot decode. ` +
        'Save the file again with adata.write(path, compression="gzip").',
    );
  }
  return node;
}

export function numbers(node: Node | undefined, what: string, slice: [number, number][] = []): ArrayLike<number> {
  const dataset = readable(node, what);
  if (!isNumeric(dataset)) throw new InputError(`${dataset.path} holds neither integers nor 32- or 64-bit floats.`);
  if (slice.some(([first, end]) => first === end)) return [];
  const values = dataset.slice(slice) as ArrayLike<number> | BigInt64Array | BigUint64Array;
  return values instanceof BigInt64Array || values instanceof BigUint64Array
    ? Float64Array.from(values, Number)
    : values;
}

function explainedFailure(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof InputError) return error;
  const sizes = /truncated file: eof = (\d+).*stored_eof = (\d+)/.exec(error.message);
  if (sizes)
    return new InputError(
      `The file is truncated: it has ${sizes[1]} of its ${sizes[2]} bytes. Copy or download it again.`,
    );
  const cause = [...error.message.matchAll(/\(\): (.*)/g)].at(-1)?.[1] ?? error.message;
  return new InputError(
    `The file is damaged or truncated, or is not laid out as anndata writes it (${cause}). Copy or save it again.`,
  );
}

export async function withFile<Result>(
  library: Hdf5,
  path: string,
  mode: "r" | "w" | "a",
  use: (file: File) => Result | Promise<Result>,
): Promise<Result> {
  (await library.ready).activate_throwing_error_handler();
  let file: File | undefined;
  try {
    file = new library.File(path, mode);
    return await use(file);
  } catch (error) {
    throw mode === "r" ? explainedFailure(error) : error;
  } finally {
    file?.close();
  }
}
