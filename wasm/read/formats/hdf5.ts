// HDF5 through h5wasm, with its silent failures made loud.
import type { Dataset, Entity, Group, Metadata, Reference } from "h5wasm";
import { InputError } from "../../model/errors.js";
import { explained } from "../../runtime/core.js";
import { type Access, type Bytes, type Entry, seekable } from "../entries.js";
import { type Hdf5, typeClass, withFile } from "./hdf5-file.js";
import {
  fromHalf,
  type Kind,
  plainNumbers,
  requireModest,
  requireWritten,
  type StoredArray,
  type StoredGroup,
  type StoredNode,
} from "./store.js";

/** Deflate, shuffle, Fletcher-32, n-bit and scale-offset. */
const builtInFilters = [1, 2, 3, 5, 6];
const pluginFilters: Record<number, string> = { 32000: "lzf", 32015: "zstd" };
const otherFilters: Record<number, string> = { 4: "szip", 307: "bzip2", 32001: "Blosc", 32004: "LZ4", 32026: "Blosc2" };

function kindOf({ type }: Pick<Metadata, "type">): Kind {
  const { integer, float, string, compound } = typeClass;
  const kinds: Record<number, Kind> = {
    [integer]: "integer",
    [typeClass.enum]: "integer",
    [float]: "float",
    [string]: "text",
    [compound]: "records",
  };
  return kinds[type] ?? "other";
}

/** h5wasm answers a read through a missing filter with uninitialised memory, so every read first waits for this. */
type Decodable = (dataset: Dataset) => Promise<Dataset>;

function filterLoader({ files }: Access, library: Hdf5, fileBytes: number): Decodable {
  return async (dataset) => {
    requireWritten({ path: dataset.path, shape: dataset.shape ?? [] }, fileBytes);
    const module = await library.ready;
    for (const { id } of dataset.filters.filter(({ id }) => !builtInFilters.includes(id))) {
      if (!pluginFilters[id]) {
        throw new InputError(
          `${dataset.path} is compressed with ${otherFilters[id] ?? `HDF5 filter ${id}`}, which velosplit cannot decode. ` +
            'Save the file again with adata.write(path, compression="gzip").',
        );
      }
      await files.hdf5Filter(module, `libH5Z${pluginFilters[id]}.so`);
    }
    return dataset;
  };
}

function attributeOf(node: Group | Dataset, name: string): unknown {
  return name in node.attrs ? node.get_attribute(name, true) : undefined;
}

function storedArray(dataset: Dataset, decodable: Decodable): StoredArray {
  const { path, metadata } = dataset;
  const [shape, kind] = [dataset.shape ?? [], kindOf(metadata)];
  const isHalf = kind === "float" && metadata.size === 2;
  // Few engines have Float16Array, so the bits are read as integers.
  if (isHalf) Object.assign(metadata, { type: typeClass.integer, signed: false });
  let ready: Promise<Dataset> | undefined;
  const readable = (rows?: [number, number]): Promise<Dataset> => {
    requireModest({ path, shape }, rows);
    ready ??= decodable(dataset);
    return ready;
  };
  return {
    path,
    shape,
    kind,
    chunkRows: metadata.chunks?.[0] ?? 1,
    attribute: (name) => attributeOf(dataset, name),
    hasAttribute: (name) => name in dataset.attrs,
    async numbers(rows) {
      if (kind !== "integer" && kind !== "float") throw new InputError(`${path} does not hold numbers.`);
      if (shape.includes(0) || (rows && rows[0] === rows[1])) return [];
      const values = plainNumbers((await readable(rows)).slice(rows ? [rows] : []) as ArrayLike<number>);
      return isHalf ? Float32Array.from(values, fromHalf) : values;
    },
    labels: async () => [(await readable()).json_value].flat().map(String),
    async records() {
      const rows = (await readable()).json_value as unknown[][];
      const members = metadata.compound_type?.members ?? [];
      return members.map((member, at) => ({
        name: member.name,
        kind: kindOf(member),
        values: rows.map((row) => row[at]),
      }));
    },
    async follow(name) {
      const [reference] = dataset.get_attribute(name, false) as Reference[];
      return storedNode(dataset.dereference(reference) as unknown as Entity, decodable);
    },
  };
}

function storedGroup(group: Group, decodable: Decodable): StoredGroup {
  return {
    path: group.path,
    attribute: (name) => attributeOf(group, name),
    keys: () => group.keys(),
    get: async (name) => storedNode(group.get(name), decodable),
  };
}

function storedNode(entity: Entity | null, decodable: Decodable): StoredNode | undefined {
  const type = entity && "type" in entity ? entity.type : undefined;
  if (type === "Group") return storedGroup(entity as Group, decodable);
  return type === "Dataset" ? storedArray(entity as Dataset, decodable) : undefined;
}

function explainedFailure(error: unknown): InputError {
  if (error instanceof InputError) return error;
  const message = error instanceof Error ? error.message : "HDF5 gave up";
  const sizes = /truncated file: eof = (\d+).*stored_eof = (\d+)/.exec(message);
  if (sizes)
    return new InputError(
      `The file is truncated: it has ${sizes[1]} of its ${sizes[2]} bytes. Copy or download it again.`,
    );
  const cause = [...message.matchAll(/\(\): (.*)/g)].at(-1)?.[1] ?? message;
  return new InputError(
    `The file is damaged or truncated, or has an unusual layout (${cause}). Copy or save it again.`,
  );
}

export async function readHdf5<Result>(
  access: Access,
  entry: Entry,
  use: (root: StoredGroup) => Promise<Result>,
): Promise<Result> {
  let fileBytes = entry.stored ? entry.size : 0;
  const pieces = async function* (): AsyncGenerator<Bytes> {
    for await (const piece of entry.pieces()) {
      fileBytes += piece.length;
      yield piece;
    }
  };
  const { library, path } = await access.files.hdf5(await seekable(access, { ...entry, pieces }));
  try {
    return await withFile(library, path, "r", (file) =>
      use(storedGroup(file, filterLoader(access, library, fileBytes))),
    );
  } catch (error) {
    throw explainedFailure(explained(access.core, error));
  }
}
