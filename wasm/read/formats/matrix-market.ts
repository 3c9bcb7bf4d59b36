// The MatrixMarket files of STARsolo, kb-python and alevin-fry, and plain pairs of them.
import { uniqueNames } from "../../model/annotations.js";
import { range } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import { nowhere, roles } from "../../model/layers.js";
import { leftOutSentence } from "../../model/words.js";
import type { MatrixShape, Placement } from "../../runtime/core.js";
import { unpacked } from "../compression.js";
import { type Access, about, baseName, type Entry, firstBytes } from "../entries.js";
import {
  type ChosenLayers,
  type Context,
  chooseLayers,
  chosenEntries,
  conventionOf,
  type Labels,
  numberedNames,
  requireShape,
  type SampleCounts,
} from "../sample.js";
import { type LabelFiles, readCellLabels, readGeneLabels } from "./label-files.js";
import { unknownOrientation } from "./names.js";

export interface MatrixFile extends LabelFiles {
  matrix: Entry;
}

const headBytes = 2 ** 21;

export function shapeOf(context: Access, matrix: Entry): Promise<MatrixShape> {
  return about(context.core, matrix, async () =>
    context.core.matrixShape(await firstBytes((await unpacked(context, matrix)).pieces(), headBytes)),
  );
}

function stage(context: Context, matrix: Entry, placement: Partial<Placement>): Promise<void> {
  const { core, staging } = context;
  return about(core, matrix, async () => {
    const reader = new core.MatrixMarketReader({
      rowsAreCells: true,
      roles: [],
      cellOf: undefined,
      geneOf: undefined,
      ...placement,
    });
    try {
      for await (const piece of (await unpacked(context, matrix)).pieces()) reader.read(piece, staging);
      reader.finish(staging);
    } finally {
      reader.delete();
    }
  });
}

interface Labelled {
  matrix: Entry;
  rowsAreCells: boolean;
  cells: Labels;
  genes: string[];
  geneIds?: string[];
}

/** The numbers of names tell which way round it is. A square matrix goes by the quantifier's file names. */
async function labelled(context: Context, file: MatrixFile): Promise<Labelled> {
  const { rows, columns } = await shapeOf(context, file.matrix);
  const [cells, genes] = [await readCellLabels(context, file), await readGeneLabels(context, file)];
  const fits = (names: { length: number } | undefined, length: number): boolean => (names?.length ?? length) === length;
  const { orientation } = context.options;
  const ways = [true, false].filter(
    (byCell) =>
      (orientation === "auto" || byCell === (orientation === "cells-by-genes")) &&
      fits(cells, byCell ? rows : columns) &&
      fits(genes?.genes, byCell ? columns : rows),
  );
  return about(context.core, file.matrix, async () => {
    if (ways.length === 0) {
      throw new InputError(
        `It has ${rows} rows and ${columns} columns${orientation === "auto" ? "" : `, taken as ${orientation}`}, but there are names for ` +
          `${cells?.length ?? "no"} cells and ${genes?.genes.length ?? "no"} genes. A file may be truncated, or from another run.`,
        orientation === "auto" ? undefined : { orientation: true },
      );
    }
    const barcodeFile = file.barcodes ? baseName(file.barcodes) : "";
    const byName = /\.barcodes\.txt/.test(barcodeFile) || (/barcodes\.tsv/.test(barcodeFile) ? false : undefined);
    const rowsAreCells = ways.length === 1 ? ways[0] : byName;
    if (rowsAreCells === undefined) throw unknownOrientation();
    const [cellCount, geneCount] = rowsAreCells ? [rows, columns] : [columns, rows];
    requireShape(context, cellCount, geneCount);
    const numbered = { length: cellCount, at: (cell: number) => `cell-${cell + 1}` };
    return {
      matrix: file.matrix,
      rowsAreCells,
      cells: cells ?? numbered,
      ...(genes ?? { genes: numberedNames("gene", geneCount) }),
    };
  });
}

/** The names that all lists have, in the order of the first, and each list's places among them. */
function shared(lists: Labels[]): { kept: number[]; placesOf: (Uint32Array | undefined)[] } {
  const [first, ...others] = lists.map((list) => uniqueNames(range(list.length).map((at) => list.at(at) ?? "")));
  const sets = others.map((names) => new Set(names));
  const kept = [...first.keys()].filter((at) => sets.every((set) => set.has(first[at])));
  const place = new Map(kept.map((at, position) => [first[at], position]));
  return {
    kept,
    placesOf: [first, ...others].map((names) => Uint32Array.from(names, (name) => place.get(name) ?? nowhere)),
  };
}

function formatOf({ matrix, barcodes }: MatrixFile): string {
  if (/\.barcodes\.txt/.test(barcodes?.path ?? ""))
    return /mature/.test(baseName(matrix)) ? "kb-python nac" : "kb-python lamanno";
  return /Velocyto\//.test(matrix.path) ? "STARsolo" : "MatrixMarket";
}

function described({ rowsAreCells, cells, genes, geneIds }: Labelled) {
  return { orientation: rowsAreCells ? "cells-by-genes" : "genes-by-cells", cells, genes, geneIds } as const;
}

