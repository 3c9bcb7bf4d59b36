import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { analyze, pack } from "velosplit";
import { launchBrowser } from "../support/browser.js";
import { denseCounts, quick, small } from "../support/counts.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { sum } from "../support/numbers.js";
import { Tab } from "../support/page.js";

const browser = await launchBrowser();
after(() => browser.close());

const markup = '</script><img src="x" onerror="document.title=1"><!--';
const counts = await denseCounts(small);
counts.cells = counts.cells.map((name) => `BARCODE-${name}`);
counts.groups = counts.groups.map((name) => (name === "Transition" ? markup : name));
counts.genes = counts.genes.map((name) => `${name}<b>$&`);
const input = scratch("patient-17.velosplit");
await pack({ counts }, { out: input });

/** Moves the report away from its folder, to show that it needs nothing else. */
async function report(context, options) {
  const [out, path] = [scratch(), scratch("moved.html")];
  const results = await analyze(input, { ...quick, ...options, out });
  renameSync(join(out, "report.html"), path);
  return { results, path, out, tab: await openReport(context, path) };
}

async function openReport(context, path) {
  const url = pathToFileURL(path).href;
  const tab = await Tab.open(browser, url);
  await tab.settled();
  context.after(async () => {
    assert.equal(await tab.page.title(), "velosplit report");
    await tab.page.close();
    assert.deepEqual(
      [tab.errors, tab.requests.filter((asked) => asked !== url && !/^(blob|data):/.test(asked))],
      [[], []],
    );
  });
  return tab;
}

test("a report opens from disk with every view, and shows names as text", async (context) => {
  const { tab, results } = await report(context, { leaveOut: ["Young A"] });
  assert.match(await tab.text(".lead"), new RegExp(results.findings.coherence.stochastic.replicate.median.toFixed(2)));
  const figures = {
    Data: "groups",
    Coherence: "coherence-without",
    Pseudotime: "rank-intervals",
    Methods: "field-stochastic",
    Genes: "portrait",
  };
  for (const [view, figure] of Object.entries(figures)) {
    await tab.view(view);
    await tab.waitFor(`[data-figure="${figure}"] .plot svg`);
    assert.equal(await tab.page.$("#app img, #app b"), null);
  }
  assert.ok((await tab.text(".legend")).includes(markup));
  assert.equal(sum(parseCsv(await tab.saved("CSV", '[data-figure="portrait"]')).map(({ cells }) => cells)), 400);
});

test("by default a report holds results only", async (context) => {
  const { path, results } = await report(context, { rootCell: "BARCODE-cell-7" });
  const html = readText(path);
  assert.doesNotMatch(html, /BARCODE|patient-17|id="counts/);
  const { tree, cellTree, refits } = results.findings.pseudotime;
  // The only edges are those between groups.
  assert.equal(html.match(/"from":\{/g).length, 1 + refits.length);
  assert.ok(tree.edges.from.length < 28 && cellTree.frequency.length === 399);
  const perCell = new Set();
  const data = JSON.parse(/id="report">(.*?)<\/script>/s.exec(html)[1], (name, value) => {
    const length = value?.$array ? Buffer.from(value.bytes, "base64").length / 4 : 0;
    if (length > 0 && length % 400 === 0 && !/^d[xy]$/.test(name)) perCell.add(name);
    return value;
  });
  assert.deepEqual([...perCell].sort(), [
    "cell",
    "codes",
    "coordinates",
    "group",
    "held",
    "index",
    "rank",
    "rankHigh",
    "rankLow",
    "time",
  ]);
  assert.equal(Object.keys(data.portraits).length, 50);
});

test("with its counts, a report recomputes from disk as Node does, and can save a copy without them", async (context) => {
  const { tab } = await report(context, { includeCounts: true });
  await tab.enter("seeds", 3);
  await tab.settled();
  const out = scratch();
  await analyze(input, { ...quick, seeds: 3, out });
  assert.equal(await tab.savedFromMenu("Cell table"), readText(out, "cells.csv"));
  await tab.view("Genes");
  await tab.waitFor('[data-figure="cell-velocities"] svg');

  const copy = join(dirname(out), "copy.html");
  writeFileSync(copy, await tab.savedFromMenu("Report, results only"));
  assert.doesNotMatch(readText(copy), /BARCODE|id="counts/);
  assert.equal(await (await openReport(context, copy)).savedFromMenu("Summary"), readText(out, "summary.json"));
});
