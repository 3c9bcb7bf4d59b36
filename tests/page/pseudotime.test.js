import assert from "node:assert/strict";
import { after, test } from "node:test";
import { analyze, pack } from "velosplit";
import { launchBrowser, staticHost } from "../support/browser.js";
import { parseCsv, readText, scratch } from "../support/files.js";
import { assertNear } from "../support/numbers.js";
import { Tab } from "../support/page.js";

const [browser, host] = [await launchBrowser(), await staticHost()];
const input = scratch("bridge.velosplit");
await pack({ simulation: { scenario: "bridge", cells: 500, genes: 200 } }, { out: input });
const tab = await Tab.open(browser, host.url);
after(async () => {
  await browser.close();
  host.close();
  assert.deepEqual(tab.errors, []);
});
await tab.drop(input);
await tab.view("Pseudotime");
await tab.settled();

const plotted = async (figure) => parseCsv(await tab.saved("CSV", `[data-figure="${figure}"]`));
const choose = async (selector, value) => {
  await tab.page.select(selector, value);
  await tab.settled();
};

test("the view gives the diagnostics, the edges by threshold, and any single refit", async () => {
  await choose('[name="root"]', "Progenitor");
  const { diagnostics, refits } = (await analyze(input, { only: ["pseudotime"], root: "Progenitor" })).findings
    .pseudotime;
  assert.ok(diagnostics.disconnected > 0);
  assert.match(await tab.text(".tallies"), new RegExp(`${diagnostics.disconnected} of 50left cells unjoined`));
  assert.match(await tab.text("main"), /not time.*not the probability.*other donors.*sparsely sampled/);

  await tab.page.focus('[name="threshold"]');
  await tab.page.keyboard.press("End");
  const rare = (await plotted("tree")).filter(({ kind }) => /below/.test(kind));
  assert.deepEqual(
    rare.map(({ from, to, fits, of }) => [from, to, fits, of]),
    [["Transition", "Young", 50 - diagnostics.disconnected, 50]],
  );
  await choose('[data-figure="tree"] select', "cells");
  await tab.page.waitForFunction(() => !document.body.textContent.includes("being counted"));
  assert.equal((await plotted("tree")).filter(({ kind }) => /In the full fit/.test(kind)).length, 499);

  const cut = refits.find(({ unreachable }) => unreachable > 0);
  await choose(".tallies + .toolbar select", String(cut.number));
  assert.match(await tab.text(".tallies ~ p"), new RegExp(`drew 400 cells and shares ${cut.shared} .*cut off`));
  const ranks = await plotted("refit-ranks");
  for (const [cell, rank] of cut.rank.entries()) assertNear(ranks[cell].refit_rank ?? -1, rank >= 0 ? rank : -1, 1e-6);
});

test("a clicked root, another method and the comparisons give the command's files", async () => {
  await tab.enter("refits", 4);
  await choose('[name="trajectory"]', "curves");
  await choose('[name="perturbation"]', "halves");
  await tab.press("Pick a root cell");
  await tab.page.mouse.click(...(await tab.spotOf("map", (await plotted("map"))[0])));
  await tab.settled();
  assert.match(await tab.text(".lead"), /between two halves.*a chosen cell/);
  const compare = ["fractions", "parameters", "trajectories"];
  for (const name of compare) {
    await tab.press("Compare", `[data-comparison="${name}"]`);
    await tab.waitFor(`[data-figure="${name}"] .plot svg`);
    await tab.settled();
  }
  const out = scratch();
  await analyze(input, { rootCell: "cell-1", trajectory: "curves", perturbation: "halves", refits: 4, compare, out });
  assert.equal(await tab.savedFromMenu("Summary"), readText(out, "summary.json"));
  assert.equal(await tab.savedFromMenu("Pseudotime refits"), readText(out, "pseudotime-refits.csv"));
  assert.equal(await tab.savedFromMenu("Pseudotime edges"), readText(out, "pseudotime-edges.csv"));
});
