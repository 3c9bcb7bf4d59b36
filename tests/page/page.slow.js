import assert from "node:assert/strict";
import { after, test } from "node:test";
import { analyze, gene, pack } from "velosplit";
import { launchBrowser, staticHost } from "../support/browser.js";
import { quick, small } from "../support/counts.js";
import { fixture, parseCsv, readText, scratch } from "../support/files.js";
import { assertAbove, assertNear, range } from "../support/numbers.js";
import { Tab } from "../support/page.js";
import { needsShared, shared } from "../support/shared.js";

const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
after(() => Promise.all([browser.close(), host.close()]));
const smallFile = scratch("small.velosplit");
await pack(small, { out: smallFile });

/** Every test also checks that its tab had no error and asked nothing of another origin. */
async function openTab(context, file, viewport) {
  const tab = await Tab.open(browser, `${host.url}#coherence`, viewport);
  context.after(async () => {
    await tab.page.close();
    assert.deepEqual(tab.errors, []);
    assert.deepEqual(
      tab.requests.filter((url) => !url.startsWith(host.url) && !/^(blob|data):/.test(url)),
      [],
    );
    assert.deepEqual(
      host.requested.filter((line) => !/^GET \/lab\/tools\/[\w.]*$/.test(line)),
      [],
    );
  });
  if (file) {
    await tab.drop(file);
    await tab.settled();
  }
  return tab;
}

async function assertSameAsNode(tab, file, options) {
  const out = scratch();
  const results = await analyze(file, { ...options, out });
  assert.equal(await tab.savedFromMenu("Cell table"), readText(out, "cells.csv"));
  assert.equal(await tab.savedFromMenu("Gene table"), readText(out, "genes.csv"));
  return results;
}

/** Reads the medians back from where their ticks are drawn. */
function drawnMedians(tab, figure) {
  return tab.page.$eval(`[data-figure="${figure}"] .plot svg`, (svg) =>
    [...svg.querySelector('[aria-label="tick"]').children].map((line) => svg.scale("x").invert(line.x1.baseVal.value)),
  );
}

/** How opaque the canvas is at some places in data coordinates. */
function paintAt(tab, figure, places) {
  return tab.page.$eval(
    `[data-figure="${figure}"] .plot`,
    (plot, points) => {
      const [svg, canvas] = [plot.querySelector("svg"), plot.querySelector("canvas")];
      return points.map(
        ([x, y]) =>
          canvas.getContext("2d").getImageData(svg.scale("x").apply(x), svg.scale("y").apply(y), 1, 1).data[3],
      );
    },
    places,
  );
}

