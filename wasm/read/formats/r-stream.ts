// R's serialisation, as saveRDS and save write it. Nothing is evaluated, and what is not wanted is only passed over.
import { joined } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import type { Bytes, Entry } from "../entries.js";

/** An R value. A pairlist or environment is held as a list with tags, and a symbol as one string. */
export interface RValue {
  type: number;
  attributes: Map<string, RValue>;
  items?: RValue[];
  tags?: (string | undefined)[];
  strings?: (string | undefined)[];
  /** NaN stands for NA. Absent for a long vector outside the wanted slots, which can be read later from `offset`. */
  numbers?: Float64Array;
  length: number;
  offset?: number;
}

/** How much of a slot is kept: nothing, all but its long vectors of numbers, or everything. */
type Detail = "none" | "outline" | "all";

/** R's numbers for the kinds of item. */
export const rType = {
  ...{ symbol: 1, pairlist: 2, environment: 4, char: 9, logical: 10, integer: 13, real: 14, strings: 16, list: 19 },
  ...{ expression: 20, code: 21, pointer: 22, weakReference: 23, s4: 25, compact: 238, reference: 255 },
  ...{ pairlistWithAttributes: 239, callWithAttributes: 240, repeatedCode: 243, repeatableCode: 244 },
};
/** Namespaces, packages and persistent objects, which are stored by name. */
const storedByName = [247, 248, 249];
/** NULL, and the environments and markers that have no contents. */
const nilLike = [241, 242, 250, 251, 252, 253, 254];
/** Pairlists, functions, promises and calls. */
const pairLike = [2, 3, 5, 6, 17, 239, 240];
/** Of the names of built-in functions, and of vectors of logicals, integers, reals, complex numbers and bytes. */
const elementBytes: Record<number, number> = { 7: 1, 8: 1, 10: 4, 13: 4, 14: 8, 15: 16, 24: 1 };
const flag = { hasAttributes: 1 << 9, hasTag: 1 << 10, isLatin1: 1 << 14 };
const mostDepth = 300;
const mostKeptValues = 2 ** 27;
const mostLetters = 2 ** 28;
const mostShortLength = 16;
const mostInterned = 4e6;
const nil: RValue = { type: 0, length: 0, attributes: new Map() };

function damaged(why: string): InputError {
  return new InputError(`The R file is damaged or truncated (${why}). Copy or save it again.`);
}

/** Reads a stream forwards, holding only what was asked for last. */
export class Cursor {
  bytes: Uint8Array = new Uint8Array();
  at = 0;
  private view = new DataView(this.bytes.buffer);
  private passed = 0;
  private readonly pieces: AsyncIterator<Bytes>;

  constructor(entry: Entry) {
    this.pieces = entry.pieces()[Symbol.asyncIterator]();
  }

  get position(): number {
    return this.passed + this.at;
  }

  get left(): number {
    return this.bytes.length - this.at;
  }

  async need(count: number): Promise<void> {
    if (this.left >= count) return;
    const parts = [this.bytes.subarray(this.at)];
    for (let length = this.left; length < count; length += parts[parts.length - 1].length) {
      const { done, value } = await this.pieces.next();
      if (done) throw damaged("it ends too soon");
      parts.push(value);
    }
    this.passed += this.at;
    this.bytes = parts.length === 2 && parts[0].length === 0 ? parts[1] : joined(Uint8Array, parts);
    this.view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
    this.at = 0;
  }

  async skipTo(position: number): Promise<void> {
    while (position > this.position + this.left) {
      this.at = this.bytes.length;
      await this.need(1);
    }
    this.at += position - this.position;
  }

  /** After `need`. */
  nextInt(): number {
    this.at += 4;
    return this.view.getInt32(this.at - 4);
  }

  async int(): Promise<number> {
    await this.need(4);
    return this.nextInt();
  }

  async numbers(kind: number, count: number): Promise<Float64Array> {
    await this.need(count * elementBytes[kind]);
    const { view, at } = this;
    const numbers = new Float64Array(count);
    this.at += count * elementBytes[kind];
    for (let one = 0; one < count; one++) {
      const number = kind === rType.real ? view.getFloat64(at + 8 * one) : view.getInt32(at + 4 * one);
      numbers[one] = number === -(2 ** 31) ? Number.NaN : number;
    }
    return numbers;
  }

  /** Reads to the end, where a compression keeps its checksum. */
  async finish(): Promise<void> {
    while (!(await this.pieces.next()).done);
  }

  async close(): Promise<void> {
    await this.pieces.return?.();
  }
}

