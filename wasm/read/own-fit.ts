// The user's own fit, given beside the raw counts. It is joined like a table of cells, and supplies its settings.

import { type Annotations, uniqueNames } from "../model/annotations.js";
import { positionsWhere, rowsOf } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { geneFinder } from "../model/gene-list.js";
import { type Options, optionTable } from "../model/options.js";
import { unpacked } from "./compression.js";
import { type Access, about, type Entry } from "./entries.js";
import { readHdf5 } from "./formats/hdf5.js";
import { child, isArray, type StoredGroup } from "./formats/store.js";
import type { CellTable } from "./metadata/table.js";
import { fitIn, type OutsideFit, textAt } from "./outside-fit.js";
import { reductionsIn } from "./reduction.js";

export interface OwnFit {
  fit: OutsideFit;
  /** They take the place of the defaults. */
  settings: Partial<Options>;
  notes: string[];
}

const methodOfMode = new Map<string | undefined, Options["methods"]>([
  ["deterministic", ["steady-state"]],
  ["steady_state", ["steady-state"]],
  ["stochastic", ["stochastic"]],
  ["dynamical", ["dynamical"]],
]);

async function numbersAt(file: StoredGroup, path: string): Promise<number[] | undefined> {
  const node = await child(file, path);
  return isArray(node) && (node.kind === "float" || node.kind === "integer")
    ? node.shape.length > 0
      ? Array.from(await node.numbers())
      : (await node.labels()).map((text) => Number(text === "true" || Number(text)))
    : undefined;
}

/** scVelo does not store its cut, but it lies just below the velocity genes' lowest R². */
function cutBetween(r2: number[], flags: ArrayLike<number>): number {
  const lowest = r2.reduce((least, value, gene) => (flags[gene] ? Math.min(least, value) : least), 1);
  const below = r2.reduce((most, value) => (value < lowest ? Math.max(most, value) : most), lowest - 0.01);
  const usual = optionTable.minR2.default as number;
  const between = r2.filter((value) => value > usual && value < lowest).length;
  return lowest > usual && between === 0 ? usual : Math.max(-100, Number(((below + lowest) / 2).toPrecision(6)));
}

async function settingsIn(file: StoredGroup, fit: OutsideFit, axes?: number): Promise<Omit<OwnFit, "fit">> {
  const stored = async (name: string): Promise<number | undefined> => (await numbersAt(file, `uns/${name}`))?.[0];
  const [variable, r2] = [await numbersAt(file, "var/highly_variable"), await numbersAt(file, "var/velocity_r2")];
  // veloVI runs the steady-state model only to choose its genes, which leaves that model's name in the file.
  const isVelovi = (await child(file, "layers/latent_time_velovi")) !== undefined;
  const methods: Options["methods"] | undefined = isVelovi ? ["velovi"] : methodOfMode.get(fit.mode);
  const percentiles = String((await numbersAt(file, "uns/velocity_params/perc")) ?? "5,95");
  const settings = {
    methods,
    genes: fit.genes.filter((_, gene) => variable?.[gene] !== 0),
    minDepth: 0,
    minSharedCounts: 0,
    neighbours: await stored("neighbors/params/n_neighbors"),
    components: (await stored("neighbors/params/n_pcs")) || axes,
    minR2: r2 && fit.flags && fit.mode !== "dynamical" && !isVelovi ? cutBetween(r2, fit.flags) : undefined,
  };
  const metric = await textAt(file, "uns/neighbors/params/metric");
  const unfollowed = {
    "It names no model that velosplit has.": !methods,
    "It does not store its number of neighbours.": settings.neighbours === undefined,
    [`Its slopes were fitted on other extreme cells than velosplit's (perc ${percentiles}, not 5,95).`]:
      percentiles !== "5,95",
    'Its neighbours were found in X itself (use_rep="X"), and velosplit\'s in principal components.':
      (await textAt(file, "uns/neighbors/params/use_rep")) === "X",
    "Its lines were fitted with an offset.": await stored("velocity_params/fit_offset"),
    "Its neighbours are not by Euclidean distance.": metric !== undefined && metric !== "euclidean",
    "Its neighbours were balanced over batches; choose their column (--batch).": await child(
      file,
      "uns/neighbors/params/bbknn",
    ),
  };
  return {
    settings: Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)),
    notes: Object.entries(unfollowed).flatMap(([note, applies]) => (applies ? [note] : [])),
  };
}

