// Zarr 2 and 3 through zarrita, from a folder or a zip.
import * as zarr from "zarrita";
import { InputError } from "../../model/errors.js";
import type { Stored } from "../../model/recipe.js";
import { explained } from "../../runtime/core.js";
import { unzstded } from "../compression.js";
import { type Access, type Bytes, type Entry, firstBytes, seekable } from "../entries.js";
import {
  child,
  fromHalf,
  type Kind,
  plainNumbers,
  requireModest,
  requireWritten,
  type StoredArray,
  type StoredGroup,
  type StoredNode,
} from "./store.js";

export const zarrMarker = /(^|\/)(zarr\.json|\.zgroup|\.zarray)$/;
/** Zarr leaves out a chunk of zeros. A sparse matrix's values have one only if all of them are zero. */
const sparseValues = /^(.*\/data\/)(c\/)?\d+$/;

const mostChunkBytes = 2 ** 30;

type Registered = Parameters<typeof zarr.registry.set>[1];

function registerCodecs({ core, files }: Access): void {
  const decoders: Record<string, (bytes: Bytes) => Bytes | Promise<Bytes>> = {
    zstd: (bytes) => firstBytes(unzstded(core, [bytes]), mostChunkBytes),
    async blosc(bytes) {
      // The library trusts the length in a chunk's header, and would read on past the end of a shorter one.
      if (new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true) > bytes.length)
        throw new Error("a short chunk");
      return (await files.zarrCodecs()).Blosc.fromConfig({ id: "blosc" }).decode(bytes) as Promise<Bytes>;
    },
    lz4: async (bytes) => (await files.zarrCodecs()).LZ4.fromConfig({ id: "lz4" }).decode(bytes) as Promise<Bytes>,
  };
  for (const [name, decode] of Object.entries(decoders)) {
    const codec = async () => ({ fromConfig: () => ({ kind: "bytes_to_bytes", decode }) });
    for (const prefix of ["", "numcodecs."]) zarr.registry.set(prefix + name, codec as unknown as Registered);
  }
}

function storeOf(access: Access, entries: Map<string, Entry>): zarr.AsyncReadable {
  const spooled = new Map<Entry, Promise<Stored>>();
  const find = (key: string): Entry | undefined => {
    const array = entries.has(key) ? undefined : sparseValues.exec(key)?.[1];
    if (
      array &&
      (!array.includes("ambiguous") || [...entries.keys()].some((own) => sparseValues.exec(own)?.[1] === array))
    )
      throw new InputError(`The store is incomplete: it lacks ${key}. Copy it again.`);
    return entries.get(key);
  };
  return {
    async get(key) {
      const entry = find(key);
      return entry && firstBytes(entry.pieces());
    },
    async getRange(key, range) {
      const entry = find(key);
      if (!entry) return undefined;
      const stored = spooled.get(entry) ?? seekable(access, entry);
      spooled.set(entry, stored);
      const [start, length] =
        "suffixLength" in range ? [entry.size - range.suffixLength, range.suffixLength] : [range.offset, range.length];
      if (!(start >= 0 && start + length <= entry.size))
        throw new InputError(`The shard ${key} is damaged or truncated. Copy it again.`);
      return access.files.read(await stored, start, start + length);
    },
  };
}

function kindOf(dtype: string): Kind {
  if (/^(u?int|bool)/.test(dtype)) return "integer";
  if (dtype.startsWith("float")) return "float";
  return /^(string|v2:)/.test(dtype) ? "text" : "other";
}

/** Opens the group or array at a path. */
type Opener = (path: string) => Promise<StoredNode>;

function storedArray(array: zarr.Array<zarr.DataType>, open: Opener, fileBytes: number): StoredArray {
  const { path, shape, attrs } = array;
  const read = async (rows?: [number, number]): Promise<ArrayLike<unknown> | Iterable<unknown>> => {
    requireModest({ path, shape }, rows);
    requireWritten({ path, shape }, fileBytes);
    requireModest({ path, shape: array.chunks });
    if (shape.includes(0) || (rows && rows[0] === rows[1])) return [];
    if (shape.length === 0) return [await zarr.get(array)];
    const { data: stored, stride } = (await zarr.get(
      array,
      shape.map((_, axis) => (rows && axis === 0 ? zarr.slice(...rows) : null)),
    )) as zarr.Chunk<zarr.DataType>;
    const data =
      String(array.dtype) === "float16"
        ? Float32Array.from(new Uint16Array((stored as Uint16Array).buffer), fromHalf)
        : stored;
    if (shape.length !== 2 || stride[1] === 1) return data;
    const byColumn = data as ArrayLike<number>;
    return Array.from(byColumn, (_, at) => Number(byColumn[Math.floor(at / shape[1]) + (at % shape[1]) * stride[1]]));
  };
  const kind = kindOf(array.dtype);
  return {
    path,
    shape,
    kind,
    chunkRows: array.chunks[0] ?? 1,
    attribute: (name) => attrs[name],
    hasAttribute: (name) => name in attrs,
    async numbers(rows) {
      if (kind !== "integer" && kind !== "float") throw new InputError(`${path} does not hold numbers.`);
      const values = await read(rows);
      return array.dtype === "bool" ? Array.from(values, Number) : plainNumbers(values as ArrayLike<number>);
    },
    labels: async () => Array.from(await read(), String),
    records: async () => [],
    follow: async (name) => child(await open(path.slice(0, path.lastIndexOf("/"))), String(attrs[name])),
  };
}

/** `entries` are all the files under the folder `root`. */
export async function readZarr<Result>(
  access: Access,
  root: string,
  entries: Entry[],
  use: (root: StoredGroup) => Promise<Result>,
): Promise<Result> {
  registerCodecs(access);
  // Few engines have Float16Array. Its bits are all that is read.
  Object.assign(globalThis, { Float16Array: Uint16Array });
  const byKey = new Map(entries.map((entry) => [`/${entry.path.slice(root.length)}`, entry]));
  const nodes = [...byKey.keys()].filter((key) => zarrMarker.test(key)).map((key) => key.replace(zarrMarker, ""));
  const location = zarr.root(storeOf(access, byKey));
  const openNode = byKey.has("/zarr.json") ? zarr.open.v3 : zarr.open.v2;
  const bytes = entries.reduce((sum, { size }) => sum + size, 0);
  const open: Opener = async (path) => {
    const node = await openNode(location.resolve(encodeURIComponent(path).replaceAll("%2F", "/") || "/"));
    if (node.kind === "array") return storedArray(node, open, bytes);
    const below = nodes.filter((other) => other.startsWith(`${path}/`)).map((other) => other.slice(path.length + 1));
    return {
      path: path || "/",
      attribute: (name) => node.attrs[name],
      keys: () => below.filter((name) => !name.includes("/")).sort(),
      get: (name) => open(`${path}/${name}`),
    };
  };
  try {
    return await use((await open("")) as StoredGroup);
  } catch (thrown) {
    const error = explained(access.core, thrown) as Error;
    const cause = explained(access.core, error.cause ?? error) as Error;
    if (error instanceof InputError || cause instanceof InputError) throw cause;
    throw new InputError(
      `The Zarr store is damaged or truncated, or has an unusual layout (${error.message}). Copy or save it again.`,
    );
  }
}
