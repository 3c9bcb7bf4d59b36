// Writes counts as other programs do. Counts are `{ cells, genes, spliced, unspliced }`, with one row for each cell.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import h5wasm from "h5wasm/node";
import { scratch } from "./files.js";
import { range } from "./numbers.js";

await h5wasm.ready;

/** Sixteen bases, different for each number. */
export function barcode(number) {
  const bits = Math.imul(number + 1, 2654435761) >>> 0;
  return range(16)
    .map((at) => "ACGT"[(bits >>> (2 * at)) & 3])
    .join("");
}

export function folderOf(files) {
  const folder = scratch();
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

export function fileOf(name, contents) {
  return join(folderOf({ [name]: contents }), name);
}

export async function zipOf(files, level) {
  const zip = new ZipWriter(new Uint8ArrayWriter(), { level, useWebWorkers: false, lastModDate: new Date(2020, 0) });
  for (const [name, contents] of Object.entries(files))
    await zip.add(name, new Uint8ArrayReader(Uint8Array.from(Buffer.from(contents))));
  return zip.close();
}

/** A valid frame of stored blocks, since Node 20 has no zstd. */
export function zstdFrame(contents) {
  const bytes = Buffer.from(contents);
  const blocks = range(Math.ceil(bytes.length / 2 ** 16)).flatMap((at, _, all) => {
    const block = bytes.subarray(at * 2 ** 16, (at + 1) * 2 ** 16);
    const header = Buffer.alloc(3);
    header.writeUIntLE(8 * block.length + Number(at === all.length - 1), 0, 3);
    return [header, block];
  });
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), ...blocks]);
}

const rowsOf = ({ cells, genes }, values) =>
  cells.map((_, cell) => [...values.slice(cell * genes.length, (cell + 1) * genes.length)]);
const turned = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
export const lines = (rows, separator = ",") => `${rows.map((row) => [row].flat().join(separator)).join("\n")}\n`;

export function tableRows(counts, layer, byGene = false) {
  const rows = [
    ["", ...counts.genes],
    ...rowsOf(counts, counts[layer]).map((row, cell) => [counts.cells[cell], ...row]),
  ];
  return byGene ? turned(rows) : rows;
}

/** With several layers, each entry has a value for each. */
export function matrixText(counts, layers, byGene = false) {
  const matrices = [layers].flat().map((layer) => (byGene ? turned : (rows) => rows)(rowsOf(counts, counts[layer])));
  const entries = matrices[0]
    .flatMap((row, i) => row.map((_, j) => [i + 1, j + 1, ...matrices.map((matrix) => matrix[i][j])]))
    .filter((entry) => entry.slice(2).some(Boolean));
  const size = [matrices[0].length, matrices[0][0].length, entries.length];
  return `%%MatrixMarket matrix coordinate real general\n%\n${lines([size, ...entries], " ")}`;
}

export function starsoloFiles(counts, folder = "") {
  const layers = ["spliced", "unspliced", "ambiguous"].filter((layer) => counts[layer]);
  return {
    ...Object.fromEntries(layers.map((layer) => [`${folder}${layer}.mtx`, matrixText(counts, layer, true)])),
    [`${folder}barcodes.tsv`]: lines(counts.cells),
    [`${folder}features.tsv`]: lines(
      counts.genes.map((gene) => [`ID-${gene}`, gene, "Gene Expression"]),
      "\t",
    ),
  };
}

export function alevinFiles({ cells, genes, spliced, unspliced, ambiguous = spliced.map(() => 0) }) {
  const blocks = [spliced, unspliced, ambiguous].map((values) => rowsOf({ cells, genes }, values));
  const wide = {
    cells,
    genes: ["", "-U", "-A"].flatMap((end) => genes.map((gene) => gene + end)),
    all: cells.flatMap((_, cell) => blocks.flatMap((rows) => rows[cell])),
  };
  return {
    "alevin/quants_mat.mtx": matrixText(wide, "all"),
    "alevin/quants_mat_rows.txt": lines(cells),
    "alevin/quants_mat_cols.txt": lines(wide.genes),
  };
}

function hdf5(name, fill) {
  const path = scratch(name);
  const file = new h5wasm.File(path, "w");
  fill(file);
  file.close();
  return path;
}