export function readOwnFit(access: Access, entry: Entry, reduction?: string): Promise<OwnFit & { table: CellTable }> {
  return about(access.core, entry, async () =>
    readHdf5(access, await unpacked(access, entry), async (file) => {
      const fit = await fitIn(file, "auto", { ms: true, context: true });
      const space = (await textAt(file, "uns/neighbors/params/use_rep")) ?? "X_pca";
      const scores = await child(file, `obsm/${space}`);
      const table = {
        entry: { ...entry, use: "fit" as const },
        names: fit.cells,
        columns: fit.columns
          .filter(({ tooMany }) => !tooMany)
          .map(({ name, levels, codes, numbers }) => ({
            name,
            values: numbers
              ? Array.from(numbers, (number) => (Number.isFinite(number) ? String(number) : undefined))
              : codes.map((code) => levels[code]),
          })),
        embeddings: fit.embeddings.map(({ name, coordinates }) => ({
          name,
          axes: [0, 1].map((axis) => coordinates.filter((_, at) => at % 2 === axis)),
        })),
        ...(await reductionsIn(
          await child(file, "obsm"),
          fit.cells.length,
          reduction ?? (space === "X_pca" ? undefined : space),
        )),
      };
      return {
        table,
        fit: { ...fit, columns: [], embeddings: [], neighbours: undefined },
        ...(await settingsIn(file, fit, isArray(scores) ? Math.min(200, scores.shape[1]) : undefined)),
      };
    }),
  );
}

/** Gives its cells the counts' names, and leaves out the genes that the counts lack. `rows` has each kept cell's row in it. */
export function matchedFit(
  { fit, settings, notes }: OwnFit,
  annotations: Annotations,
  rows: (number | undefined)[],
): OwnFit {
  const cells = fit.cells.map((_, row) => `\0${row}`);
  for (const [cell, name] of uniqueNames(annotations.cells).entries())
    if (rows[cell] !== undefined) cells[rows[cell]] = name;
  const find = geneFinder(annotations);
  const known = positionsWhere(
    fit.genes.map((name) => find(name).length),
    (count) => count === 1,
  );
  if (2 * known.length < fit.genes.length)
    throw new InputError(
      `The counts have only ${known.length} of the fit's ${fit.genes.length} genes. ` +
        `Its genes are named like ${listed(fit.genes.slice(0, 2))}, and theirs like ${listed(annotations.genes.slice(0, 2))}.`,
    );
  const place = new Map(Array.from(known, (gene, at) => [gene, at]));
  const used = positionsWhere(fit.used, (gene) => place.has(gene));
  const [lostCells, lostGenes] = [
    fit.cells.length - rows.filter((row) => row !== undefined).length,
    fit.genes.length - known.length,
  ];
  return {
    fit: {
      ...fit,
      cells,
      genes: Array.from(known, (gene) => fit.genes[gene]),
      flags: fit.flags && Array.from(known, (gene) => fit.flags?.[gene] ?? 0),
      used: used.map((at) => place.get(fit.used[at]) ?? 0),
      values: rowsOf(fit.values, cells.length, used),
      ms: fit.ms && rowsOf(fit.ms, cells.length, used),
    },
    settings: { ...settings, genes: settings.genes?.filter((name) => find(name).length === 1) },
    notes:
      lostCells + lostGenes > 0
        ? [...notes, `The counts lack ${lostCells} of its cells and ${lostGenes} of its genes.`]
        : notes,
  };
}
