import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { analyze, inspect, pack, openReport as readReport } from "velosplit";
import { root } from "../../scripts/shell.js";
import { launchBrowser, staticHost } from "../support/browser.js";
import { denseCounts, quick, small } from "../support/counts.js";
import { fixture, parseCsv, readText, reportText, scratch } from "../support/files.js";
import { fileOf, h5adOf } from "../support/formats.js";
import { assertAbove, assertNear, sum } from "../support/numbers.js";
import { Tab } from "../support/page.js";
import { needsShared, shared } from "../support/shared.js";

const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
after(() => Promise.all([browser.close(), host.close()]));

const markup = '</script><img src="x" onerror="document.title=1"><!--';
const counts = await denseCounts(small);
counts.cells = counts.cells.map((name) => `BARCODE-${name}`);
counts.groups = counts.groups.map((name) => (name === "Transition" ? markup : name));
counts.genes = counts.genes.map((name) => `${name}<b>$&`);
const telltale = 43_219;
counts.spliced[5] = telltale;
const input = scratch("patient-17.velosplit");
await pack({ counts }, { out: input });

/** Moves the report away from its folder, to show that it needs nothing else. */
async function report(context, options) {
  const [out, path] = [scratch(), scratch("moved.html")];
  const results = await analyze(input, { ...quick, ...options, out });
  renameSync(join(out, "report.html"), path);
  return { results, path, out, tab: await openReport(context, path, options.title) };
}

async function openReport(context, path, title = "velosplit report") {
  const url = pathToFileURL(path).href;
  const tab = await Tab.open(browser, url);
  await tab.settled();
  context.after(async () => {
    assert.equal(await tab.page.title(), title);
    await tab.page.close();
    assert.deepEqual(
      [tab.errors, tab.requests.filter((asked) => !asked.startsWith(url) && !/^(blob|data):/.test(asked))],
      [[], []],
    );
  });
  return tab;
}

test("a report opens from disk with every view, and shows names as text", async (context) => {
  const { tab, results } = await report(context, { leaveOut: ["Young A"], title: markup, notes: markup });
  assert.match(await tab.text("#app .lead"), /^There is velocity in this data/);
  await tab.view("Coherence");
  assert.match(
    await tab.text("#app .lead"),
    new RegExp(results.findings.coherence.stochastic.replicate.median.toFixed(2)),
  );
  const figures = {
    Data: "map",
    Coherence: "coherence-without",
    Pseudotime: "rank-intervals",
    Methods: "field-stochastic",
    Genes: "portrait",
  };
  for (const [view, figure] of Object.entries(figures)) {
    await tab.view(view);
    await tab.waitFor(`[data-figure="${figure}"] .plot svg`);
    assert.equal(await tab.page.$("img, b"), null);
  }
  assert.ok((await tab.text(".legend")).includes(markup));
  assert.equal(sum(parseCsv(await tab.saved("CSV", '[data-figure="portrait"]')).map(({ cells }) => cells)), 400);
});