const matrix = (name, rows) => ({
  name,
  data: Float32Array.from(rows.flat()),
  shape: [rows.length, rows[0].length],
  chunks: [Math.min(64, rows.length), rows[0].length],
  compression: "gzip",
});
const layerNames = (counts) => Object.keys(counts).filter((key) => !["cells", "genes", "groups"].includes(key));

/** Every other key of `counts` is a layer, except X. */
export function h5adOf(counts, obs = {}, more = () => {}) {
  return hdf5("counts.h5ad", (file) => {
    const layers = file.create_group("layers");
    for (const name of layerNames(counts))
      (name === "X" ? file : layers).create_dataset(matrix(name, rowsOf(counts, counts[name])));
    const table = file.create_group("obs");
    for (const [name, data] of Object.entries({ _index: counts.cells, ...obs })) table.create_dataset({ name, data });
    if (Object.keys(obs).length > 0) table.create_attribute("column-order", Object.keys(obs));
    file.create_group("var").create_dataset({ name: "_index", data: counts.genes });
    more(file);
  });
}

/** Declares version 2.0.1, but has the variable-length strings of version 3, and no /attrs. */
export function loomOf(name, counts, columns = {}, attributes = {}) {
  return hdf5(name, (file) => {
    for (const [key, value] of Object.entries({ LOOM_SPEC_VERSION: "2.0.1", ...attributes }))
      file.create_attribute(key, value);
    file.create_dataset(
      matrix(
        "matrix",
        turned(
          rowsOf(
            counts,
            counts.spliced.map((value, at) => value + counts.unspliced[at]),
          ),
        ),
      ),
    );
    const layers = file.create_group("layers");
    for (const layer of layerNames(counts)) layers.create_dataset(matrix(layer, turned(rowsOf(counts, counts[layer]))));
    const ofCells = file.create_group("col_attrs");
    for (const [key, data] of Object.entries({ CellID: counts.cells, ...columns }))
      ofCells.create_dataset({ name: key, data });
    file.create_group("row_attrs").create_dataset({ name: "Gene", data: counts.genes });
  });
}

/** Small counts in which no two cells, and no two samples, are alike. */
export function tinyCounts(cells, sample = 0, genes = ["Actb", "Sox9", "Ins1"]) {
  const values = (step) =>
    range(cells.length * genes.length).map((at) => ((at * step + sample) % 11) + (at === 0 ? 20 * sample : 0));
  return { cells, genes, spliced: values(3), unspliced: values(7) };
}

/** Six velocyto looms of `size` cells that share a third of their barcodes, and the Seurat table of most of them. */
export function sixLooms(
  size,
  countsOf = (cells, sample) => tinyCounts(cells, sample),
  nameOf = (bases, sample) => `${bases}-1_${6 - sample}`,
) {
  const samples = range(6).map((sample) =>
    range(size).map((cell) => barcode(cell % 3 === 0 ? cell : 10_000 * (sample + 1) + cell)),
  );
  const looms = samples.map((barcodes, sample) =>
    loomOf(
      `run${sample}.loom`,
      countsOf(
        barcodes.map((bases) => `possorted_${sample}:${bases}x`),
        sample,
      ),
    ),
  );
  const rows = samples.flatMap((barcodes, sample) =>
    barcodes
      .slice(2)
      .map((bases, cell) => [
        `"${nameOf(bases, sample)}"`,
        `"mouse ${sample}"`,
        `"type ${(sample + cell) % 4}"`,
        sample + 0.5,
        cell + 0.25,
      ]),
  );
  return {
    looms,
    samples,
    metadata: fileOf(
      "metadata.csv",
      lines([['""', '"orig.ident"', '"cell_type"', '"umap_1"', '"umap_2"'], ...rows.toReversed()]),
    ),
  };
}

/** A GMT file of two sets, with `size` simulated genes each. */
export function gmtOf(size, name = "sets.gmt") {
  const sets = range(2).map((set) => [
    `set ${set}`,
    "na",
    ...range(size).map((gene) => `gene-${size * set + gene + 1}`),
  ]);
  return fileOf(name, lines(sets, "\t"));
}

/** The counts of the cells at these positions. */
export function someCells(counts, positions) {
  const layers = layerNames(counts).map((name) => {
    const rows = rowsOf(counts, counts[name]);
    return [name, positions.flatMap((cell) => rows[cell])];
  });
  return { genes: counts.genes, cells: positions.map((cell) => counts.cells[cell]), ...Object.fromEntries(layers) };
}
