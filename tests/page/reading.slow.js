import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { analyze, inspect } from "velosplit";
import { launchBrowser, staticHost } from "../support/browser.js";
import { denseCounts, layers } from "../support/counts.js";
import { fixture, parseCsv, readText, scratch } from "../support/files.js";
import {
  alevinFiles,
  barcode,
  fileOf,
  folderOf,
  h5adOf,
  lines,
  loomOf,
  matrixText,
  sixLooms,
  starsoloFiles,
  tableRows,
  zipOf,
} from "../support/formats.js";
import { assertNear, median, range, sum } from "../support/numbers.js";
import { Tab } from "../support/page.js";

const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
after(() => Promise.all([browser.close(), host.close()]));
const { groups, ...simulated } = await denseCounts({ simulation: { cells: 240, genes: 80, depth: 6 } });
const counts = { ...simulated, cells: range(240).map(barcode) };
const part = (cells, first) => ({
  ...counts,
  cells,
  ...Object.fromEntries(layers.map((layer) => [layer, counts[layer].slice(first * 80, (first + cells.length) * 80)])),
});
const { checksum } = await inspect({ counts });

async function openTab(context, query = "") {
  const tab = await Tab.open(browser, `${host.url}${query}#data`);
  context.after(async () => {
    assert.equal(await tab.page.title(), "velosplit");
    await tab.page.close();
    assert.deepEqual(
      tab.errors.filter((error) => !query || !/Failed to (load|read data)|CORS|Cross-Origin/.test(error)),
      [],
    );
  });
  return tab;
}

async function dropped(tab, ...paths) {
  await tab.drop(...paths);
  await tab.settled();
}

const shown = async (tab) => /Checksum of the counts: (\w+)/.exec(await tab.text(".view"))[1];

test("each compression and Zarr version is decoded in the browser", async (context) => {
  const tab = await openTab(context);
  for (const name of ["lzf.h5ad", "zstd.h5ad", "version-2.zarr.zip", "sharded.zarr.zip"]) {
    await dropped(tab, fixture(name));
    // The counts are read, and then found too few to analyse.
    assert.match(await tab.text(".failure"), new RegExp(`^${name}: The number of cells, 4, is too few`));
  }
  for (const name of ["seurat-3.rds", "seurat-5-split.rds", "experiment.rda"]) {
    await dropped(tab, fixture(name));
    assert.match(await tab.text("#app"), /\b40 cells|Only \d (of the \d fitted )?genes/);
  }
  await dropped(tab, fileOf("a.h5ad.gz", gzipSync(readFileSync(h5adOf(counts)))));
  assert.equal(await shown(tab), checksum);
});

test("a zipped folder is read, and its layers and ambiguous counts can be changed", async (context) => {
  const folder = folderOf(
    starsoloFiles({ ...counts, ambiguous: counts.unspliced.map((count) => count % 2) }, "Velocyto/filtered/"),
  );
  const tab = await openTab(context);
  await dropped(
    tab,
    fileOf(
      "run.zip",
      await zipOf(
        starsoloFiles({ ...counts, ambiguous: counts.unspliced.map((count) => count % 2) }, "Velocyto/filtered/"),
      ),
    ),
  );
  assert.match(
    await tab.text('[aria-label="Samples"] tbody'),
    /^runSTARsolosplicedunsplicedleft outgenes by cells240240/,
  );
  assert.equal(await shown(tab), checksum);
  await tab.page.select('[name="ambiguous"]', "unspliced");
  await tab.settled();
  assert.equal(await shown(tab), (await inspect(folder, { ambiguous: "unspliced" })).checksum);
  await tab.page.select('[name="spliced"]', "unspliced");
  await tab.settled();
  assert.match(await tab.text('[aria-label="Samples"] tbody'), /STARsolounsplicedspliced/);
  const depths = parseCsv(await tab.saved("CSV", '[data-figure="depth"]'));
  const molecules = (cell) =>
    sum(
      counts.spliced
        .slice(80 * cell, 80 * cell + 80)
        .map((count, gene) => count + counts.unspliced[80 * cell + gene] + (counts.unspliced[80 * cell + gene] % 2)),
    );
  assertNear(depths[0].median, median(range(240).map(molecules)), 1e-3);
});

test("files that come one at a time join up, and open questions are asked on the page", async (context) => {
  const tab = await openTab(context);
  await dropped(tab, fileOf("spliced.mtx", matrixText(counts, "spliced")));
  assert.match(await tab.text(".failure"), /no unspliced counts came with it/);
  await dropped(tab, fileOf("unspliced.mtx", matrixText(counts, "unspliced")));
  await tab.press("Rows are cells");
  await tab.settled();
  assert.equal(await shown(tab), checksum);

  const estimated = alevinFiles({
    ...counts,
    spliced: counts.spliced.map((count, at) => (at % 9 ? count : count + 0.25)),
  });
  await dropped(tab, fileOf("quant.zip", await zipOf(estimated)));
  assert.equal(await shown(tab), checksum);
  await tab.press("Round them");
  await tab.settled();
  assert.equal(await shown(tab), (await inspect(folderOf(estimated), { round: true })).checksum);
});

