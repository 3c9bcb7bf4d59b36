import { type Annotations, parseAnnotations } from "../model/annotations.js";
import { InputError, listed, OutOfMemory } from "../model/errors.js";
import { layers, type PerLayer } from "../model/layers.js";
import { withDefaults } from "../model/option-table.js";
import { type ReadOptions, readOptionTable } from "../model/read-options.js";
import type { Edits, Source, SourcePart } from "../model/recipe.js";
import { simulationOptions } from "../model/simulation-options.js";
import { type Core, type Description, using } from "../runtime/core.js";
import { assemble } from "./assemble.js";
import { isRepeat } from "./copies.js";
import { discover, type Found, packedBytes } from "./discover.js";
import { type Edited, editedName, partOfTable, partsOfSample, withEdits } from "./edits.js";
import { type Access, about, type Entry, type Files, folderOf, stemOf } from "./entries.js";
import { type DenseCounts, readDense } from "./formats/memory.js";
import { withoutLayers } from "./formats/r-counts.js";
import { withGeneSymbols } from "./gene-symbols.js";
import { joinTables } from "./metadata/tables.js";
import { type OwnFit, readOwnFit } from "./own-fit.js";
import type { Reading } from "./reading.js";
import { packSimulation } from "./simulated.js";
import { namesFromPaths, type Staged, stage } from "./staged.js";

export interface SourceToOpen extends Source {
  /** Counts that a program already holds. */
  counts?: DenseCounts;
  /** Reads what could not be analysed too, so that it can be described. */
  inspecting?: boolean;
  scratch?: string;
}

export interface ReadProgress {
  stage: string;
  /** Of that stage. */
  fraction: number;
}

export interface Opened {
  bytes: Uint8Array;
  description: Description;
  depth: PerLayer<Float32Array>;
  annotations: Annotations;
  /** Absent for counts that came packed or simulated. */
  reading?: Reading;
  ownFit?: OwnFit;
  parts: SourcePart[];
}

type Packed = Pick<Opened, "bytes" | "reading" | "ownFit" | "parts">;

function noCounts({ tables, unused }: Found, layerNames?: string[]): InputError {
  const names = [...tables, ...unused].map(({ path }) => path);
  const choice = layerNames
    ? " If they are the two tables of counts, say which is which (--spliced, --unspliced)."
    : "";
  return new InputError(
    `No spliced and unspliced counts were found in ${names.length > 0 ? listed(names, 6) : "the folder"}. They can be an .h5ad, Zarr, .loom or .rds file, ` +
      `a quantifier's folder, or two MatrixMarket, CSV or TSV files with "spliced" and "unspliced" in their names.${choice}`,
    { files: { onlyTables: tables.length > 0 && unused.length === 0 }, layers: layerNames },
  );
}

function requireConsent(samples: Staged[]): void {
  const estimated = samples.filter(({ fractional }) => fractional > 0);
  if (estimated.length === 0) return;
  const values = estimated.reduce((sum, { fractional }) => sum + fractional, 0);
  throw new InputError(
    `${values === 1 ? "1 value is a fraction" : `${values} values are fractions`}, as when a quantifier shares a molecule between genes. Splitting needs whole counts. ` +
      "velosplit can round each up or down at random, which keeps its expected value and is the same every time (--round).",
    { round: true },
  );
}

function requireCounts(samples: Staged[]): void {
  for (const { name, candidate, sample, totals } of samples) {
    const empty = layers.find((layer) => totals[layer] === 0);
    if (!empty) continue;
    const advice = /filtered\/[^/]*$/.test(candidate.entries[0]?.path ?? "")
      ? "If the quantifier's unfiltered folder has counts, give that."
      : "Count both spliced and unspliced molecules.";
    throw new InputError(
      `The ${empty} layer${samples.length > 1 ? ` of ${listed([name])}` : ""} holds only zeros. ${advice}`,
      sample.available.length > 2 ? { layers: sample.available } : undefined,
    );
  }
}

/** A file that cannot be counts, and has velocities, is the user's own fit. */
async function stageAll(
  access: Access,
  step: (stage: string) => void,
  found: Found,
  options: ReadOptions,
  edits: Edits,
): Promise<Edited[]> {
  const { candidates, fits } = found;
  const samples: Edited[] = [];
  let refusal: InputError | undefined;
  for (const [at, fileName] of namesFromPaths(candidates).entries()) {
    const candidate = candidates[at];
    const name = editedName(edits, candidate.path, fileName);
    if (name === null) continue;
    step(candidates.length > 1 ? `Reading ${name} (${at + 1} of ${candidates.length})` : "Reading the counts");
    const mayBeTable = candidate.isFromR && samples.some((other) => !other.candidate.isFromR);
    const staged = await stage(access, candidate, name, options).catch((error) => {
      if (mayBeTable && error instanceof InputError && !(error instanceof OutOfMemory)) return undefined;
      if (candidate.isStore || !error.remedy?.layers?.includes("velocity")) throw error;
      refusal ??= error;
    });
    if (staged && !isRepeat(access, staged, samples, options))
      samples.push(withEdits(await withGeneSymbols(access, staged, found.entries), edits));
    else if (mayBeTable) found.tables.push(...candidate.entries);
    else if (staged) found.unused.unshift(...candidate.entries);
    else fits.push(...candidate.entries);
  }
  if (refusal && samples.length === 0) {
    if (candidates.length > 1) throw refusal;
    throw new InputError(
      `${refusal.message} It holds a fit: give it together with its raw counts, and that fit is the one tested.`,
      { ...refusal.remedy, files: { onlyTables: true } },
    );
  }
  if (fits.length > 1)
    throw new InputError(
      `${listed(fits.map(({ path }) => path))} are fits, not raw counts. Give one fit, beside the raw counts.`,
      { table: fits[0].path },
    );
  return samples;
}

