// The page as a newcomer first sees it, with nothing unfolded.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { crc32 } from "node:zlib";
import { launchBrowser, staticHost } from "../support/browser.js";
import { denseCounts } from "../support/counts.js";
import { parseCsv } from "../support/files.js";
import { barcode, h5adOf } from "../support/formats.js";
import { assertAbove, range } from "../support/numbers.js";
import { Tab } from "../support/page.js";

const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
const counts = {
  ...(await denseCounts({ simulation: { cells: 500, genes: 150, depth: 6 } })),
  cells: range(500).map(barcode),
};
const tab = await Tab.open(browser, `${host.url}#lessons`, { width: 1366, height: 768 }, true);
after(async () => {
  await browser.close();
  host.close();
  assert.deepEqual(tab.errors, []);
});
await tab.page.evaluate(() => {
  const post = Worker.prototype.postMessage;
  window.calls = [];
  Worker.prototype.postMessage = function (message, ...rest) {
    window.calls.push(message.method);
    post.call(this, message, ...rest);
  };
});
await tab.drop(h5adOf(counts, { cell_type: counts.groups }));
await tab.waitFor(".verdicts");
await tab.settled();

const plotted = async (figure) => parseCsv(await tab.saved("CSV", `[data-figure="${figure}"]`));
const savedName = () => tab.page.evaluate(() => window.savedName);

test("a file dropped on the lessons opens on the Summary, which fits a laptop's screen", async () => {
  assert.match(await tab.text(".lead"), /^There is velocity in this data/);
  assert.match(await tab.text('[data-figure="transitions"] .plot svg'), /Progenitor.*Mature C/s);
  assertAbove(768, await tab.page.$eval(".summary", (part) => part.getBoundingClientRect().bottom + scrollY));
});

test("no view has over 350 words or four figures, and diagnostics wait until they are unfolded", async () => {
  for (const view of ["Summary", "Direction", "Genes", "Pseudotime", "Methods", "Data", "Paper", "Coherence"]) {
    await tab.view(view);
    await tab.waitFor({ Genes: '[data-figure="gene-map"] svg', Paper: ".sheet" }[view] ?? "figure svg");
    const prose = await tab.page.$$eval("main :is(p, figcaption, blockquote, li)", (all) =>
      all.map(({ textContent }) => textContent).join(" "),
    );
    assertAbove(350, prose.split(/\s+/).length, view);
    assertAbove(4, (await tab.page.$$("figure")).length, view);
    assert.doesNotMatch(prose, /--[a-z]/);
    if (view === "Genes")
      assert.ok(await tab.page.$eval(".gene-table .table", (table) => table.scrollWidth <= table.clientWidth));
  }
  assert.ok(!(await tab.page.evaluate(() => window.calls)).includes("diagnose"));
  await tab.press("The two halves");
  await tab.waitFor('[data-figure="half-1"] svg');
});

test("a figure's files say what it shows, and a headline is in its CSV", async () => {
  await tab.view("Coherence");
  const overall = (await plotted("coherence-by-group")).find(({ group }) => group === "All cells");
  assert.ok((await tab.text(".lead")).includes(overall.median.toFixed(2)));
  const rows = await plotted("map");
  assert.deepEqual([rows[0].cell, await savedName()], [counts.cells[0], "cells-by-coherence-stochastic-model.csv"]);
  assert.ok(rows[0].replicate_coherence !== null && rows.at(-1).velocity_x !== null);

  await tab.view("Genes");
  await tab.waitFor('[data-figure="gene-map"] svg');
  const gene = await tab.text('tr[aria-current="true"] th');
  const [cell] = await plotted("portrait");
  assert.ok(cell.group === counts.groups[0] && cell.slope_low < cell.slope_high);
  const svg = String(await tab.saved("SVG", '[data-figure="portrait"]'));
  assert.ok(
    [`${gene} (stochastic model)`, "star marks", "Steady state"].every((text) => svg.includes(text)) &&
      !svg.includes("Click"),
  );
  await tab.page.type('[aria-label="Search genes"]', "gene-111 gene-112");
  await tab.frames();
  assert.equal((await tab.page.$$('[aria-label="Genes"] tbody tr')).length, 2);
});

test("the paper's figure has a journal's width, letters, one type size and one key for the groups", async () => {
  await tab.view("Paper");
  await tab.page.$eval('[name="panels"][value="arrows"]', (box) => box.click());
  await tab.page.waitForFunction(() => document.querySelector("blockquote").textContent.includes("(e) Cells by group"));
  const svg = String(await tab.saved("Save as SVG"));
  assert.match(svg, /^<svg[^>]* width="183mm"/);
  assert.deepEqual([...svg.matchAll(/>([a-z])\u2002/g)].map(([, letter]) => letter).join(""), "abcde");
  assert.deepEqual([...new Set(Array.from(svg.matchAll(/font-size(?:="|: ?)(\d+)/g), ([, size]) => size))], ["12"]);
  assert.equal(svg.match(/<text x="20" y="10">Progenitor</g).length, 1);
  const png = await tab.saved("Save as PNG");
  const at = png.indexOf("pHYs");
  assert.deepEqual([png.readUInt32BE(16), Math.round(png.readUInt32BE(at + 4) * 0.0254)], [2161, 300]);
  assert.equal(png.readUInt32BE(at + 13), crc32(png.subarray(at, at + 13)));
});

test("the report dialog keeps its words, an error cites no flag, and a group keeps its colour", async () => {
  const openDialog = () => tab.press("Save", ".masthead").then(() => tab.press("Report", ".menu"));
  await openDialog();
  await tab.page.type('dialog [name="title"]', "Figure S2");
  await tab.press("Cancel", "dialog");
  await openDialog();
  assert.equal(await tab.page.$eval('dialog [name="title"]', ({ value }) => value), "Figure S2");
  await tab.press("Cancel", "dialog");

  await tab.view("Data");
  await tab.enter("maxCells", 1);
  assert.match(await tab.text(".failure"), /^Most cells must/);
  await tab.press("Dismiss");
  const colours = () =>
    tab.page.$$eval('[data-figure="map"] .legend button', (keys) =>
      keys.map((key) => key.textContent + key.querySelector("circle").getAttribute("fill")),
    );
  const before = await colours();
  await tab.page.$eval('[name="keep"][value="Progenitor"]', (box) => box.click());
  await tab.settled();
  assert.deepEqual(
    await colours(),
    before.filter((key) => !key.startsWith("Progenitor")),
  );
});

test("the buttons forecast, and end in a recommendation", async () => {
  await tab.page.evaluate(() => location.assign("#summary?only=direction&seeds=2&topGenes=60&map=pca"));
  await tab.settled();
  await tab.press("Would more sequencing");
  await tab.settled();
  assert.deepEqual([...new Set((await plotted("forecast-signal")).map(({ share }) => share))], [0.25, 0.5, 1, 2]);
  await tab.press("Undo");
  await tab.press("Compare methods");
  await tab.settled();
  assert.match(await tab.text(".advice"), /^Use the \S+ method/);
});
