/** The cells of one sample, and the table's cells that they were taken to be. */
export interface SampleMatch {
  sample: string;
  /** Patterns such as `*-1_2`, where the star is a barcode. */
  affixes: string[];
  rule: "exact name" | "sample name" | "barcode overlap" | "chosen" | "no match";
  /** How many barcodes the sample shares with each of the table's affixes. */
  overlaps: Record<string, number>;
}

/** What would let a refused input be read. */
export interface Remedy {
  /** More files. If `onlyTables`, those given hold no counts, and may be metadata for counts that are already open. */
  files?: { onlyTables: boolean };
  round?: true;
  /** Two samples may hold the same cells, which only the user can tell. */
  distinct?: true;
  /** A subsample of this many cells would fit in memory. */
  maxCells?: number;
  /** A file that was tried as a fit is none. */
  notFit?: true;
  orientation?: true;
  layers?: string[];
  matches?: SampleMatch[];
  /** The table at fault, which another may replace. */
  table?: string;
}

/** A fault in the user's data or options. Its message says what was found, what was needed and what to do. */
export class InputError extends Error {
  override name = "InputError";

  constructor(
    message: string,
    readonly remedy?: Remedy,
  ) {
    super(message);
  }
}

/** The job is too large for the computer. That says nothing about the data, so it is never a failed fit. */
export class OutOfMemory extends InputError {
  override name = "OutOfMemory";
}

/** For a WebAssembly module that did not start. Each is part of the program, so only memory can be missing. */
export function throwShortage(): never {
  throw new OutOfMemory(
    "A worker could not get its memory. Each reserves about 10 GB of addresses, so lift any limit on virtual memory, or use fewer workers.",
  );
}

/** Errors lose their class when they pass between workers, so they travel as this. */
export interface SentError {
  name: string;
  message: string;
  stack?: string;
  remedy?: Remedy;
}

export function sendable(error: unknown): SentError {
  return error instanceof Error
    ? { name: error.name, message: error.message, stack: error.stack, remedy: (error as InputError).remedy }
    : { name: "Error", message: String(error) };
}

export function received({ name, message, stack, remedy }: SentError): Error {
  if (name === "OutOfMemory") return new OutOfMemory(message);
  return name === "InputError" ? new InputError(message, remedy) : Object.assign(new Error(message), { name, stack });
}

/** Quotes names for a message, and cuts a long list short. */
export function listed(names: readonly string[], most = 12): string {
  const shown = names.slice(0, most).map((name) => JSON.stringify(name));
  return names.length > most ? `${shown.join(", ")} and ${names.length - most} more` : shown.join(", ") || "none";
}
