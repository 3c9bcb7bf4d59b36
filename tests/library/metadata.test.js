import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { analyze, inspect, pack } from "velosplit";
import { denseCounts, refused, small, using } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import {
  barcode,
  fileOf,
  folderOf,
  h5adOf,
  lines,
  loomOf,
  sixLooms,
  starsoloFiles,
  tinyCounts,
} from "../support/formats.js";
import { range } from "../support/numbers.js";

const annotationsOf = (input, options) => using(input, (data) => data.annotations, options);
const valuesOf = ({ columns }, wanted) => {
  const { levels, codes } = columns.find(({ name }) => name === wanted);
  return codes.map((code) => levels[code]);
};

const spellings = {
  "a suffix": (bases, sample) => `${bases}-1_${6 - sample}`,
  "a prefix": (bases, sample) => `S${6 - sample}_${bases}-1`,
  "Cell Ranger's numbers": (bases, sample) => `${bases}-${6 - sample}`,
  "orig.ident alone": (bases) => `${bases}-1`,
};
for (const [spelling, nameOf] of Object.entries(spellings)) {
  test(`six looms with colliding barcodes join one Seurat table by ${spelling}`, async () => {
    const { looms, metadata } = sixLooms(30, undefined, nameOf);
    const found = await annotationsOf(looms, { metadata });
    const expected = (value) => range(6).flatMap((sample) => range(28).map((cell) => value(sample, cell)));
    assert.deepEqual(
      valuesOf(found, "sample"),
      expected((sample) => `run${sample}`),
    );
    assert.deepEqual(
      valuesOf(found, "orig.ident"),
      expected((sample) => `mouse ${sample}`),
    );
    assert.deepEqual(
      valuesOf(found, "cell_type"),
      expected((sample, cell) => `type ${(sample + cell) % 4}`),
    );
    assert.deepEqual(found.embeddings, [
      { name: "X_umap", coordinates: expected((sample, cell) => [sample + 0.5, cell + 0.25]).flat() },
    ]);
    const { spliced } = await denseCounts(looms, { metadata });
    assert.deepEqual(
      [...spliced],
      range(6).flatMap((sample) => tinyCounts(range(30), sample).spliced.slice(6)),
    );
  });
}

test("the user's match overrules the overlap, and one that names nothing is refused", async () => {
  const { looms, metadata } = sixLooms(30);
  const { tables, kept_cells } = await inspect(looms, { metadata, match: ["run0=_5", "run1=mouse 0"] });
  assert.deepEqual(
    tables[0].samples.slice(0, 3).map(({ affixes, rule }) => [...affixes, rule]),
    [
      ["*-1_5", "chosen"],
      ["*-1_6", "chosen"],
      ["*-1_4", "barcode overlap"],
    ],
  );
  assert.equal(kept_cells, 4 * 28 + 2 * 9);
  await refused(looms, /"run0=_9".*names no prefix or suffix/, { metadata, match: ["run0=_9"] });
  await refused(looms, /The samples are "run0"/, { metadata, match: ["other=_1"] });
});

test("a sample's own -1 is not taken for the table's -1", async () => {
  const { samples, metadata } = sixLooms(30, undefined, spellings["Cell Ranger's numbers"]);
  const file = h5adOf(tinyCounts(samples[2].map((bases) => `${bases}-1`)));
  assert.deepEqual([...new Set(valuesOf(await annotationsOf(file, { metadata }), "orig.ident"))], ["mouse 2"]);
});

test("plates that share every barcode are matched by name, or not at all", async () => {
  const wells = range(8).map(barcode);
  const folder = folderOf({
    ...starsoloFiles(tinyCounts(wells), "p1/"),
    ...starsoloFiles(tinyCounts(wells, 1), "p2/"),
  });
  const table = (prefixes) =>
    fileOf(
      "m.csv",
      lines([["", "plate"], ...prefixes.flatMap((prefix) => wells.map((well) => [prefix + well, prefix]))]),
    );
  assert.deepEqual(valuesOf(await annotationsOf(folder, { metadata: table(["P2_", "P1_"]) }), "plate"), [
    ...wells.map(() => "P1_"),
    ...wells.map(() => "P2_"),
  ]);
  await refused(folder, /either way/, { metadata: table(["x_", "y_"]) });
});