test("the dropped pancreas gives Node's numbers, and every view plots them", needsShared, async (context) => {
  const pancreas = shared("data/pancreas.h5ad");
  const tab = await openTab(context, pancreas);
  const { findings, geneNames } = await assertSameAsNode(tab, pancreas, {});
  const { replicate, shuffled } = findings.coherence.stochastic;
  const { pseudotime, map } = findings;
  const someCells = range(30).map((at) => 120 * at);

  assert.match(
    await tab.text(".lead"),
    new RegExp(`cosine of ${replicate.median.toFixed(2)}, against ${shuffled.median.toFixed(2)}`),
  );
  const medians = await drawnMedians(tab, "coherence-by-group");
  assert.equal(medians.length, 8);
  for (const [group, value] of medians.entries()) assertNear(value, replicate.byGroup[group][2], 1e-4);
  const paint = await paintAt(tab, "map", [
    ...someCells.map((cell) => [map.coordinates[2 * cell], map.coordinates[2 * cell + 1]]),
    [0, -5],
  ]);
  assert.deepEqual(
    paint.map((alpha) => alpha > 100),
    [...someCells.map(() => true), false],
  );
  const plotted = parseCsv(await tab.saved("CSV", '[data-figure="map"]'));
  for (const cell of someCells) assertNear(plotted[cell].replicate_coherence, replicate.cell[cell], 1e-6);

  await tab.view("Pseudotime");
  assert.match(await tab.text(".lead"), new RegExp(`${pseudotime.spearmanMedian.toFixed(3)}.*inferred.*Ductal`));
  for (const [group, value] of (await drawnMedians(tab, "rank-spread")).entries())
    assertNear(value, pseudotime.spread.byGroup[group][2], 1e-4);
  const middles = someCells.map((cell) => [
    pseudotime.rank[cell],
    (pseudotime.rankLow[cell] + pseudotime.rankHigh[cell]) / 2 - pseudotime.rank[cell],
  ]);
  assert.ok((await paintAt(tab, "rank-intervals", middles)).every((alpha) => alpha > 100));

  await tab.view("Genes");
  await (await tab.waitFor('input[type="search"]')).type("cpe\n");
  await tab.waitFor('[aria-label="Velocity of Cpe in each cell"] svg');
  const at = findings.genes.fitted.indexOf(geneNames.indexOf("Cpe"));
  const lineSlope = await tab.page.$eval('[data-figure="portrait"] .plot svg', (svg) => {
    const [x, y] = svg
      .querySelector('[stroke-dasharray="5 3"] path')
      .getAttribute("d")
      .split("L")[1]
      .split(",")
      .map(Number);
    return svg.scale("y").invert(y) / svg.scale("x").invert(x);
  });
  assertNear(lineSlope, findings.fits.stochastic.gamma[at], 1e-4);
  const cells = parseCsv(await tab.saved("CSV", '[data-figure="cell-velocities"]'));
  assertNear(cells.filter(({ low }) => low > 0).length / 3696, findings.intervals.rising[at], 1e-3);
});

test(
  "the pancreas can be compared without Pre-endocrine, and under the paper's dispersion",
  needsShared,
  async (context) => {
    const pancreas = shared("data/pancreas.h5ad");
    const tab = await openTab(context);
    await tab.drop(pancreas);
    for (const [view, name] of [
      ["Genes", "resamples"],
      ["Pseudotime", "refits"],
      ["Coherence", "seeds"],
    ]) {
      await tab.view(view);
      await tab.enter(name, quick[name]);
    }
    await tab.settled();
    await tab.press("Compare with the paper’s dispersion");
    await tab.page.$eval('[name="leaveOut"][value="Pre-endocrine"]', (box) => box.click());
    await tab.settled();
    const { without, findings } = await assertSameAsNode(tab, pancreas, {
      ...quick,
      compareDispersion: true,
      leaveOut: ["Pre-endocrine"],
    });
    const expected = without.findings.coherence.stochastic.replicate.byGroup
      .map((box) => box[2])
      .filter(Number.isFinite);
    const medians = await drawnMedians(tab, "coherence-without");
    assert.equal(medians.length, 7);
    for (const [row, value] of medians.entries()) assertNear(value, expected[row], 1e-4);
    const paper = parseCsv(await tab.saved("CSV", '[data-figure="dispersions"]')).find(({ row }) => row === "paper");
    assertNear(paper.median, findings.otherDispersion.coherence.stochastic.replicate.median, 1e-6);
  },
);

test("a packed file gives Node's numbers and its computed map, without loading HDF5", async (context) => {
  const tab = await openTab(context, smallFile);
  const { map } = (await assertSameAsNode(tab, smallFile, {})).findings;
  assertNear(parseCsv(await tab.saved("CSV", '[data-figure="map"]'))[9].y, map.coordinates[19], 1e-5);
  assert.ok(!tab.requests.some((url) => url.includes("hdf5")));
});