test("by default a report holds results only", async (context) => {
  const { path, results } = await report(context, { rootCell: "BARCODE-cell-7" });
  const text = reportText(readText(path));
  assert.doesNotMatch(text, /BARCODE|patient-17|id="counts/);
  assert.doesNotMatch(text, new RegExp(`(?<![\\d.])${telltale}(?!\\d)`));
  const { tree, cellTree, refits } = results.findings.pseudotime;
  // The only edges are those between groups.
  assert.equal(text.match(/"from":\{/g).length, 1 + refits.length);
  assert.ok(tree.edges.from.length < 28 && cellTree.frequency.length === 399);
  const perCell = new Set();
  const data = await readReport(path);
  JSON.stringify(data, (name, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    assert.ok(!value.includes(telltale), name);
    if (value.length > 0 && value.length % 400 === 0 && !/^d[xy]$/.test(name)) perCell.add(name);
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
  await tab.view("Coherence");
  await tab.enter("seeds", 3);
  await tab.settled();
  const out = scratch();
  await analyze(input, { ...quick, seeds: 3, out });
  assert.equal(await tab.savedFromMenu("Cell table"), readText(out, "cells.csv"));
  await tab.view("Genes");
  await tab.waitFor('[data-figure="cell-velocities"] svg');

  const copy = join(dirname(out), "copy.html");
  writeFileSync(copy, await tab.savedReport());
  assert.doesNotMatch(reportText(readText(copy)), /BARCODE|id="counts/);
  assert.equal(await (await openReport(context, copy)).savedFromMenu("Summary"), readText(out, "summary.json"));
});

test("a reader's own counts verify a report, and other counts or altered results do not", async (context) => {
  const { tab, path } = await report(context, { root: "Progenitor" });
  await tab.drop(await h5adOf(await denseCounts({ simulation: { cells: 60, genes: 20 } })));
  assert.match(await tab.text(".failure"), /not the report’s counts/);
  await tab.drop(input);
  await tab.press("Verify");
  assert.match(await tab.text(".verdict"), /^Verified: .* identical\.$/);
  await tab.view("Coherence");
  await tab.enter("seeds", 1);
  await tab.press("Back to the saved results");
  assert.equal(await tab.page.$eval('[name="seeds"]', ({ value }) => value), "2");

  const [, before, stored, rest] = /^(.*?id="report">)([^<]*)(.*)$/s.exec(readText(path));
  const edited = gunzipSync(Buffer.from(stored, "base64"))
    .toString("latin1")
    .replace(/"spearmanMedian":0\.\d/, '"spearmanMedian":0.1');
  const altered = fileOf("altered.html", before + gzipSync(Buffer.from(edited, "latin1")).toString("base64") + rest);
  const other = await openReport(context, altered);
  await other.drop(input);
  await other.press("Verify");
  assert.match(await other.text(".verdict"), /^Not verified: .* differ: pseudotime\.$/);
});

test("with scripts off, a report has its title, methods, and its chosen views' text, figures and tables", async () => {
  const out = scratch();
  const { findings } = await analyze(input, { ...quick, out, title: "Figure S1", views: ["coherence", "genes"] });
  const page = await browser.newPage();
  await page.goto(
    pathToFileURL(fileOf("still.html", readText(out, "report.html").replace(/<script>.*?<\/script>/s, ""))).href,
  );
  const text = await page.$eval("#still", (still) => (still.checkVisibility() ? still.textContent : ""));
  assert.match(text, /^Figure S1Coherence.*MethodsWe analysed/s);
  assert.ok(text.includes(`median cosine of ${findings.coherence.stochastic.replicate.median.toFixed(2)}`));
  assert.deepEqual(await page.$$eval("article > h1", (all) => all.map((one) => one.textContent)), [
    "Coherence",
    "Genes",
  ]);
  assertAbove((await page.$$("figure > svg")).length, 10, "figures");
  assert.equal((await page.$$('[aria-label="Genes"] tbody tr')).length, 12);
  assert.equal(await page.$("img, b"), null);
  assert.match(Buffer.from(await page.pdf({ timeout: 150_000 })).toString("latin1", 0, 5), /%PDF/);
  await page.close();
});

test("with scripts off, every supported transition has its arrow", async () => {
  const out = scratch();
  await analyze(input, { only: ["direction"], map: "pca", out, views: ["summary"] });
  const page = await browser.newPage();
  await page.setContent(readText(out, "report.html").replace(/<script>.*?<\/script>/s, ""));
  const titles = await page.$$eval("#still svg g > path > title", (all) => all.map(({ textContent }) => textContent));
  const { transitions } = JSON.parse(readText(out, "summary.json")).answer;
  assertAbove(titles.length, 2);
  assert.equal(titles.length, transitions.filter(({ verdict }) => verdict === "supported").length);
  await page.close();
});

test("a saved analysis opens again in the analyser, as it was", async () => {
  const tab = await Tab.open(browser, `${host.url}#coherence?seeds=2&refits=3&resamples=10`);
  await tab.drop(input);
  await tab.settled();
  const [summary, saved] = [await tab.savedFromMenu("Summary"), await tab.savedFromMenu("Analysis")];
  await tab.page.close();
  const again = await Tab.open(browser, host.url);
  await again.drop(fileOf("analysis.html", saved));
  await again.press("Verify");
  assert.match(await again.text(".verdict"), /^Verified/);
  assert.equal(await again.savedFromMenu("Summary"), summary);
  await again.drop(fileOf("cut.html", saved.slice(0, saved.indexOf('id="report">') + 500)));
  assert.match(await again.text(".failure"), /damaged or cut short/);
  // Firefox logs the broken stream itself.
  assert.deepEqual(
    again.errors.filter((error) => !error.startsWith("Failed to read data")),
    [],
  );
  await again.page.close();
});

test("a report of format version 1 opens whole, with every view", async () => {
  const { about, results, counts: packed } = await readReport(fixture("report-1.html"));
  assert.deepEqual([about.title, results.input.cells, results.findings.pseudotime.refits.length], ["Format 1", 60, 2]);
  assert.equal((await inspect(fileOf("counts.velosplit", packed))).checksum, results.input.checksum);
  const tab = await Tab.open(browser, host.url);
  await tab.drop(fixture("report-1.html"));
  await tab.settled();
  for (const view of ["Data", "Coherence", "Direction", "Genes", "Pseudotime", "Methods"]) {
    await tab.view(view);
    await tab.waitFor("figure .plot svg");
  }
  assert.deepEqual(tab.errors, []);
  await tab.page.close();
});

test("a version 1 lineage keeps its calls, and is marked as not tested against a twin", async () => {
  const { results } = await readReport(fixture("report-1-lineage.html"));
  const { flows, lineage, pseudotime, selection } = results.findings;
  assert.ok(results.withoutTwins && !pseudotime.oriented && flows.every(({ p }) => Number.isNaN(p)));
  const tab = await Tab.open(browser, host.url);
  await tab.drop(fixture("report-1-lineage.html"));
  await tab.settled();
  assert.match(await tab.text(".lead"), /was not tested/);
  await tab.view("Direction");
  assert.match(await tab.text(".notice"), /earlier release.*did not test/);
  const { net, null: bound } = lineage.full[0];
  assert.match(
    await tab.text("blockquote"),
    new RegExp(`forward \\(net flow ${net.toFixed(2)}, null ±${bound.toFixed(2)}`),
  );
  assert.doesNotMatch(await tab.text("main"), /NaN|resting twins|had not been computed/);
  await tab.view("Methods");
  assert.match(await tab.text(".lead strong"), new RegExp(selection.verdict.best));
  assert.deepEqual(tab.errors, []);
  await tab.page.close();
});

test("a report of format version 2 opens with its signal, calls and clock", async () => {
  const { results } = await readReport(fixture("report-2.html"));
  const { signal, flows, clock, geneExcess } = results.findings;
  assert.ok(signal.stochastic.p <= 0.05 && flows.some(({ adjustedP }) => adjustedP <= 0.05));
  assert.deepEqual([clock.points.length, geneExcess.excess.length], [4, results.findings.genes.fitted.length]);
});

test("the offline file reads an .h5ad from disk, writes one, and saves a report, with no request", async (context) => {
  const file = await h5adOf(counts, { cell_type: counts.groups });
  const tab = await openReport(context, join(root, "dist/page/velosplit-offline.html"), "velosplit");
  await tab.drop(file);
  await tab.settled();
  await tab.press("Save", ".masthead");
  const exported = fileOf("results.h5ad", await tab.saved("For scanpy", ".menu"));
  const h5 = await import("h5wasm/node");
  await h5.ready;
  const written = new h5.File(exported, "r");
  const cells = parseCsv(await tab.savedFromMenu("Cell table")).filter((cell) => cell.rank !== null);
  assertNear(written.get("obs/velosplit_coherence_stochastic").value[3], cells[3].coherence_stochastic, 1e-6);
  assert.equal(written.get("layers/velocity").shape[0], cells.length);
  written.close();
  const saved = await openReport(context, fileOf("own.html", await tab.savedReport({ title: "Offline" })), "Offline");
  await saved.waitFor('[data-figure="transitions"] svg');
});

test("pancreas: a report is within 5 MB, and within 8 with its counts", needsShared, async () => {
  const out = scratch();
  await analyze(shared("data/pancreas.h5ad"), { out, includeCounts: true });
  const html = readText(out, "report.html");
  assertAbove(8e6, Buffer.byteLength(html));
  assertAbove(5e6, Buffer.byteLength(html.replace(/id="counts">[^<]*/, "")));
});

test("groups that were not kept leave neither their names nor their cells in a report, which still verifies", async (context) => {
  const { path, tab } = await report(context, { keep: ["Progenitor", "Young A", "Young B"] });
  assert.doesNotMatch(reportText(readText(path)), /Mature|Young C/);
  const { groups, findings } = (await readReport(path)).results;
  assert.equal(groups.codes.filter((code) => code < groups.names.length).length, findings.cells.index.length);
  await tab.drop(input);
  await tab.press("Verify");
  assert.match(await tab.text(".verdict"), /^Verified/);
});
