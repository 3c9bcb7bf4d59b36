import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import fc from "fast-check";
import { analyze, open } from "velosplit";
import { attempt, velosplit } from "../support/command.js";
import { denseCounts, small } from "../support/counts.js";
import { readText, reportText, scratch } from "../support/files.js";
import { fileOf, h5adOf } from "../support/formats.js";
import { importSource } from "../support/source.js";

const simulated = await denseCounts(small);
const counts = { ...simulated, cells: simulated.cells.map((cell) => `BARCODE-${cell}`) };
const isTip = (cell) => counts.groups[cell] === "Mature A" || (counts.groups[cell] === "Young A" && cell % 2 === 0);
const tip = counts.cells.filter((_, cell) => isTip(cell));
const drawn = [`Tip=${tip}`];
const quick = { only: ["signal"], map: "pca" };
const data = await open({ counts });
after(() => data.close());
const sizes = ({ groups, findings }) =>
  Object.fromEntries(
    groups.names.flatMap((name, group) =>
      findings.cells.perGroup[group] > 0 ? [[name, findings.cells.perGroup[group]]] : [],
    ),
  );

test("a drawn group gives what a column with that group gives, and is marked", async () => {
  const options = {
    seeds: 1,
    refits: 2,
    resamples: 3,
    map: "pca",
    root: "Tip",
    terminal: ["Mature B,Progenitor"],
    only: ["direction", "pseudotime"],
  };
  const groups = counts.groups.map((group, cell) => (isTip(cell) ? "Tip" : group));
  const [own, ofColumn] = [scratch(), scratch()];
  await analyze({ counts }, { ...options, drawn, out: own });
  await analyze({ counts: { ...counts, groups } }, { ...options, out: ofColumn });
  const [summary, expected] = [own, ofColumn].map((out) => JSON.parse(readText(out, "summary.json")));
  for (const part of ["flows", "fates"]) assert.deepEqual(summary[part], expected[part], part);
  assert.equal(readText(own, "cells.csv"), readText(ofColumn, "cells.csv"));
  assert.deepEqual(summary.drawn_groups, ["Tip"]);
  assert.match(readText(own, "results-paragraph.txt"), /Tip was drawn after seeing the data/);
  assert.equal(readText(own, "drawn-groups.csv"), `cell,drawn_group\n${tip.map((cell) => `${cell},Tip\n`).join("")}`);
  assert.doesNotMatch(reportText(readText(own, "report.html")) + JSON.stringify(summary), /BARCODE/);
});

test("it can be dropped or analysed alone, and outlasts the groups that it came from", async () => {
  const sized = async (options) => sizes(await data.analyze({ ...quick, drawn, ...options }));
  const { Tip, ...others } = await sized({});
  assert.equal(Tip, tip.length);
  assert.deepEqual(await sized({ drop: ["Tip"] }), others);
  const mature = counts.groups.filter((group) => group === "Mature A").length;
  assert.deepEqual(await sized({ keep: ["Tip"] }), { "Mature A": mature, "Young A": Tip - mature });
  assert.equal((await sized({ drop: ["group=Young A"] })).Tip, Tip);
  assert.deepEqual(await sized({ keep: ["Young A"] }), { "Young A": others["Young A"], Tip: Tip - mature });
  const ungrouped = await analyze({ counts: { ...counts, groups: undefined } }, { ...quick, drawn });
  assert.deepEqual(sizes(ungrouped), { "Other cells": counts.cells.length - Tip, Tip });
  const rest = await analyze({ counts: { ...counts, groups: undefined } }, { ...quick, drawn, keep: ["Other cells"] });
  assert.deepEqual(Object.keys(sizes(rest)), ["Other cells"]);
});

test("a group of other counts, of unknown cells or with a taken name is refused", async () => {
  const { options } = await data.analyze({ ...quick, drawn });
  await assert.rejects(
    analyze({ simulation: { ...small.simulation, seed: 1 } }, { drawn: options.drawn }),
    /drawn on other counts/,
  );
  const refusals = [
    [options.drawn[0].slice(0, -2), /cut short/],
    ["Tip=AAAC", /lists "AAAC"/],
    [`young a=${tip}`, /already is a group/],
    ["Tip", /needs a name and some cells/],
  ];
  for (const [entry, message] of refusals) await assert.rejects(data.analyze({ drawn: [entry] }), message);
});

test("the command reads the saved table, also as a spreadsheet saves it again", async () => {
  const input = await h5adOf(counts, { cell_type: counts.groups });
  const rows = tip.map((cell) => `"=a, b";${cell}\r\n`).join("");
  const [first, second] = [scratch(), scratch()];
  const run = (table, out) =>
    velosplit("analyze", input, "--drawn", table, "--only", "signal", "--map", "pca", "--out", out);
  run(fileOf("drawn.csv", `\ufeffMy cells\r\n\r\nGroup;Barcode\r\n${rows};\r\n`), first);
  run(join(first, "drawn-groups.csv"), second);
  assert.equal(JSON.parse(readText(first, "summary.json")).group_cells["=a, b"], tip.length);
  assert.equal(readText(second, "summary.json"), readText(first, "summary.json"));
  assert.match(
    attempt("analyze", input, "--drawn", fileOf("list.txt", tip.join("\n")), "--out", scratch()).stderr,
    /needs the columns cell and drawn_group/,
  );
});

test("any cells under any name come back from their entry", async () => {
  const { drawnEntry, drawnGroups } = await importSource("wasm/model/drawn-groups.ts");
  const names = fc.string({ minLength: 1 }).map((name) => name.trim() || "x");
  const property = fc.property(names, fc.array(fc.boolean(), { maxLength: 99, size: "max" }), (name, flags) => {
    const input = { cells: flags.length + 1, checksum: "0123456789abcdef" };
    const group = { name, cells: Uint32Array.from([...flags, true].flatMap((flag, cell) => (flag ? [cell] : []))) };
    assert.deepEqual(drawnGroups([drawnEntry(group, input)], input), [group]);
  });
  fc.assert(property, { seed: 1 });
});