test("the example is labelled as simulated; Cancel stops its work, and another scenario can be chosen", async (context) => {
  const tab = await openTab(context);
  await tab.press("Try the example");
  await tab.view("Genes");
  await tab.enter("resamples", 10_000);
  await tab.view("Coherence");
  await tab.waitFor('[data-figure="coherence-by-group"] svg');
  assert.equal(await tab.text(".badge"), "Simulated data");
  const busy = tab.page.workers().length;
  await tab.press("Cancel");
  assert.match(await tab.text(".notice"), /was stopped/);
  assert.match(await tab.text(".lead"), /median cosine/);
  // Firefox does not list workers.
  while (busy > 0 && tab.page.workers().length >= busy) await tab.frames();

  await tab.view("Genes");
  await tab.enter("resamples", 5);
  await tab.view("Data");
  await tab.enter("cells", 300);
  await tab.page.waitForFunction(() => document.querySelector(".lead").textContent.includes("300 cells"));
  await tab.page.select('[name="scenario"]', "no-dynamics");
  await tab.settled();
  assert.match(await tab.text("main"), /one population at steady state/);
});

test("an error names its cause and leaves the last good result, which still works", async (context) => {
  const tab = await openTab(context, smallFile);
  const lead = await tab.text(".lead");
  const mistakes = [
    [() => tab.drop(fixture("bzip2.h5ad")), /bzip2.h5ad: .*bzip2, which/],
    [() => tab.drop(fixture("int64.h5ad")), /int64.h5ad: .*too few for neighbourhoods/],
    [() => tab.enter("seeds", 0), /Splits .* from 1 to 100, not 0/],
  ];
  for (const [mistake, message] of mistakes) {
    await mistake();
    await tab.settled();
    assert.match(await tab.text('[role="alert"]'), message);
    assert.equal(await tab.text(".lead"), lead);
    await tab.press("Dismiss");
  }
  await tab.view("Genes");
  await tab.waitFor('[data-figure="cell-velocities"] svg');
  assert.equal(parseCsv(await tab.saved("CSV", '[data-figure="portrait"]')).length, 400);
});

test("a selection made in one figure shows in the others", async (context) => {
  const tab = await openTab(context, smallFile);
  await tab.view("Data");
  await tab.press("Transition", ".legend");
  const cells = parseCsv(await tab.saved("CSV", '[data-figure="map"]'));
  const inGroup = (name) => cells.filter(({ group }) => group === name);
  assert.match(await tab.text(".picked"), new RegExp(`Transition: ${inGroup("Transition").length} cells`));
  await tab.view("Pseudotime");
  const opacity = async (name) =>
    Math.min(
      ...(await paintAt(
        tab,
        "map",
        inGroup(name).map(({ x, y }) => [x, y]),
      )),
    );
  assertAbove(await opacity("Transition"), 200);
  assertNear(await opacity("Mature A"), 0, 60);

  const plot = await tab.waitFor('[data-figure="rank-intervals"] .plot');
  await plot.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const box = await plot.boundingBox();
  const half = await tab.page.$eval('[data-figure="rank-intervals"] .plot svg', (svg) => svg.scale("x").apply(0.5));
  await tab.page.mouse.move(box.x + 2, box.y + 2);
  await tab.page.mouse.down();
  await tab.page.mouse.move(box.x + half, box.y + box.height - 2, { steps: 3 });
  await tab.page.mouse.up();
  await tab.frames();
  assertNear(Number.parseInt(await tab.text(".picked"), 10), 200, 2);

  const row = await tab.waitFor('[data-figure="rank-spread"] [aria-label="bar"] rect');
  await row.hover();
  await tab.frames();
  await row.click();
  await tab.frames();
  assert.match(await tab.text(".picked"), /^Progenitor/);
});

