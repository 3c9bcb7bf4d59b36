import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { analyze, pack } from "velosplit";
import { launchBrowser, staticHost } from "../support/browser.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { Tab } from "../support/page.js";

const [browser, host] = [await launchBrowser(), await staticHost()];
const input = scratch("branching.velosplit");
await pack({ simulation: { cells: 1000, genes: 300, depth: 4 } }, { out: input });
const tab = await Tab.open(browser, `${host.url}#summary?only=direction&only=pseudotime&seeds=1&refits=2&map=pca`);
after(async () => {
  await browser.close();
  host.close();
  assert.deepEqual(tab.errors, []);
});
await tab.drop(input);
const plotted = async (figure) => parseCsv(await tab.saved("CSV", `[data-figure="${figure}"]`));

test("the Summary leads to the fates, which then give the tree its lineages", async () => {
  await tab.view("Pseudotime");
  await tab.settled();
  assert.match(await tab.text("main"), /which groups lie next to each other, and not what cells become/);
  await tab.view("Summary");
  await tab.press("What do these cells become?");
  await tab.settled();
  assert.match(await tab.text(".lead"), /The velocities end in Mature A, Mature B and Mature C\./);
  await tab.view("Summary");
  assert.match(await tab.text('[aria-label="Terminal state"]'), /Mature A.*supported.*2 of 2 halves/);
  await tab.view("Pseudotime");
  assert.match(await tab.text(".lineages"), /Progenitor → Transition → Young A → Mature A/);
});

test("a click chooses a terminal state, and the page then gives the command's files", async () => {
  await tab.view("Fates");
  await tab.press("Pick a terminal state");
  const cell = (await plotted("fate")).find(({ group }) => group === "Mature C");
  await tab.page.mouse.click(...(await tab.spotOf("fate", cell)));
  await tab.settled();
  assert.match(await tab.text(".lead"), /Mature A and Mature B were chosen as terminal/);
  assert.match(await tab.text(".notice"), /Walks also collect in Mature C/);
  const out = scratch();
  const only = ["direction", "pseudotime", "fates", "trends"];
  await analyze(input, { only, seeds: 1, refits: 2, map: "pca", terminal: ["Mature A", "Mature B"], out });
  assert.equal(await tab.savedFromMenu("Drivers"), readText(out, "drivers.csv"));
  assert.equal(await tab.savedFromMenu("Cell table"), readText(out, "cells.csv"));
});

test("any gene's trend is drawn, and a report without counts keeps the leading ones", async () => {
  await tab.enter("gene", "GENE-7");
  await tab.page.waitForFunction(() =>
    document.querySelector('[data-figure="trend"] h3')?.textContent.startsWith("gene-7 "),
  );
  const rows = await plotted("trend");
  assert.deepEqual([...new Set(rows.map(({ lineage }) => lineage))], ["To Mature A", "To Mature B"]);
  assert.ok(rows.every(({ low, mean, high }) => low <= mean && mean <= high));
  const shown = await plotted("trend-map");
  const path = scratch("report.html");
  writeFileSync(path, await tab.savedReport());
  const report = await Tab.open(browser, `${pathToFileURL(path)}#fates`);
  assert.deepEqual(parseCsv(await report.saved("CSV", '[data-figure="trend-map"]')), shown);
  assert.deepEqual(report.errors, []);
});