test("a table of other cells is refused, with both kinds of name", async () => {
  const file = h5adOf(tinyCounts(range(50).map(barcode)));
  const metadata = fileOf("m.csv", lines([["", "type"], ...range(50).map((at) => [barcode(at + 49), "A"])]));
  await refused(file, /does not match the counts.*names its cells like.*theirs are like/, {
    metadata: fileOf(
      "m.csv",
      lines([
        ["", "type"],
        [barcode(99), "A"],
      ]),
    ),
  });
  await refused(file, /does not match the counts/, { metadata });
});

const cells = range(4).map(barcode);
const rows = [
  ["barcode", "Cell type", "UMAP_1", "UMAP_2"],
  ...cells.map((name, at) => [name, ["β cell", "Épsilon", "NA", "a; b"][at], at + 0.5, -1.125]),
];
const quoted = rows.map((row) => row.map((field) => (typeof field === "string" ? `"${field}"` : field)));
const saved = {
  "as R writes it": lines([quoted[0].slice(1), ...quoted.slice(1)], " "),
  "with semicolons and decimal commas": lines(quoted, ";")
    .replace(/(\d)\.(\d)/g, "$1,$2")
    .replaceAll("\n", "\r\n"),
  "with a mark, a title, and empty rows and columns": `\ufeffsep=,\nCells, second run,,,\n,,,,\n${lines(rows.map((row) => ["", ...row, ""])).replace("\n", "\n\n")},,,,\n`,
  "with row numbers, in lower case, and old Mac line ends": lines(
    rows.map(([name, ...rest], at) => [at || "", name.toLowerCase(), ...rest]),
    "\t",
  ).replaceAll("\n", "\r"),
  "with a row of units, and a first row that is no cell": lines(
    rows.toSpliced(1, 0, ["-", "-", "(a.u.)", "(a.u.)"], ["unknown", "β cell", 9.5, 9.5]),
  ),
  "with its barcodes last": lines(rows.map(([name, ...rest]) => [...rest, name])),
};
for (const [how, text] of Object.entries(saved)) {
  test(`metadata ${how} is read like a clean file`, async () => {
    const found = await annotationsOf({ counts: tinyCounts(cells) }, { metadata: fileOf("m.csv", text) });
    assert.deepEqual(valuesOf(found, "Cell type"), ["β cell", "Épsilon", undefined, "a; b"]);
    assert.deepEqual(found.embeddings, [{ name: "X_umap", coordinates: range(4).flatMap((at) => [at + 0.5, -1.125]) }]);
  });
}

test("names that are no barcodes are joined whole, as R rewrites them", async () => {
  const file = loomOf("plate.loom", tinyCounts(["plate:well-1.bam", "plate:well-2.bam", "plate:well-12.bam"]));
  const found = await annotationsOf(file, { metadata: fileOf("m.csv", "name,type\nwell.7,Z\nwell.12,B\nwell.1,A\n") });
  assert.deepEqual(
    [valuesOf(found, "type"), found.tableNames],
    [
      ["A", "B"],
      ["well.1", "well.12"],
    ],
  );
});

test("an embedding is joined by name, whatever its columns are called, and a bare list keeps its cells", async () => {
  const input = { counts: tinyCounts(cells) };
  for (const header of [
    ["", "0", "1"],
    ["id", "V1", "V2"],
    ["", "left", "up"],
  ]) {
    const embedding = fileOf("tsne.csv", lines([header, [cells[2], 5, 6], [cells[0], 1, 2]]));
    assert.deepEqual((await annotationsOf(input, { embedding })).embeddings, [
      { name: "X_tsne", coordinates: [1, 2, 5, 6] },
    ]);
  }
  assert.deepEqual(
    (await annotationsOf(input, { metadata: fileOf("keep.txt", lines(cells.slice(1))) })).cells,
    cells.slice(1),
  );
});