test("a gene's study shows Node's numbers at a group, at a clicked cell and without selected cells", async (context) => {
  const tab = await openTab(context, smallFile);
  await tab.view("Genes");
  await tab.page.click('[name="allColumns"]');
  await tab.page.select(".toolbar .choice select", "dynamical");
  await tab.settled();
  const name = await tab.text('tr[aria-current="true"] th');
  await tab.press(name, ".gene-table");
  const options = { methods: ["dynamical"] };
  const shows = async (request) => {
    const study = await gene(smallFile, name, { ...options, ...request });
    await tab.page.waitForFunction(
      (sentence) => document.querySelector("blockquote")?.textContent === sentence,
      {},
      study.sentence,
    );
    await tab.settled();
    return study;
  };
  const { bootstrap, cells } = await shows({});
  const [drawn] = await tab.page.$eval('[data-figure="approaches"] .plot svg', (svg) =>
    [...svg.querySelectorAll('[stroke-width="5"] line')].map((line) =>
      [line.x1, line.x2].map((end) => svg.scale("x").invert(end.baseVal.value)),
    ),
  );
  assertNear(drawn[0], bootstrap.velocity.low, 1e-4);
  assertNear(drawn[1], bootstrap.velocity.high, 1e-4);
  assert.match(await tab.text('tr[aria-current="true"]'), / to /, "the picked gene's interval joins the table");

  const portrait = await tab.waitFor('[data-figure="portrait"] .plot svg');
  await portrait.scrollIntoView();
  const cell = cells.ms.indexOf(Math.max(...cells.ms));
  const [box, spot] = [
    await portrait.boundingBox(),
    await portrait.evaluate(
      (svg, x, y) => [svg.scale("x").apply(x), svg.scale("y").apply(y)],
      cells.ms[cell],
      cells.mu[cell],
    ),
  ];
  await tab.page.mouse.click(box.x + spot[0], box.y + spot[1]);
  await shows({ cell });
  await tab.press("Transition", ".legend");
  await tab.press("Refit without the");
  const { groups } = await analyze(smallFile, { only: ["intervals"], resamples: 2 });
  const transition = [...groups.codes.keys()].filter((at) => groups.names[groups.codes[at]] === "Transition");
  await shows({ cell, withoutCells: [{ label: "selection 1", cells: transition }] });
  assert.match(await tab.text('[aria-label="Subsets"]'), /Without selection 1 \(exploratory\)/);
});

test("a typo does not stop a run, and a cancelled rerun can be taken back", async (context) => {
  const tab = await openTab(context, smallFile);
  const table = await tab.savedFromMenu("Gene table");
  await tab.view("Genes");
  await tab.enter("resamples", "10,000");
  await tab.view("Pseudotime");
  await tab.enter("fraction", "most");
  assert.match(await tab.text('[role="alert"]'), /not most/);
  await tab.page.waitForFunction(() => document.querySelector("progress").value > 0);
  await tab.press("Cancel");
  await tab.press("Back to the last finished result");
  assert.equal(await tab.savedFromMenu("Gene table"), table);
});

test("changes of option in quick succession end in the last one's results", async (context) => {
  const tab = await openTab(context, smallFile);
  await tab.view("Data");
  await tab.page.$eval('[name="components"]', async (field) => {
    for (let components = 5; components <= 28; components++) {
      field.value = components;
      field.dispatchEvent(new Event("change"));
      await new Promise((resolve) => setTimeout(resolve, 3 * components));
    }
  });
  await tab.settled();
  await assertSameAsNode(tab, smallFile, { components: 28 });
});

test("figures save as SVG and PNG, and no view overflows a phone", async (context) => {
  const tab = await openTab(context, smallFile, { width: 375, height: 740 });
  await tab.waitFor('[data-figure="half-1"] svg');
  const svg = String(await tab.saved("SVG", '[data-figure="half-1"]'));
  assert.equal(svg.match(/<circle[^>]*opacity/g).length, 400);
  for (const text of ["Half 1", "Progenitor", "UMAP 1"]) assert.ok(svg.includes(text), text);
  assert.equal((await tab.saved("PNG", '[data-figure="map"]')).subarray(1, 4).toString(), "PNG");
  for (const view of ["Summary", "Data", "Coherence", "Genes", "Pseudotime", "Methods", "Paper"]) {
    await tab.view(view);
    assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), view);
  }
});
