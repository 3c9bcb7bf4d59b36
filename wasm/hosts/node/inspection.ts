import type { Dataset } from "../../dataset.js";
import { readingNotes } from "../../read/account.js";
import { snakeKeys } from "../../write/json.js";

export interface Inspection {
  /** As read: before any barcode is dropped or any value rounded. Ambiguous counts are in the layer that they go to. */
  cells: number;
  genes: number;
  spliced_total: number;
  unspliced_total: number;
  ambiguous_total: number;
  /** Whether it has estimated counts, which an analysis must round. */
  fractional: boolean;
  /** The barcodes that count as cells, and the checksum of their counts. */
  kept_cells: number;
  checksum: string;
  simulated: boolean;
  /** The columns that can be groups, with their groups. */
  columns: Record<string, string[]>;
  embeddings: string[];
  /** As in `Dataset.reading`, in snake case. */
  samples: unknown[];
  tables: unknown[];
  notes: string[];
  reductions: string[];
  unused_files: string[];
}

export function inspectionOf({ input, annotations, reading }: Dataset): Inspection {
  const totals = reading?.totals ?? { ...input.totals, ambiguous: 0 };
  return {
    cells: reading?.barcodes ?? input.cells,
    genes: input.genes,
    spliced_total: totals.spliced,
    unspliced_total: totals.unspliced,
    ambiguous_total: totals.ambiguous,
    fractional: reading?.fractional ?? false,
    kept_cells: input.cells,
    checksum: input.checksum,
    simulated: input.simulated,
    columns: Object.fromEntries(annotations.columns.map(({ name, levels }) => [name, levels])),
    embeddings: annotations.embeddings.map(({ name }) => name),
    samples: reading?.samples.map(({ ranks: _, notes: __, ...sample }) => snakeKeys(sample)) ?? [],
    tables: reading?.tables.map(({ samples, ...table }) => ({ ...(snakeKeys(table) as object), samples })) ?? [],
    notes: reading ? readingNotes(reading) : [],
    reductions: reading?.reductions ?? [],
    unused_files: reading?.unusedFiles ?? [],
  };
}
