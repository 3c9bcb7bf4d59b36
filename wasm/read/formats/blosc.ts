// Blosc, the default of Zarr 2. numcodecs' build makes code from text, which the page's security policy forbids.
import { InputError } from "../../model/errors.js";
import type { Core } from "../../runtime/core.js";
import { type Bytes, firstBytes, unzstded } from "../entries.js";

const headerBytes = 16;
const mostBytes = 2 ** 30;
const flag = { shuffled: 1, stored: 2, bitShuffled: 4, unsplit: 16 };

function requireIntact(isIntact: boolean): void {
  if (!isIntact) throw new InputError("A compressed chunk is damaged or truncated. Copy the store again.");
}

function unLz4(block: Bytes, length: number): Bytes {
  requireIntact(length <= mostBytes);
  const out = new Uint8Array(length);
  let [from, to] = [0, 0];
  const extended = (start: number): number => {
    let run = start;
    for (let more = start === 15 ? 255 : 0; more === 255; run += more) more = block[from++] ?? 0;
    return run;
  };
  while (from < block.length) {
    const token = block[from++];
    const literals = extended(token >> 4);
    requireIntact(from + literals <= block.length && to + literals <= length);
    for (const end = to + literals; to < end; ) out[to++] = block[from++];
    if (from === block.length) break;
    const back = block[from++] | (block[from++] << 8);
    const end = to + extended(token & 15) + 4;
    requireIntact(back > 0 && back <= to && end <= length);
    for (; to < end; to++) out[to] = out[to - back];
  }
  requireIntact(to === length);
  return out;
}

/** numcodecs' own LZ4 puts the length first. */
export function unsizedLz4(chunk: Bytes): Bytes {
  return unLz4(chunk.subarray(4), new DataView(chunk.buffer, chunk.byteOffset, chunk.length).getUint32(0, true));
}

async function unpackedPart(core: Core, codec: number, part: Bytes, length: number): Promise<Bytes> {
  if (part.length === length) return part;
  if (codec === 1) return unLz4(part, length);
  if (codec === 4) return firstBytes(unzstded(core, [part]), length + 1);
  if (codec !== 3)
    throw new InputError(
      "The store uses Blosc with blosclz or Snappy, which velosplit cannot decode. Save it again with anndata's defaults.",
    );
  return new Uint8Array(
    await new Response(new Blob([part]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer(),
  );
}

/** A shuffled block has all first bytes, or bits, of its values, then all second ones, and so on. */
function unshuffle(block: Bytes, flags: number, size: number): void {
  const count = Math.floor(block.length / size);
  const byBit = flags & flag.bitShuffled && count % 8 === 0;
  if (!byBit && !(flags & flag.shuffled)) return;
  const planes = block.slice();
  for (let byte = 0; byte < size; byte++) {
    for (let at = 0; at < count; at++) {
      let value = byBit ? 0 : planes[byte * count + at];
      for (let bit = 0; byBit && bit < 8; bit++)
        value |= ((planes[((8 * byte + bit) * count + at) >> 3] >> (at & 7)) & 1) << bit;
      block[at * size + byte] = value;
    }
  }
}

export async function unblosc(core: Core, chunk: Bytes): Promise<Bytes> {
  const view = new DataView(chunk.buffer, chunk.byteOffset, chunk.length);
  const numberAt = (offset: number): number => view.getUint32(offset, true);
  const [flags, size, length, blockBytes] = [chunk[2], chunk[3], numberAt(4), numberAt(8)];
  requireIntact(numberAt(12) === chunk.length && length <= mostBytes && size > 0 && blockBytes > 0);
  if (flags & flag.stored) return chunk.slice(headerBytes);
  const out = new Uint8Array(length);
  for (let first = 0, number = 0; first < length; first += blockBytes, number++) {
    const block = out.subarray(first, first + blockBytes);
    const isSplit = !(flags & flag.unsplit) && size <= 16 && block.length === blockBytes && blockBytes >= 128 * size;
    const partBytes = isSplit ? blockBytes / size : block.length;
    for (
      let filled = 0, at = numberAt(headerBytes + 4 * number);
      filled < block.length;
      filled += partBytes, at += 4 + numberAt(at)
    ) {
      const part = await unpackedPart(core, flags >> 5, chunk.subarray(at + 4, at + 4 + numberAt(at)), partBytes);
      requireIntact(part.length === partBytes);
      block.set(part, filled);
    }
    unshuffle(block, flags, size);
  }
  return out;
}