function passedOverNotes(unused: Entry[], { countLike, resultFolders }: Found): string[] {
  const paths = unused
    .filter((entry) => countLike.has(entry) && !resultFolders.includes(folderOf(entry)))
    .map(({ path }) => path);
  const reason = "they hold the same cells as what was read, have no unspliced counts, or do not fit the cells";
  return paths.length > 0 ? [`These files are passed over, since ${reason}: ${listed(paths, 6)}.`] : [];
}

async function packFiles(access: Access, step: (stage: string) => void, source: SourceToOpen): Promise<Packed> {
  const { counts, edits = {} } = source;
  const options = withDefaults(readOptionTable, source.reading);
  const found = await discover(access, source.files, options);
  const { candidates } = found;
  const keptTables = (): Entry[] => found.tables.filter(({ path }) => edits[path] !== null);
  if (counts) candidates.unshift({ path: "counts", entries: [], read: async (context) => readDense(context, counts) });
  const [first] = candidates;
  if (!first) throw (await withoutLayers(access, found.tables)) ?? noCounts(found);
  if (first.mayBeMetadata && (options.spliced === undefined || options.unspliced === undefined))
    throw noCounts({ ...found, tables: first.entries }, first.entries.map(stemOf));
  const isUntouched =
    keptTables().length + found.fits.length + Object.keys(edits).length === 0 &&
    [options.spliced, options.unspliced, options.minCounts, options.match, options.reduction].every(
      (value) => value === undefined,
    );
  if (candidates.length === 1 && first.isPacked && isUntouched) {
    return about(access.core, first, async () => {
      const bytes = await packedBytes(access, first.entries[0]);
      const annotations = using(new access.core.PackedCounts(bytes), (packed) =>
        parseAnnotations(packed.annotations()),
      );
      return { bytes, parts: partsOfSample(first, namesFromPaths(candidates)[0], annotations, edits) };
    });
  }

  const samples = await stageAll(access, step, found, options, edits);
  if (!source.inspecting) requireCounts(samples);
  if (!options.round && !source.inspecting) requireConsent(samples);
  step("Joining the tables");
  const tables = keptTables();
  const own = found.fits.length > 0 ? await readOwnFit(access, found.fits[0], options.reduction) : undefined;
  const joined = await joinTables(access, tables, own ? [own.table] : [], samples, options);
  step("Packing the counts");
  const { reading, ...packed } = assemble(access, samples, joined, options, own);
  const unused = [...tables.filter((entry) => !joined.some((table) => table.entry === entry)), ...found.unused];
  return {
    ...packed,
    parts: [...samples.flatMap(({ parts }) => parts), ...joined.map(({ entry }) => partOfTable(entry, edits))],
    reading: {
      ...reading,
      notes: [...reading.notes, ...passedOverNotes(unused, found)],
      unusedFiles: unused.map(({ path }) => path),
      resultFolders: found.resultFolders,
    },
  };
}

function requireUsable({ totals }: Description, reading?: Reading): void {
  const available = reading?.samples[0].available;
  const remedy = available && available.length > 2 ? { layers: available } : undefined;
  const empty = layers.find((layer) => totals[layer] === 0);
  if (empty)
    throw new InputError(`The ${empty} layer holds only zeros. Count both spliced and unspliced molecules.`, remedy);
  const identical = reading?.samples.filter((sample) => sample.identicalLayers).map(({ name }) => name) ?? [];
  if (identical.length > 0) {
    const where = reading?.samples.length === 1 ? "" : ` in ${listed(identical)}`;
    throw new InputError(
      `The spliced and unspliced layers are identical${where}, so one was probably saved in place of the other.`,
      remedy,
    );
  }
}

export async function openSource(
  core: Core,
  files: Files,
  source: SourceToOpen,
  report: (progress: ReadProgress) => void,
): Promise<Opened> {
  let progress = { stage: "Reading the counts", fraction: 0 };
  const advance = (fraction = progress.fraction): void => {
    progress = { ...progress, fraction };
    report(progress);
  };
  const step = (stage: string): void => {
    progress = { stage, fraction: 0 };
    advance();
  };
  const pack = async (): Promise<Packed> => {
    if (source.simulation)
      return { bytes: packSimulation(core, simulationOptions(source.simulation), advance), parts: [] };
    return packFiles({ core, files, scratch: source.scratch, advance }, step, source);
  };
  const { bytes, reading, ownFit, parts } = await pack();
  return using(new core.PackedCounts(bytes), (counts) => {
    const description = counts.describe();
    if (!source.inspecting) requireUsable(description, reading);
    return {
      bytes,
      description,
      reading,
      ownFit,
      parts,
      depth: counts.cellDepths(),
      annotations: parseAnnotations(counts.annotations()),
    };
  });
}
