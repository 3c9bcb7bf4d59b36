import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from "@zip.js/zip.js";
import { analyze, coherence, inspect, simulate, split } from "velosplit";
import { launchBrowser, staticHost } from "../support/browser.js";
import { readText, scratch } from "../support/files.js";
import { fileOf } from "../support/formats.js";
import { fitsOf } from "../support/outside.js";
import { Tab } from "../support/page.js";
import { needsShared, shared } from "../support/shared.js";

const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
after(() => Promise.all([browser.close(), host.close()]));

async function openTab(context, url = host.url) {
  const tab = await Tab.open(browser, url);
  context.after(async () => {
    assert.deepEqual(tab.errors, []);
    await tab.page.close();
  });
  return tab;
}

const column = (tab, table, at) =>
  tab.page.$$eval(
    `[aria-label="${table}"] tbody tr`,
    (rows, place) => rows.map((row) => row.children[place].textContent),
    at,
  );

test(
  "pancreas: markers, the ranking of three methods, and pathways with their controls",
  needsShared,
  async (context) => {
    // The R² cut spares the dynamical model most of its genes.
    const tab = await openTab(context, `${host.url}#methods?only=coherence&seeds=2&minR2=0.3`);
    await tab.drop(shared("data/pancreas.h5ad"));
    await tab.settled();
    for (const method of ["steady-state", "dynamical"])
      await tab.page.$eval(`[name="methods"][value="${method}"]`, (box) => box.click());
    await tab.press("Use the groups’ markers");
    await tab.drop(shared("data/gene-sets/mouse_go_bp.symbols.gmt"));
    await tab.waitFor('[aria-label="Pathways"]');
    await tab.settled();
    await tab.page.type('[aria-label="Search pathways"]', "GO:0050796");
    await tab.frames();
    await tab.page.$eval('[aria-label="REGULATION OF INSULIN SECRETION is a positive control"]', (button) =>
      button.click(),
    );
    await tab.settled();

    const { selection, pathways, angles } = JSON.parse(await tab.savedFromMenu("Summary"));
    const methods = ["stochastic", "steady-state", "dynamical"];
    assert.deepEqual(await column(tab, "Scores", 0), methods);
    assert.deepEqual(
      await column(tab, "Scores", 1),
      methods.map((method) => selection.methods[method].score.toFixed(1).replace("-", "−")),
    );
    assert.ok((await tab.text(".lead")).startsWith(selection.sentence));
    assert.match(
      await tab.text("main"),
      /chosen on the same data.*does not prove a fit accurate.*cannot tell a flow from its reverse/s,
    );
    assert.equal(angles.length, 3);
    for (const method of methods)
      assert.ok(pathways[method].sets_tested > 500 && pathways[method].controls[0].p < 0.05, method);

    const report = scratch("report.html");
    writeFileSync(report, await tab.savedReport());
    const figures = (own) => own.page.$$eval("#app figure", (all) => all.map(({ dataset }) => dataset.figure));
    const [drawn, table] = [await figures(tab), await tab.savedFromMenu("Pathways")];
    const reader = await openTab(context, `${pathToFileURL(report)}#methods`);
    await reader.settled();
    assert.deepEqual([await figures(reader), drawn.length], [drawn, 12]);
    assert.equal(await reader.savedFromMenu("Pathways"), table);
  },
);

test("the halves are saved, and their fits come back as a folder or as a pair", async (context) => {
  const [counts, halves, out] = [scratch("counts.h5ad"), scratch(), scratch()];
  await simulate({ cells: 300, genes: 150, depth: 4, out: counts });
  const tab = await openTab(context);
  await tab.drop(counts);
  await tab.settled();
  await tab.view("Methods");
  await tab.enter("seeds", 2);
  await tab.settled();
  const entries = await new ZipReader(new Uint8ArrayReader(Uint8Array.from(await tab.saved("Save the halves"))), {
    useWebWorkers: false,
  }).getEntries();
  const { files } = await split(counts, { seeds: 2, out: halves });
  assert.deepEqual(
    entries.map(({ filename }) => filename),
    files,
  );
  const last = fileOf("half.h5ad", await entries.at(-1).getData(new Uint8ArrayWriter()));
  assert.equal((await inspect(last)).checksum, (await inspect(join(halves, files.at(-1)))).checksum);

  const fits = await fitsOf(halves, files, "steady-state");
  await tab.dropAs(files.map((file) => [`My method/${file}`, join(fits, file)]));
  await tab.waitFor('[data-figure="field-My-method"]');
  await tab.settled();
  await analyze(counts, { seeds: 2, external: { "My-method": fits }, out });
  assert.equal(await tab.savedFromMenu("Cell table"), readText(out, "cells.csv"));
  await tab.drop(fileOf("sets.gmt", "no sets here"));
  assert.match(await tab.text(".failure"), /holds no gene sets/);
  await tab.press("Remove My-method");
  await tab.settled();
  assert.deepEqual(await column(tab, "Methods", 0), ["stochastic"]);

  const pair = [1, 2].map((side) => join(fits, `seed-1/half-${side}.h5ad`));
  await tab.drop(...pair);
  await tab.settled();
  await coherence(...pair, { out });
  assert.equal(await tab.text("nav"), "Coherence");
  assert.equal(await tab.savedFromMenu("Summary"), readText(out, "summary.json"));
});

test("a long training is announced first, shows its loss, can be cancelled, and is named quick", async () => {
  const tab = await Tab.open(browser, `${host.url}#methods`);
  await tab.press("Try the example");
  await tab.settled();
  await tab.page.click('[name="methods"][value="velovi-raw"]');
  assert.match(await tab.text(".proposal"), /will take about \d+ (s|min)/);
  await tab.press("Not now");
  assert.equal(await tab.page.$('[name="methods"][value="velovi-raw"]:checked'), null);

  await tab.page.click('[name="methods"][value="velovi-raw"]');
  await tab.press("Start", ".proposal");
  assert.match(await tab.text('[data-figure="loss-velovi-raw"] h3'), /velovi-raw \(quick\)/);
  await tab.press("Cancel");
  await tab.settled();
  assert.match(await tab.text(".notice"), /stopped/);
  assert.deepEqual(tab.errors, []);
});
