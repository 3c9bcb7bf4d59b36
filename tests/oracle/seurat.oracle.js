import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { analyze } from "velosplit";
import { root } from "../../scripts/shell.js";
import { condaEnvironment } from "../../scripts/toolchain.js";
import { using } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { h5adOf, tinyCounts } from "../support/formats.js";
import { pythonAt } from "../support/peer.js";
import { needsShared, shared } from "../support/shared.js";

const here = (name) => join(root, "tests/oracle", name);
const inR = (...args) =>
  pythonAt(join(condaEnvironment("seurat", here("seurat.yml")), "bin/Rscript"), here("read_object.R"), ...args);
const objectOf = (name) => shared(`data/formats/rds/${name}`);
const quick = { seeds: 1, refits: 2, resamples: 3, map: "pca" };

for (const name of ["seurat4_b_cells.rds", "seurat5_pbmc.rds", "seurat4_pbmc_small.rda"]) {
  test(`${name}: labels, identities, maps and principal components are those that R reads`, needsShared, () => {
    const { cells, ident, columns, reductions } = inR(objectOf(name));
    const compare = async ({ annotations }) => {
      assert.ok(annotations.columns.length > 2 && annotations.embeddings.length > 0);
      for (const { name: column, levels, codes } of annotations.columns) {
        const labels = (column === "ident" ? ident : columns[column]).map((label) =>
          label === null || label === "" ? undefined : String(label).toUpperCase(),
        );
        assert.deepEqual(
          codes.map((code) => levels[code]?.toUpperCase()),
          labels,
          column,
        );
      }
      const rounded = (values) => values.map((value) => Number(Math.fround(value).toPrecision(3)));
      for (const { name: map, coordinates } of annotations.embeddings)
        assert.deepEqual(rounded(coordinates), rounded(reductions[map.slice(2)].flatMap((row) => row.slice(0, 2))));
      assert.deepEqual(rounded(annotations.reduction.rows[5]), rounded(reductions.pca[5]));
    };
    return using([h5adOf(tinyCounts(cells)), objectOf(name)], compare, { reduction: "pca" });
  });
}

for (const name of ["counts_assay3.rds", "counts_assay5.rds", "counts_assay5_split.rds"]) {
  test(`${name}: the counts are those that R reads, and the results go back into it`, needsShared, async () => {
    const out = scratch();
    const { input, findings } = await analyze(objectOf(name), { ...quick, out });
    const found = inR(objectOf(name), join(root, "examples/add_results.R"), out);
    const theirs = await analyze({ counts: { cells: found.cells, genes: found.genes, ...found.counts } }, quick);
    assert.equal(theirs.input.checksum, input.checksum);
    assert.ok(found.kept && findings.cells.index.length > 250);
    for (const [table, columns, name] of [
      ["cells.csv", found.columns, "coherence_stochastic"],
      ["genes.csv", found.gene_columns, "gamma"],
    ]) {
      const rows = parseCsv(readText(out, table));
      assert.deepEqual(
        columns[`velosplit_${name}`],
        rows.map((row) => row[name]),
      );
      assert.deepEqual(
        Object.keys(rows[0])
          .slice(1)
          .filter((own) => !(`velosplit_${own}` in columns)),
        [],
      );
    }
  });
}
