// What HDF5 and Zarr have in common, so that one reader serves AnnData in both.
import { InputError } from "../../model/errors.js";

interface Element {
  path: string;
  attribute(name: string): unknown;
}

export interface StoredGroup extends Element {
  keys(): string[];
  get(name: string): Promise<StoredNode | undefined>;
}

export type Kind = "integer" | "float" | "text" | "records" | "other";

interface RecordField {
  name: string;
  kind: Kind;
  values: unknown[];
}

export interface StoredArray extends Element {
  shape: number[];
  /** Booleans are integers. */
  kind: Kind;
  /** The extent of a chunk along the first axis. */
  chunkRows: number;
  /** Row after row; all of them, or those from `first` up to `end`. */
  numbers(rows?: [first: number, end: number]): Promise<ArrayLike<number>>;
  labels(): Promise<string[]>;
  records(): Promise<RecordField[]>;
  hasAttribute(name: string): boolean;
  /** The array that an attribute refers to. */
  follow(attribute: string): Promise<StoredNode | undefined>;
}

export type StoredNode = StoredGroup | StoredArray;

export function isGroup(node: StoredNode | undefined): node is StoredGroup {
  return node !== undefined && "keys" in node;
}

export function isArray(node: StoredNode | undefined): node is StoredArray {
  return node !== undefined && "shape" in node;
}

/** anndata stores a column whose name has a slash in nested groups. */
export async function child(parent: StoredNode | undefined, path: string): Promise<StoredNode | undefined> {
  let node = parent;
  for (const name of path.split("/"))
    node = isGroup(node) && node.keys().includes(name) ? await node.get(name) : undefined;
  return node;
}

export async function arrayAt(parent: StoredNode, path: string): Promise<StoredArray> {
  const node = await child(parent, path);
  if (isArray(node)) return node;
  throw new InputError(`The file is damaged or incomplete: it lacks ${parent.path.replace(/\/$/, "")}/${path}.`);
}

/** A damaged shape must not be taken as a size to allocate. */
export function requireModest({ path, shape }: Pick<StoredArray, "path" | "shape">, rows?: [number, number]): void {
  const values = shape
    .slice(1)
    .reduce((product, length) => product * length, rows ? rows[1] - rows[0] : (shape[0] ?? 1));
  if (values > 2 ** 27)
    throw new InputError(`${path} is damaged or too large: ${values} of its values would be read at once.`);
}

export function plainNumbers(values: ArrayLike<number> | BigInt64Array | BigUint64Array): ArrayLike<number> {
  return values instanceof BigInt64Array || values instanceof BigUint64Array
    ? Float64Array.from(values, Number)
    : values;
}

export function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size = exponent === 0 ? fraction / 2 ** 24 : ((1024 + fraction) * (1 << exponent)) / 2 ** 25;
  return exponent === 31 ? Number.NaN : bits >> 15 ? -size : size;
}

/** No compression packs more values into a byte, so a larger array was declared but never written. */
const mostValuesPerByte = 1100;

export function requireWritten({ path, shape }: Pick<StoredArray, "path" | "shape">, fileBytes: number): void {
  const values = shape.reduce((product, length) => product * length, 1);
  if (values > Math.max(2e8, mostValuesPerByte * fileBytes))
    throw new InputError(
      `${path} declares ${values} values, more than ${fileBytes} bytes can hold: it is empty or damaged. Save the file again.`,
    );
}