/** One file for each layer. Where each has its own names, as in kb-python's lamanno, they are joined by name. */
export async function readMatrices(context: Context, files: Map<string, MatrixFile>): Promise<SampleCounts> {
  const available = [...files.keys()];
  const layers = chooseLayers(available, context.options);
  const chosen = chosenEntries(layers).map(([role, name]) => ({ role, file: files.get(name) as MatrixFile }));
  const [{ file: first }] = chosen;
  const common = { format: formatOf(first), layers, available, convention: conventionOf(layers) };
  const all = [await labelled(context, first)];
  const firstShape = await shapeOf(context, first.matrix);
  for (const { file } of chosen.slice(1)) {
    const { rows, columns } = await shapeOf(context, file.matrix);
    const isAlike =
      file.barcodes === first.barcodes &&
      file.genes === first.genes &&
      rows === firstShape.rows &&
      columns === firstShape.columns;
    all.push(isAlike ? { ...all[0], matrix: file.matrix } : await labelled(context, file));
  }
  if (all.every(({ cells }) => cells === all[0].cells)) {
    for (const [at, { matrix, rowsAreCells }] of all.entries())
      await stage(context, matrix, { rowsAreCells, roles: [chosen[at].role] });
    return { ...common, ...described(all[0]) };
  }
  if (
    all.some(({ cells, genes }) => cells.length !== all[0].cells.length || genes.length !== all[0].genes.length) &&
    chosen.some(({ file }) => !file.barcodes || !file.genes)
  )
    throw new InputError("The layers differ in shape, and have no names to join them by.");
  const [cells, genes] = [
    shared(all.map((layer) => layer.cells)),
    shared(all.map((layer) => layer.geneIds ?? layer.genes)),
  ];
  requireShape(context, cells.kept.length, genes.kept.length);
  for (const [at, { matrix, rowsAreCells }] of all.entries())
    await stage(context, matrix, {
      rowsAreCells,
      roles: [chosen[at].role],
      cellOf: cells.placesOf[at],
      geneOf: genes.placesOf[at],
    });
  const lost = all.reduce((sum, layer) => sum + layer.cells.length - cells.kept.length, 0);
  const { geneIds } = all[0];
  return {
    ...common,
    ...described(all[0]),
    cells: cells.kept.map((cell) => all[0].cells.at(cell) ?? ""),
    genes: genes.kept.map((gene) => all[0].genes[gene]),
    geneIds: geneIds && genes.kept.map((gene) => geneIds[gene]),
    notes: lost > 0 ? [leftOutSentence(lost, "barcode", "in only one layer")] : [],
  };
}

/** For a file that holds spliced, unspliced and ambiguous in that order: the role that each is given. */
function rolesOfParts(layers: ChosenLayers): number[] {
  if (layers.spliced === layers.unspliced)
    throw new InputError("The same layer is chosen as both spliced and unspliced.", { layers: [...roles] });
  return roles.map((part) => chosenEntries(layers).find(([, name]) => name === part)?.[0] ?? roles.length);
}

/** Up to version 2.7.7, STARsolo wrote all three values on each line. */
export async function readThreeValued(context: Context, file: MatrixFile): Promise<SampleCounts> {
  const layers = chooseLayers([...roles], context.options);
  const found = await labelled(context, file);
  await stage(context, file.matrix, { rowsAreCells: found.rowsAreCells, roles: rolesOfParts(layers) });
  return {
    format: "STARsolo, before 2.7.8",
    layers,
    available: [...roles],
    convention: "leave-out",
    ...described(found),
  };
}

/** The columns are three equal blocks, in the order spliced, unspliced, ambiguous, whatever the mode's name says. */
export async function readAlevinFry(context: Context, file: MatrixFile): Promise<SampleCounts> {
  const { rows, columns } = await shapeOf(context, file.matrix);
  const [cells, names] = [await readCellLabels(context, file), (await readGeneLabels(context, file))?.genes];
  if (!cells || !names)
    throw new InputError("alevin-fry's counts need quants_mat_rows.txt and quants_mat_cols.txt beside them.", {
      files: { onlyTables: false },
    });
  const count = columns / 3;
  const genes = names.slice(0, count);
  const hasSuffixes =
    names.length === columns &&
    genes.every((gene, at) => names[count + at] === `${gene}-U` && names[2 * count + at] === `${gene}-A`);
  if ((names.length !== count && names.length !== columns) || cells.length !== rows)
    throw new InputError(
      `It has ${rows} rows and ${columns} columns, but there are ${cells.length} and ${names.length} names. A file may be truncated.`,
    );
  if (names.length === columns && !hasSuffixes)
    throw new InputError(
      "Its columns are not blocks of spliced, unspliced (-U) and ambiguous (-A) counts. Run alevin-fry in USA mode, with a splici index.",
    );
  requireShape(context, rows, count);
  const layers = chooseLayers([...roles], context.options);
  await stage(context, file.matrix, { roles: rolesOfParts(layers) });
  return { format: "alevin-fry USA", layers, available: [...roles], convention: "spliced", cells, genes };
}