test("stacked samples keep their shared genes, and neither their own maps nor their cluster numbers are trusted", async () => {
  const { groups, ...whole } = await denseCounts(small);
  const part = (first, genes) => {
    const cut = (values) => range(200).flatMap((cell) => genes.map((gene) => values[(first + cell) * 150 + gene]));
    const counts = {
      cells: whole.cells.slice(0, 200),
      genes: genes.map((gene) => whole.genes[gene]),
      spliced: cut(whole.spliced),
      unspliced: cut(whole.unspliced),
    };
    return loomOf(`part-${first}.loom`, counts, {
      leiden: Int32Array.from(range(200), (cell) => cell % 3),
      _X: new Float32Array(200),
      _Y: new Float32Array(200),
    });
  };
  const looms = [part(0, range(149)), part(200, range(150).toReversed())];
  const stacked = await denseCounts(looms);
  assert.deepEqual(
    stacked.spliced,
    whole.spliced.filter((_, at) => at % 150 < 149),
  );
  const results = await analyze(looms, { only: ["coherence"], seeds: 1, map: "pca" });
  assert.deepEqual([results.groups.column, (await inspect(looms)).embeddings], [undefined, []]);
  await refused([looms[0], h5adOf(tinyCounts(cells))], /share only 0 genes/);
});

test("keeping or dropping groups gives what a file of those cells gives, and never overwrites the metadata", async () => {
  const counts = await denseCounts(small);
  const metadata = fileOf(
    "cells.csv",
    lines([["", "half"], ...counts.cells.map((name, at) => [name.replace("-", "."), at < 300 ? "first" : "second"])]),
  );
  const options = { only: ["coherence"], seeds: 1, map: "pca", metadata };
  const [kept, dropped] = [scratch(), scratch()];
  const { leftOut } = await analyze(
    { counts },
    { ...options, keep: ["half=first"], drop: ["Mature A,mature b"], out: kept, groups: "group" },
  );
  const isKept = (cell) => cell < 300 && !/Mature [AB]/.test(counts.groups[cell]);
  assert.deepEqual(leftOut, { byGroup: range(400).filter((cell) => !isKept(cell)).length, shallow: 0, undrawn: 0 });
  const table = parseCsv(readText(kept, "cells.csv"));
  assert.deepEqual(
    table.map((row) => row.coherence_stochastic !== null),
    range(400).map(isKept),
  );
  assert.deepEqual([table[0].cell, table[0].metadata_cell], ["cell-1", "cell.1"]);
  await analyze(
    { counts },
    { ...options, metadata: fileOf("m.txt", lines(counts.cells.filter((_, cell) => isKept(cell)))), out: dropped },
  );
  assert.deepEqual(
    parseCsv(readText(dropped, "cells.csv")).map((row) => row.local_stochastic),
    table.filter((_, cell) => isKept(cell)).map((row) => row.local_stochastic),
  );
  await assert.rejects(analyze({ counts }, { ...options, out: join(metadata, "..") }), /cells.csv is among the inputs/);
});

test("columns of numbers are kept from every format, stacked, and outlast packing", async () => {
  const [first, second] = [0, 1].map((sample) =>
    tinyCounts(
      range(30).map((cell) => barcode(100 * sample + cell)),
      sample,
    ),
  );
  const scores = range(30).map((cell) => cell / 8);
  const table = lines(
    [
      ["barcode", "score"],
      ...first.cells.map((cell, at) => [cell, at === 3 ? "NA" : String(scores[at]).replace(".", ",")]),
    ].map((row) => [row.join(";")]),
  );
  const numbersIn = async (input, options) => {
    const { measurements, columns } = await annotationsOf(input, options);
    assert.ok(!columns.some(({ name }) => name === "score"));
    const { values } = measurements.find(({ name }) => name === "score");
    return [...new Float32Array(Uint8Array.from(Buffer.from(values, "base64")).buffer)];
  };
  const loom = await loomOf("first.loom", first, { score: scores });
  for (const input of [loom, await h5adOf(first, { score: scores })]) assert.deepEqual(await numbersIn(input), scores);
  assert.deepEqual(
    await numbersIn(await h5adOf(first), { metadata: fileOf("cells.csv", table) }),
    scores.with(3, Number.NaN),
  );
  const packed = scratch("first.velosplit");
  await pack(loom, { out: packed });
  assert.deepEqual(await numbersIn([packed, await h5adOf(second)]), [...scores, ...scores.map(() => Number.NaN)]);
});
