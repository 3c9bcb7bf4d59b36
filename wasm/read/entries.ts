// Files as the readers see them: on disk, in a Blob or in a zip, and perhaps compressed.
import type { Group } from "h5wasm";
import { joined } from "../model/arrays.js";
import { InputError } from "../model/errors.js";
import type { InputFile, Stored } from "../model/recipe.js";
import { type Core, explained } from "../runtime/core.js";
import type { Hdf5 } from "./formats/hdf5-file.js";

export type Bytes = Uint8Array<ArrayBuffer>;

interface Codec {
  fromConfig(config: { id: string }): { decode(bytes: Bytes): Uint8Array | Promise<Uint8Array> };
}

/** How a worker reaches files, and the libraries that only some files need. */
export interface Files {
  read(stored: Stored, start: number, end: number): Promise<Bytes>;
  /** Keeps unpacked bytes where they can be read in any order. */
  spool(pieces: AsyncIterable<Bytes>, scratch?: string): Promise<Stored>;
  hdf5(stored: Stored): Promise<{ library: Hdf5; path: string }>;
  /** Writes at a path under Node, and into a Blob in a browser. */
  writeHdf5(path: string, fill: (file: Group) => void): Promise<Stored>;
  zarrCodecs(): Promise<Record<"Blosc" | "LZ4", Codec>>;
  /** Puts a filter's plug-in where HDF5 will find it. */
  hdf5Filter(module: Awaited<Hdf5["ready"]>, name: string): Promise<void>;
}

export interface Access {
  core: Core;
  files: Files;
  /** A folder for spooled files, which the caller removes. */
  scratch?: string;
  /** Says how far the current step is, or just that it is alive. */
  advance(share?: number): void;
}

export interface Entry extends Omit<InputFile, "stored"> {
  /** Absent inside a zip. */
  stored?: Stored;
  /** Set once it is known to be one of R's files. */
  isFromR?: boolean;
  pieces(): AsyncIterable<Bytes>;
}

const pieceBytes = 2 ** 20;
export const mostUnpackedBytes = 64e9;

export function entryOf({ files, advance }: Access, file: InputFile): Entry {
  return {
    ...file,
    async *pieces() {
      for (let start = 0; start < file.size; start += pieceBytes) {
        advance(start / file.size);
        yield await files.read(file.stored, start, Math.min(file.size, start + pieceBytes));
      }
    },
  };
}

export function baseName({ path }: Pick<Entry, "path">): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function folderOf({ path }: Pick<Entry, "path">): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** Without the ending of a compression. */
export function plainName(entry: Pick<Entry, "path">): string {
  return baseName(entry).replace(/\.(b?gz|zstd?|xz|bz2)$/i, "");
}

export function stemOf(entry: Entry): string {
  return plainName(entry).replace(/\.\w+$/, "");
}

export async function* piecesOf(stream: ReadableStream<Bytes>): AsyncGenerator<Bytes> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => undefined);
  }
}

/** At least `most` bytes, if there are that many. */
export async function firstBytes(pieces: AsyncIterable<Bytes>, most = Number.POSITIVE_INFINITY): Promise<Bytes> {
  const parts: Bytes[] = [];
  let length = 0;
  for await (const piece of pieces) {
    parts.push(piece);
    length += piece.length;
    if (length >= most) break;
  }
  return parts.length === 1 ? parts[0] : joined(Uint8Array, parts);
}

export function startsWith(bytes: Uint8Array, signature: string): boolean {
  return String.fromCharCode(...bytes.subarray(0, signature.length)) === signature;
}

export function tooLarge(): InputError {
  return new InputError(
    `It unpacks to more than the limit of ${mostUnpackedBytes / 1e9} GB. Remove the layers that are not needed.`,
  );
}

/** For formats that are not read from front to back. */
export async function seekable({ files, scratch }: Access, entry: Entry): Promise<Stored> {
  return entry.stored ?? files.spool(entry.pieces(), scratch);
}

const named = new WeakSet<InputError>();

/** Puts the file's name before whatever is wrong with it, unless a file within has been named. */
export async function about<Result>(
  core: Core,
  { path }: Pick<Entry, "path">,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (thrown) {
    const error = explained(core, thrown);
    if (error instanceof InputError && !named.has(error)) {
      error.message = `${path}: ${error.message}`;
      named.add(error);
    }
    throw error;
  }
}