class Parser {
  private readonly references: RValue[] = [];
  private readonly decoders = [new TextDecoder(), new TextDecoder("latin1")];
  /** Barcodes and labels recur throughout an object. */
  private readonly interned = new Map<string, string>();
  private kept = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly detailOf: (slot: string) => Detail | undefined,
  ) {}

  async item(detail: Detail, depth = 0, givenFlags?: number): Promise<RValue> {
    if (depth > mostDepth) throw damaged(`it is nested more than ${mostDepth} deep`);
    const flags = givenFlags ?? (await this.cursor.int());
    const kind = flags & 255;
    const inner = (own = detail): Promise<RValue> => this.item(own, depth + 1);
    if (nilLike.includes(kind)) return nil;
    if (kind === rType.reference)
      return (
        this.references[(flags >> 8 || (await this.cursor.int())) - 1] ??
        Promise.reject(damaged("a reference leads nowhere"))
      );
    if (pairLike.includes(kind)) return this.pairlist(flags, detail, depth);
    if (kind === rType.compact)
      return this.compact(await inner("outline"), await inner(), attributesIn(await inner()), detail);
    const value: RValue = { type: kind, length: 0, attributes: nil.attributes };
    if ([rType.symbol, rType.environment, rType.pointer, rType.weakReference, ...storedByName].includes(kind))
      this.references.push(this.counted(value));
    if (kind === rType.symbol) return Object.assign(value, { strings: await this.strings(1, true) });
    if (storedByName.includes(kind)) {
      await this.cursor.int();
      await this.strings(await this.length(), false);
      return value;
    }
    if (kind === rType.environment) {
      await this.cursor.int();
      const [, frame, table] = [await inner("none"), await inner(), await inner(), await inner("none")];
      const parts = [frame, ...(table.items ?? [])];
      return Object.assign(value, {
        items: parts.flatMap(({ items }) => items ?? []),
        tags: parts.flatMap(({ tags }) => tags ?? []),
      });
    }
    await this.contents(value, detail, depth);
    if (flags & flag.hasAttributes) value.attributes = attributesIn(await inner());
    return value;
  }

  private async contents(value: RValue, detail: Detail, depth: number): Promise<void> {
    const { cursor } = this;
    const { type: kind } = value;
    const isKept = detail !== "none";
    if (kind === rType.weakReference || kind === rType.s4) return;
    if (kind === rType.pointer) return void [await this.item("none", depth + 1), await this.item("none", depth + 1)];
    if (kind === rType.code) return void [await cursor.int(), await this.code(depth + 1)];
    if (![rType.strings, rType.list, rType.expression].includes(kind) && !elementBytes[kind])
      throw damaged(`it has an item of type ${kind}`);
    const length = await this.length();
    Object.assign(value, { length, offset: cursor.position });
    const isNumbers = [rType.logical, rType.integer, rType.real].includes(kind);
    if (kind === rType.strings) value.strings = await this.strings(length, isKept);
    else if (isNumbers && (detail === "all" || (isKept && length <= mostShortLength)))
      value.numbers = await cursor.numbers(kind, this.count(length));
    else if (elementBytes[kind]) await cursor.skipTo(cursor.position + length * elementBytes[kind]);
    else {
      value.items = [];
      for (let at = 0; at < length; at++) {
        const item = await this.item(detail, depth + 1);
        if (isKept) value.items.push(this.counted(item));
      }
    }
  }

  private async pairlist(first: number, detail: Detail, depth: number): Promise<RValue> {
    const [items, tags]: [RValue[], (string | undefined)[]] = [[], []];
    const own = (first & 255) === rType.pairlist ? detail : "none";
    let flags = first;
    for (; pairLike.includes(flags & 255); flags = await this.cursor.int()) {
      if (flags & flag.hasAttributes) await this.item("none", depth + 1);
      const tag = flags & flag.hasTag ? (await this.item("none", depth + 1)).strings?.[0] : undefined;
      const item = await this.item(own === "none" ? own : (this.detailOf(tag ?? "") ?? own), depth + 1);
      if (own === "none") continue;
      items.push(this.counted(item));
      tags.push(tag);
    }
    await this.item("none", depth + 1, flags);
    return { ...nil, type: rType.pairlist, length: items.length, items, tags };
  }

  /** R keeps some vectors as a rule for making them: a sequence, numbers to be written as text, or a wrapper. */
  private compact(info: RValue, state: RValue, attributes: RValue["attributes"], detail: Detail): RValue {
    const name = info.items?.[0]?.strings?.[0] ?? "";
    const inner = state.items?.[0] ?? nil;
    if (name.startsWith("wrap_")) return { ...inner, attributes };
    if (name === "deferred_string" && inner.numbers) {
      const strings = Array.from(inner.numbers, (number) => (Number.isNaN(number) ? undefined : String(number)));
      return { type: rType.strings, length: strings.length, strings, attributes };
    }
    const [length = 0, start = 0, step = 0] = name.startsWith("compact_") ? (state.numbers ?? []) : [];
    const isKept = detail === "all" || length <= mostShortLength;
    const numbers = isKept ? new Float64Array(this.count(length)).map((_, at) => start + at * step) : undefined;
    return { type: rType.integer, length, numbers, attributes };
  }

  /** Passes over compiled code, whose constants have a layout of their own. */
  private async code(depth: number): Promise<void> {
    await this.item("none", depth + 1);
    for (let left = await this.cursor.int(); left > 0; left--) {
      const kind = await this.cursor.int();
      await (kind === rType.code ? this.code(depth + 1) : this.codeConstant(kind, depth + 1));
    }
  }

  private async codeConstant(first: number, depth: number): Promise<void> {
    const { cursor } = this;
    if (depth > mostDepth) throw damaged(`it is nested more than ${mostDepth} deep`);
    for (let kind = first; ; kind = await cursor.int()) {
      if (kind === rType.repeatedCode) return void (await cursor.int());
      if (![...pairLike, rType.repeatableCode].includes(kind)) return void (await this.item("none", depth + 1));
      if (kind === rType.repeatableCode) [, kind] = [await cursor.int(), await cursor.int()];
      if (kind === rType.pairlistWithAttributes || kind === rType.callWithAttributes)
        await this.item("none", depth + 1);
      await this.item("none", depth + 1);
      await this.codeConstant(await cursor.int(), depth + 1);
    }
  }

  private async strings(count: number, isKept: boolean): Promise<(string | undefined)[]> {
    const { cursor, interned } = this;
    const strings: (string | undefined)[] = [];
    if (isKept) this.count(count);
    for (let at = 0; at < count; at++) {
      if (cursor.left < 8) await cursor.need(8);
      const [flags, length] = [cursor.nextInt(), cursor.nextInt()];
      if ((flags & 255) !== rType.char || length < -1 || length > mostLetters) throw damaged("a text is not one");
      if (cursor.left < length) await cursor.need(length);
      const bytes = cursor.bytes.subarray(cursor.at, cursor.at + Math.max(0, length));
      cursor.at += bytes.length;
      if (!isKept) continue;
      const text = this.decoders[flags & flag.isLatin1 ? 1 : 0].decode(bytes);
      if (!interned.has(text) && interned.size < mostInterned) interned.set(text, text);
      strings.push(length < 0 ? undefined : (interned.get(text) ?? text));
    }
    return strings;
  }

  private async length(): Promise<number> {
    const length = await this.cursor.int();
    if (length < -1) throw damaged("a length is negative");
    return length >= 0 ? length : ((await this.cursor.int()) >>> 0) * 2 ** 32 + ((await this.cursor.int()) >>> 0);
  }

  private count(values: number): number {
    this.kept += values;
    if (!Number.isInteger(values) || values < 0 || this.kept > mostKeptValues)
      throw new InputError(
        `The R file is damaged, or its metadata has more than ${mostKeptValues} values. Save the metadata as CSV.`,
      );
    return values;
  }

  /** An object takes about the room of this many numbers. */
  private counted(value: RValue): RValue {
    this.count(20);
    return value;
  }
}

