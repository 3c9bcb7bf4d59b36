// Compressed files, told by their first bytes.

import bz2 from "bz2";
import { Inflate } from "pako";
import xz from "xz-decompress";
import { joined } from "../model/arrays.js";
import { InputError } from "../model/errors.js";
import { type Core, explained } from "../runtime/core.js";
import { type Access, type Bytes, type Entry, firstBytes, mostUnpackedBytes, piecesOf, tooLarge } from "./entries.js";

/** One step unpacks at most about a thousand times this. */
const gzipStepBytes = 2 ** 16;
/** Its library is slow, and unpacks a file in one piece. R packages' data sets, the usual case, are no larger. */
const mostBzip2Bytes = 5e6;

function streamOf(pieces: AsyncIterable<Bytes>): ReadableStream<Bytes> {
  const iterator = pieces[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void iterator.return?.(),
  });
}

/** A file may have many members, as bgzip writes them, which DecompressionStream refuses. */
async function* gunzipped(entry: Entry): AsyncGenerator<Bytes> {
  const ready: Bytes[] = [];
  let member: Inflate | undefined;
  for await (const piece of entry.pieces()) {
    for (let at = 0; at < piece.length; at += gzipStepBytes) {
      // Zeros may pad the last member.
      if (member?.ended && piece[at] === 0) return;
      if (!member || member.ended) member = Object.assign(new Inflate(), { onData: (own: Bytes) => ready.push(own) });
      if (!member.push(piece.subarray(at, at + gzipStepBytes))) throw new Error(member.msg);
      if (ready.length > 0) yield joined(Uint8Array, ready.splice(0));
    }
  }
  if (!member?.ended) throw new Error("truncated");
}

export async function* unzstded(core: Core, pieces: AsyncIterable<Bytes> | Bytes[]): AsyncGenerator<Bytes> {
  const stream = new core.ZstdStream();
  try {
    for await (const piece of pieces) {
      stream.push(piece);
      for (let unpacked = stream.pull(); unpacked.length > 0; unpacked = stream.pull()) yield unpacked as Bytes;
    }
    stream.finish();
  } finally {
    stream.delete();
  }
}

const bunzipped = new WeakMap<Entry, Bytes>();

async function* unbzipped(entry: Entry): AsyncGenerator<Bytes> {
  if (entry.size > mostBzip2Bytes)
    throw new InputError(`The limit for bzip2 is ${mostBzip2Bytes / 1e6} MB. Unpack it first, or save it with gzip.`);
  const bytes = bunzipped.get(entry) ?? bz2.decompress(await firstBytes(entry.pieces()), true);
  bunzipped.set(entry, bytes);
  yield bytes;
}

const compressions: [name: string, signature: RegExp, unpack: (entry: Entry, core: Core) => AsyncIterable<Bytes>][] = [
  ["gzip", /^1f8b/, gunzipped],
  ["zstd", /^28b52ffd/, (entry, core) => unzstded(core, entry.pieces())],
  [
    "xz",
    /^fd377a585a00/,
    (entry) => piecesOf(new xz.XzReadableStream(streamOf(entry.pieces())) as ReadableStream<Bytes>),
  ],
  ["bzip2", /^425a683.3141/, unbzipped],
];

/** The entry with any compression taken off. */
export async function unpacked({ core, advance }: Access, entry: Entry): Promise<Entry> {
  const head = (await firstBytes(entry.pieces(), 6)).subarray(0, 6);
  const hex = Array.from(head, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const [name, , unpack] = compressions.find(([, signature]) => signature.test(hex)) ?? [];
  if (!unpack) return entry;
  const pieces = async function* (): AsyncGenerator<Bytes> {
    let length = 0;
    try {
      for await (const piece of unpack(entry, core)) {
        length += piece.length;
        if (length > mostUnpackedBytes) throw tooLarge();
        advance();
        yield piece;
      }
    } catch (thrown) {
      const error = explained(core, thrown);
      throw error instanceof InputError
        ? error
        : new InputError(`The ${name} data is damaged or truncated. Copy it again.`);
    }
  };
  return { ...entry, stored: undefined, pieces };
}
