// What the page does with the options when something that they name changes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "../support/source.js";

const [{ carriedOver }, { withPartRenamed }, { reconciled }, { drawnEntry, drawnGroups }] = await Promise.all(
  ["web/state/carrying", "web/state/editing", "web/state/reconcile", "wasm/model/drawn-groups"].map((path) =>
    importSource(`${path}.ts`),
  ),
);

function contents(checksum, samples, cellNames) {
  const parts = samples.map((name) => ({ kind: "sample", name }));
  return {
    checksum,
    cells: cellNames.length,
    cellNames,
    parts,
    maps: ["umap"],
    usualGroups: "type",
    columns: [{ name: "type", levels: ["1"] }],
  };
}

const alone = contents("aaaaaaaa", ["B"], ["x", "y"]);
const stacked = contents("bbbbbbbb", ["A", "B"], ["A:y", "B:x", "B:y"]);

test("a drawn group and the root cell follow their cell when a sample with its barcode is added or removed", () => {
  const options = {
    drawn: [drawnEntry({ name: "Mine", cells: [1] }, alone)],
    rootCell: "#2",
    drop: ["type=(no group)"],
    at: "Mine",
  };
  const added = carriedOver(options, alone, stacked);
  assert.deepEqual([[...drawnGroups(added.drawn, stacked)[0].cells], added.rootCell], [[2], "#3"]);
  const { drawn, rootCell, drop, at } = carriedOver(added, stacked, alone);
  assert.deepEqual({ drawn, rootCell, drop, at }, options);
});

test("renaming a sample leaves a cluster of its name alone", () => {
  const recipe = { source: { reading: {} }, options: { root: "1", drop: ["type=1", "sample=1"] } };
  const { options } = withPartRenamed(recipe, { kind: "sample", name: "1" }, "WT", { groups: { column: "type" } });
  assert.deepEqual(options, { root: "1", drop: ["type=1", "sample=WT"] });
});

test("ungrouping and excluding clear the roots that they take away", () => {
  const results = { groups: { names: [], codes: [] }, geneNames: ["Top2a", "Ins1"] };
  assert.equal(reconciled({ drawn: ["Mine=x"], root: "Other cells" }, { drawn: [] }, results).root, undefined);
  const roots = ["Top2a", "Ins1"].map(
    (rootGene) => reconciled({ rootGene }, { excludeGenes: ["cell-cycle"] }, results).rootGene,
  );
  assert.deepEqual(roots, [undefined, "Ins1"]);
});
