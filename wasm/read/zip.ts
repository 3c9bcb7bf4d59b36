import { configure, type FileEntry, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { InputError } from "../model/errors.js";
import type { Stored } from "../model/recipe.js";
import { type Access, type Bytes, type Entry, mostUnpackedBytes, piecesOf, tooLarge } from "./entries.js";
import { zarrMarker } from "./formats/zarr.js";

configure({ useWebWorkers: false });

function damaged(error: unknown): InputError {
  if (error instanceof InputError) return error;
  return new InputError(
    `The zip is damaged, truncated or encrypted (${(error as Error).message}). Copy it again, or unpack it first.`,
  );
}

class StoredReader extends Reader<Stored> {
  constructor(
    private readonly access: Access,
    private readonly stored: Stored,
    size: number,
  ) {
    super(stored);
    this.size = size;
  }

  override readUint8Array(start: number, length: number): Promise<Bytes> {
    return this.access.files.read(this.stored, Math.min(start, this.size), Math.min(this.size, start + length));
  }
}

async function* contents({ advance }: Access, member: FileEntry): AsyncGenerator<Bytes> {
  if (member.uncompressedSize > mostUnpackedBytes) throw tooLarge();
  const { readable, writable } = new TransformStream<Bytes, Bytes>();
  // The last piece can come before the checksum is known, so the end waits for that.
  const checked = member.getData(writable, { checkSignature: true, preventClose: true }).then(
    () => writable.close(),
    (error) => writable.abort(error),
  );
  checked.catch(() => undefined);
  let length = 0;
  try {
    for await (const piece of piecesOf(readable)) {
      length += piece.length;
      advance(length / member.uncompressedSize);
      yield piece;
    }
  } catch (error) {
    throw damaged(error);
  }
}

/** The zip's files, as if it were a folder. */
export async function zipEntries(access: Access, zip: Entry, stored: Stored): Promise<Entry[]> {
  const members = await new ZipReader(new StoredReader(access, stored, zip.size)).getEntries().catch((error) => {
    throw damaged(error);
  });
  const files = members.filter((member) => !member.directory);
  // Zarr takes an absent chunk for zeros, so a damaged name in the zip's index must not go unnoticed.
  for (const member of files.some(({ filename }) => zarrMarker.test(filename)) ? files : []) {
    access.advance();
    await member
      .getData(new WritableStream(), { checkLocalFilename: true, checkOverlappingEntryOnly: true })
      .catch((error) => {
        throw damaged(error);
      });
  }
  const pathOf = ({ filename }: FileEntry): string => filename.replaceAll("\\", "/");
  const depthOf = (member: FileEntry): number => pathOf(member).split("/").length;
  // A zip of a folder is like that folder.
  const wrapping = files.some((member) => depthOf(member) === 1) ? 0 : 1;
  return files.map((member) => ({
    path: `${zip.path}/${pathOf(member)}`,
    size: member.uncompressedSize,
    depth: zip.depth + depthOf(member) - wrapping,
    use: zip.use,
    pieces: () => contents(access, member),
  }));
}
