// Opening an input under Node.

import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Dataset, type Opening } from "../../dataset.js";
import { withDefaults } from "../../model/option-table.js";
import { type ReadOptions, readOptionTable } from "../../model/read-options.js";
import { type SimulationOptions, simulationOptions } from "../../model/simulation-options.js";
import { folderOf } from "../../read/entries.js";
import type { DenseCounts } from "../../read/formats/memory.js";
import type { Reading } from "../../read/reading.js";
import { requireWritable, withTemporary } from "./files.js";
import { listInputs } from "./inputs.js";
import type { OutputFolder } from "./output-folder.js";
import { nodePlatform } from "./platform.js";

/** The paths of files or folders, counts in memory, or a simulation. */
export type Counts = string | string[] | { counts: DenseCounts } | { simulation: Partial<SimulationOptions> };

export interface OpenOptions extends Partial<ReadOptions>, Opening {
  /** The paths of tables with one row for each cell. */
  metadata?: string | string[];
  embedding?: string | string[];
  /** The path of the user's own fit of these counts. */
  fit?: string;
  /** Called once the input is read, with what was read and how. */
  onRead?(reading: Reading): void;
}

const openOptionNames = [
  ...Object.keys(readOptionTable),
  "metadata",
  "embedding",
  "fit",
  "workers",
  "memory",
  "signal",
  "onReading",
  "onRead",
];

/** The options for opening, and the rest. */
export function takeOpenOptions<Given extends OpenOptions>(
  given: Given,
): [OpenOptions, Omit<Given, keyof OpenOptions>] {
  const part = (isOpening: boolean) =>
    Object.fromEntries(Object.entries(given).filter(([name]) => openOptionNames.includes(name) === isOpening));
  return [part(true), part(false) as Omit<Given, keyof OpenOptions>];
}

interface Purpose {
  /** Refused before any reading if they cannot be written, and after it if one is among the inputs. */
  outputs?: string[];
  folder?: OutputFolder;
  inspecting?: boolean;
  /** Loads what writing will need, while a worker reads. Writing meets any failure again. */
  preload?(): Promise<unknown>;
}

export async function openFor(
  input: Counts,
  given: OpenOptions,
  { outputs: single = [], folder, inspecting, preload }: Purpose = {},
): Promise<Dataset> {
  const { metadata, embedding, fit, workers, memory, signal, onReading, onRead, ...rest } = given;
  const options = withDefaults(readOptionTable, rest);
  const onProgress: OpenOptions["onReading"] = (progress) => {
    preload?.().catch(() => {});
    onReading?.(progress);
  };
  const [platform, opening] = [await nodePlatform(), { workers, memory, signal, onReading: onProgress }];
  const inMemory = typeof input === "string" || Array.isArray(input) ? undefined : input;
  const outputs = [...single, ...((await folder?.affected()) ?? [])];
  await requireWritable(outputs);
  if (inMemory && "simulation" in inMemory) {
    await folder?.requireOwn();
    return Dataset.open(
      platform,
      { simulation: simulationOptions(inMemory.simulation), files: [], reading: {} },
      opening,
    );
  }

  const files = await listInputs(inMemory ? [] : [input as string | string[]].flat(), { metadata, embedding, fit });
  const scratch = join(tmpdir(), `velosplit-${randomUUID()}`);
  const source = { files, counts: inMemory?.counts, reading: options, inspecting, scratch };
  const data = await withTemporary([scratch], () => Dataset.open(platform, source, opening));
  const { unusedFiles = [], resultFolders = [] } = data.reading ?? {};
  const replaceable = new Set(unusedFiles.filter((path) => resultFolders.includes(folderOf({ path }))));
  try {
    await requireWritable(
      outputs,
      files.filter(({ path }) => !replaceable.has(path)).map(({ stored }) => String(stored)),
    );
    await folder?.requireOwn();
    if (data.reading) onRead?.(data.reading);
    return data;
  } catch (error) {
    data.close();
    throw error;
  }
}

export async function withOpen<Result>(
  opened: Promise<Dataset>,
  use: (data: Dataset) => Promise<Result>,
): Promise<Result> {
  const data = await opened;
  try {
    return await use(data);
  } finally {
    data.close();
  }
}