test("samples and a Seurat table dropped later give the command's result, and the match can be edited", async (context) => {
  const { looms, metadata } = sixLooms(40, (cells, sample) => part(cells, 40 * sample));
  const tab = await openTab(context);
  await dropped(tab, ...looms.slice(0, 4));
  await dropped(tab, looms[4]);
  await dropped(tab, looms[5]);
  await tab.press("Stack them");
  await tab.settled();
  await dropped(tab, fileOf("other.csv", `barcode,type\n${barcode(999_999)},A\n`));
  assert.match(await tab.text(".failure"), /does not match the counts/);
  await dropped(tab, metadata);
  assert.match(
    await tab.text(".joined"),
    /gives orig.ident, cell_type and X_umap\. Cells matched: 228\. Cells with no row: 12/,
  );
  await tab.page.select('[aria-label="Names of run2 in the table"]', "none");
  await tab.settled();
  await tab.page.click('[name="keep"][value="type 0"]');
  await tab.settled();
  assert.match(
    await tab.text('[aria-label="Cells dropped, and why"] tbody'),
    /^Read240Not in the tables of cells−50In a dropped group−48/,
  );
  const out = scratch();
  await analyze(looms, { metadata, match: ["run2=none"], drop: ["type 0"], out });
  assert.equal(await tab.savedFromMenu("Cell table"), readText(out, "cells.csv"));
});

test("unfiltered output shows its barcode ranks and a cut that can be changed", async (context) => {
  const empty = (count) => range(2000 * 80).map((at) => (at % 80 === 0 ? count : 0));
  const raw = {
    ...counts,
    cells: range(2240).map(barcode),
    spliced: [...counts.spliced, ...empty(2)],
    unspliced: [...counts.unspliced, ...empty(1)],
  };
  const tab = await openTab(context);
  await dropped(tab, loomOf("raw.loom", raw));
  assert.equal(await shown(tab), checksum);
  assert.match(await tab.text(".notice"), /2,000 barcodes below the cut/);
  assert.equal(parseCsv(await tab.saved("CSV", '[data-figure="barcode-ranks"]')).at(-1).rank, 2240);
  await tab.enter("minCounts", 600);
  await tab.settled();
  assert.equal(await shown(tab), (await inspect({ counts: raw }, { minCounts: 600 })).checksum);
});

test("hostile names stay text in the page, its figures, its tables and a report", async (context) => {
  const [markup, formula] = ['<img src=x onerror="document.title=1">', "=cmd()"];
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const named = {
    ...counts,
    cells: counts.cells.map((name) => `=${name}`),
    genes: counts.genes.map((gene, at) => (at % 2 ? `${formula}${gene}` : quoted(markup + gene))),
  };
  const rows = named.cells.map((name, cell) => [
    name,
    quoted(groups[cell] === "Progenitor" ? markup : formula + groups[cell]),
  ]);
  const tab = await openTab(context);
  await dropped(
    tab,
    ...layers.map((layer) => fileOf(`${markup} ${layer}.csv`, lines(tableRows(named, layer)))),
    fileOf(`${markup}.csv`, lines([["", quoted(`cell type ${markup}`)], ...rows])),
  );
  assert.ok((await tab.text('[aria-label="Samples"]')).includes(markup));
  const svg = String(await tab.saved("SVG", '[data-figure="map"]'));
  assert.ok(svg.includes("&lt;img src=x") && !svg.includes("<img "));
  const tables = [String(await tab.saved("CSV", '[data-figure="depth"]'))];
  for (const table of ["Cell table", "Gene table", "Pseudotime refits", "Pseudotime edges"])
    tables.push(await tab.savedFromMenu(table));
  for (const table of tables) assert.ok(table.includes("'=") && !/(^|,)"?=/m.test(table));
  const report = scratch("report.html");
  writeFileSync(report, await tab.savedReport({ withCounts: true }));
  const reader = await Tab.open(browser, pathToFileURL(report).href);
  for (const each of [reader, tab]) {
    await each.page.bringToFront();
    for (const view of ["Coherence", "Genes", "Pseudotime", "Data"]) {
      await each.view(view);
      assert.ok((await each.text(".view")).includes("<img") && !(await each.page.$("#app img")));
    }
  }
  assert.equal(await reader.page.title(), "velosplit report");
  await reader.page.close();
});

test("a link opens a hosted file with progress, and says why if it cannot", async (context) => {
  const bytes = readFileSync(h5adOf(counts));
  const held = [];
  const server = createServer((request, response) => {
    const allowed = request.url === "/private.h5ad" ? {} : { "access-control-allow-origin": "*" };
    if (request.url === "/absent.h5ad") return response.writeHead(404, allowed).end();
    response.writeHead(200, { ...allowed, "content-length": bytes.length }).write(bytes.subarray(0, 5000));
    if (request.url === "/private.h5ad") response.end(bytes.subarray(5000));
    else held.push(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close().closeAllConnections());
  const linked = (name) =>
    openTab(
      context,
      `?data=${encodeURIComponent(name.includes(":") ? name : `http://127.0.0.1:${server.address().port}/${name}`)}`,
    );
  const halfway = async (name) => {
    const tab = await linked(name);
    await tab.waitFor(".progress progress[value]");
    assert.match(await tab.text(".progress"), /Downloading .* from 127.0.0.1/);
    return tab;
  };

  const tab = await halfway("counts.h5ad");
  held.pop().end(bytes.subarray(5000));
  await tab.settled();
  assert.equal(await shown(tab), checksum);
  const broken = await halfway("broken.h5ad");
  held.pop().destroy();
  assert.match(await broken.text(".failure"), /broke off/);
  for (const [name, message] of [
    ["private.h5ad", /CORS.*Access-Control-Allow-Origin/],
    ["absent.h5ad", /HTTP error 404/],
    ["data:text/plain,1", /must be an http or https address/],
  ])
    assert.match(await (await linked(name)).text(".failure"), message);
});