function attributesIn({ items = [], tags = [] }: RValue): RValue["attributes"] {
  return new Map(items.map((item, at) => [tags[at] ?? "", item]));
}

/** The one object of an .rds file, or the named ones of an .rda. `detailOf` is asked about each slot. */
export async function readRValues(
  entry: Entry,
  detailOf: (slot: string) => Detail | undefined,
): Promise<Map<string, RValue>> {
  const cursor = new Cursor(entry);
  try {
    await cursor.need(7);
    const [header, saved] = /^(RDX\d\n)?X\n/.exec(String.fromCharCode(...cursor.bytes.subarray(0, 7))) ?? [];
    if (!header)
      throw new InputError("It is not in R's usual binary format. Save it again with saveRDS and its defaults.");
    cursor.at = header.length;
    const [version] = await cursor.numbers(rType.integer, 3);
    if (version !== 2 && version !== 3) throw damaged(`its format has version ${version}`);
    const encodingLetters = version === 3 ? Math.max(0, await cursor.int()) : 0;
    await cursor.skipTo(cursor.position + encodingLetters);
    const value = await new Parser(cursor, detailOf).item("outline");
    await cursor.finish();
    return saved ? attributesIn(value) : new Map([["", value]]);
  } finally {
    await cursor.close();
  }
}
