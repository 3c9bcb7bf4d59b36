// What was read, and how. It names files and barcodes, so it is no part of the results.
import type { SampleMatch } from "../model/errors.js";
import type { Role } from "../model/layers.js";
import type { AmbiguousRule, Orientation } from "../model/read-options.js";
import type { BarcodeRanks } from "../runtime/core.js";

export interface SampleReading {
  name: string;
  format: string;
  files: string[];
  /** The layers or files that were read, and all that could have been. */
  layers: Partial<Record<Role, string>>;
  available: string[];
  /** Absent where the format fixes it. */
  orientation?: Orientation;
  /** Absent if the sample has no ambiguous counts. */
  ambiguous?: AmbiguousRule;
  identicalLayers: boolean;
  barcodes: number;
  /** The fewest molecules of a kept barcode, or 0 for no cut, and how many fell below it. */
  cut: number;
  belowCut: number;
  notInTables: number;
  kept: number;
  ranks: BarcodeRanks;
  notes: string[];
}

export interface TableReading {
  file: string;
  columns: string[];
  embeddings: string[];
  matched: number;
  /** Cells that the table lacks, and its rows that are no cell, with a few names of each. */
  unmatchedCells: { count: number; examples: string[] };
  unmatchedRows: { count: number; examples: string[] };
  samples: SampleMatch[];
}

export interface Reading {
  /** As read: before any barcode is dropped or any value rounded, and with ambiguous counts where they were put. */
  barcodes: number;
  totals: Record<Role, number>;
  fractional: boolean;
  samples: SampleReading[];
  tables: TableReading[];
  /** Those that could group the cells. */
  columns: string[];
  /** Those that could be held fixed. */
  reductions: string[];
  unusedFiles: string[];
  /** Folders that hold velosplit's own results, which a new run may replace. */
  resultFolders: string[];
  notes: string[];
}
