// The types of wasm/bindings/reading.cpp. The headers in src/ document the fields.
import type { Handle, Sparse } from "./counts.js";

/** The core knows a role by its place here. */
export const roles = ["spliced", "unspliced", "ambiguous"] as const;
export type Role = (typeof roles)[number];
export const nowhere = 2 ** 32 - 1;

export interface Survey {
  depth: Float32Array;
  total: number;
  entries: number;
  fractional: number;
  checksum: number;
  normalised: boolean;
}

export interface Staging extends Handle {
  addLists(role: number, lists: Sparse, first: number, listsAreCells: boolean): void;
  flush(): void;
  survey(role: number, barcodes: number): Survey;
}

export interface Stacker extends Handle {
  add(staging: Staging, cells: Uint32Array, geneOf: Uint32Array, ambiguousTo: number, sample: number): void;
  finish(annotations: string): Uint8Array;
}

export interface MatrixShape {
  rows: number;
  columns: number;
  entries: number;
  values: number;
}

export interface Placement {
  rowsAreCells: boolean;
  roles: number[];
  cellOf: Uint32Array | undefined;
  geneOf: Uint32Array | undefined;
}

export interface MatrixMarketReader extends Handle {
  read(piece: Uint8Array, staging: Staging): void;
  finish(staging: Staging): void;
}

export interface ZstdStream extends Handle {
  push(piece: Uint8Array): void;
  pull(): Uint8Array<ArrayBuffer>;
  finish(): void;
}

/** Molecules against rank, and the fewest molecules of a cell; that is 0 unless most barcodes are empty droplets. */
export interface BarcodeRanks {
  rank: Uint32Array;
  molecules: Float32Array;
  cut: number;
}

export interface ReadingBindings {
  mostBarcodes: number;
  mostCells: number;
  mostGenes: number;
  mostEntries: number;
  Staging: new () => Staging;
  Stacker: new (cells: number, genes: number) => Stacker;
  MatrixMarketReader: new (placement: Placement) => MatrixMarketReader;
  ZstdStream: new () => ZstdStream;
  matrixShape(head: Uint8Array): MatrixShape;
  rankBarcodes(depth: Float32Array): BarcodeRanks;
}
