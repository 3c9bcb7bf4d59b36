import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { analyze, openReport } from "velosplit";
import { launchBrowser, staticHost } from "../support/browser.js";
import { denseCounts } from "../support/counts.js";
import { parseCsv, readText, reportText, scratch } from "../support/files.js";
import { fileOf, h5adOf } from "../support/formats.js";
import { assertAbove, assertNear, median, pearson, range, sum } from "../support/numbers.js";
import { Tab } from "../support/page.js";

const [browser, host] = [await launchBrowser(), await staticHost()];
const counts = await denseCounts({ simulation: { scenario: "stalled", cells: 600, genes: 120, depth: 6 } });
const scores = counts.cells.map((_, cell) => cell + 0.5);
const genotype = counts.cells.map((_, cell) => (cell % 2 ? "KO" : "WT"));
const input = await h5adOf(counts, { cell_type: counts.groups, genotype, score: scores });
const options = { only: ["direction"], map: "pca", components: 10 };
const address = `${host.url}#direction?only=direction&map=pca&components=10`;
const tab = await Tab.open(browser, address, { width: 1360, height: 900, hasTouch: true }, true);
after(async () => {
  await browser.close();
  host.close();
  assert.deepEqual(tab.errors, []);
});
await tab.drop(input);
await tab.waitFor('[data-figure="map"] svg');
await tab.settled();

const map = '[data-figure="map"]';
const { mouse, keyboard, touchscreen } = tab.page;
const plotted = async (own = tab, figure = map) => parseCsv(await own.saved("CSV", figure)).filter(({ cell }) => cell);
const cells = await plotted();
const whole = await view();

/** What the map shows, once it has been drawn again. */
async function view() {
  await tab.waitFor(`${map} .plot:not([data-moving])`);
  await tab.frames();
  return tab.page.$eval(`${map} .plot svg`, (svg) => {
    svg.scrollIntoView({ block: "center" });
    const [[left, right], [bottom, top]] = ["x", "y"].map((axis) => svg.scale(axis).domain);
    return { left, right, bottom, top, width: right - left };
  });
}

async function colourBy(text, title) {
  await tab.page.type(`${map} [name="colour"]`, `${text}\n`);
  await titled(title);
}

function titled(title, own = tab) {
  return own.page.waitForFunction(
    (wanted) => document.querySelector('[data-figure="map"] h3')?.textContent === wanted,
    {},
    title,
  );
}

const strokes = {
  async mouse([first, ...rest]) {
    await mouse.move(...first);
    await mouse.down();
    for (const spot of rest) await mouse.move(...spot);
    await mouse.up();
  },
  async touch([first, ...rest]) {
    const finger = await touchscreen.touchStart(...first.map(Math.round));
    for (const spot of rest) await finger.move(...spot.map(Math.round));
    await finger.end();
  },
};

const zoomings = {
  async mouse([x, y]) {
    await mouse.move(x, y);
    await mouse.wheel({ deltaY: -300 });
  },
  async touch([x, y]) {
    const [left, right] = [await touchscreen.touchStart(x - 30, y), await touchscreen.touchStart(x + 30, y)];
    for (const apart of [40, 50, 60]) {
      await left.move(x - apart, y);
      await right.move(x + apart, y);
    }
    await left.end();
    await right.end();
  },
};

const young = cells.filter(({ group }) => group === "Young");
const target = { x: median(young.map(({ x }) => x)), y: median(young.map(({ y }) => y)) };

test("the map takes the colours of a gene, a column of numbers or groups, or a result", async () => {
  const gene = 7;
  await colourBy("GENE-8", "Cells by spliced gene-8");
  const rows = range(600).map((cell) => counts.spliced.subarray(cell * 120, (cell + 1) * 120));
  const spliced = (await plotted()).map((row) => row.gene_8_spliced_normalised_counts);
  assertNear(
    pearson(
      spliced,
      rows.map((row) => row[gene] / sum(row)),
    ),
    1,
    1e-6,
  );
  await tab.page.select(`${map} select`, "excess");
  await titled("Cells by the excess of gene-8");
  await colourBy("score", "Cells by score");
  assert.deepEqual(
    (await plotted()).map(({ score }) => score),
    scores,
  );
  await colourBy("geno", "Cells by genotype");
  assert.equal(await tab.text(`${map} .legend`), "KOWT");
  await colourBy("local coh", "Cells by local coherence");
  await colourBy("ene-12", "Cells by local coherence");
  assert.match(
    await tab.text(`${map} [role="status"]`),
    /No gene, column or result is named “ene-12”\. The nearest: gene-12, gene-120\./,
  );
  await tab.press("Usual colours");
});

for (const device of ["mouse", "touch"]) {
  test(`by ${device}, the map zooms about a spot and pans, and a lasso selects what it encloses`, async () => {
    const spot = (await tab.spotOf("map", target)).map(Math.round);
    await zoomings[device](spot);
    await tab.waitFor(`${map} [aria-label="Zoom out"]`);
    assertNear(whole.width / (await view()).width, 2, 0.05, "zoom");
    assertNear(Math.hypot(...(await tab.spotOf("map", target)).map((own, axis) => own - spot[axis])), 0, 3, "drift");

    await strokes[device]([0, 20, 40, 60].map((by) => [spot[0] - by, spot[1] + by / 2]));
    await view();
    const [x, y] = await tab.spotOf("map", target);
    assertNear(Math.hypot(x - spot[0] + 60, y - spot[1] - 30), 0, 4, "pan");

    await tab.press("Lasso", map);
    const [middle, [edge]] = [
      await tab.spotOf("map", target),
      await tab.spotOf("map", { ...target, x: target.x + whole.width / 16 }),
    ];
    const corners = [
      [1, 0],
      [0, 1],
      [-1, 0],
      [0, -1],
      [0.99, 0],
    ];
    await strokes[device](corners.map((corner) => corner.map((own, axis) => middle[axis] + own * (edge - middle[0]))));
    const inside = cells.filter((cell) => Math.abs(cell.x - target.x) + Math.abs(cell.y - target.y) < whole.width / 16);
    assertAbove(inside.length, 20);
    assertNear(Number.parseInt(await tab.text(".picked"), 10), inside.length, 3, "cells");
    await tab.page.click(".picked");
    await tab.press("Show all", map);
    assert.deepEqual(await view(), whole);
  });
}

test("a tap selects a group, and keys zoom, pan and select, with arrows that follow", async () => {
  await touchscreen.tap(...(await tab.spotOf("map", young[0])).map(Math.round));
  assert.match(await tab.text(".picked"), /cells selected/);
  await tab.page.focus(`${map} .plot`);
  const arrows = () =>
    tab.page.$$eval(`${map} [aria-label="vector"] path`, (paths) => paths.map((path) => path.getBBox().height));
  const before = await arrows();
  await keyboard.press("+");
  const zoomed = await view();
  assertNear(whole.width / zoomed.width, 2, 0.01);
  assertNear(Math.max(...(await arrows())) / Math.max(...before), 1, 0.3, "an arrow's length");
  await keyboard.press("ArrowRight");
  const { left, right, bottom, top } = await view();
  assertAbove(left - zoomed.left, 0.05 * zoomed.width);
  await keyboard.press("Enter");
  await tab.frames();
  const inView = cells.filter(({ x, y }) => x >= left && x <= right && y >= bottom && y <= top);
  assert.equal(await tab.text(".picked"), `${inView.length} cells selected · Clear`);
  await keyboard.press("0");
  assert.deepEqual(await view(), whole);
});

test("a drawn group, an excluded gene and conditions hold in Undo, a link, a report and a saved analysis", async () => {
  const first = cells.find(({ group }) => group === "Progenitor");
  const [x, y] = await tab.spotOf("map", first);
  await strokes.mouse([
    [x - 40, y - 40],
    [x, y],
    [x + 40, y + 40],
  ]);
  await tab.frames();
  const count = Number.parseInt(await tab.text(".picked"), 10);
  await tab.page.type('[name="groupName"]', "<i>Mine</i>\n");
  await tab.settled();
  assert.equal(await tab.text(".picked"), `<i>Mine</i>: ${count} cells selected · Clear`);
  await tab.press("Drop");
  await tab.settled();
  assert.equal((await plotted()).length, 600 - count);
  await tab.press("Undo");
  await tab.view("Genes");
  const excluded = await tab.text("tbody th");
  await tab.page.click("tbody .exclude button");
  await tab.settled();
  assert.match(await tab.text(".quiet-notice"), new RegExp(`We excluded 1 gene \\(${excluded}\\)`));
  await tab.view("Summary");
  await tab.press("Compare the conditions");
  await tab.settled();
  assert.deepEqual(
    (await plotted(tab, '[data-figure="condition-2"]')).map(({ cell }) => cell),
    counts.cells.filter((_, cell) => cell % 2),
  );

  const [left, top] = await tab.spotOf("condition-2", target);
  await strokes.mouse([-40, 0, 40].map((by) => [left + by, top + by]));
  const [edge] = await tab.spotOf("condition-2", { ...target, x: target.x + 1 });
  const boxed = cells.filter((cell) =>
    ["x", "y"].every((axis) => Math.abs(cell[axis] - target[axis]) * (edge - left) < 40),
  );
  assertNear(Number.parseInt(await tab.text(".picked"), 10), boxed.length, 3, "cells of both conditions");
  await tab.page.click(".picked");

  const barcodes = parseCsv(await tab.savedFromMenu("Barcodes")).map(({ cell }) => cell);
  const out = scratch();
  await analyze(input, {
    ...options,
    drawn: [`<i>Mine</i>=${barcodes}`],
    excludeGenes: [excluded],
    conditions: "genotype",
    out,
  });
  const summary = readText(out, "summary.json");
  assert.equal(await tab.text(".lead"), JSON.parse(summary).conditions.sentence);
  assert.equal(await tab.savedFromMenu("Summary"), summary);
  const [report, analysis] = [await tab.savedReport(), await tab.savedFromMenu("Analysis")];
  assert.doesNotMatch(reportText(report), /cell-\d|id="counts/);

  const linked = await Tab.open(browser, tab.page.url(), undefined, true);
  await linked.drop(input);
  await linked.waitFor('[data-figure="condition-differences"]');
  await linked.settled();
  assert.equal(await linked.savedFromMenu("Summary"), summary);
  await linked.drop(fileOf("analysis.html", analysis));
  await linked.press("Verify");
  assert.match(await linked.text(".verdict"), /^Verified/);
  const opened = await Tab.open(
    browser,
    `${pathToFileURL(fileOf("report.html", report))}#direction?group.colour=spliced:gene-8&zoom=2_0.5_0.5`,
    undefined,
    true,
  );
  assert.match(await opened.text(`${map} figcaption`), /Colouring by gene-8 needs the counts/);
  await opened.waitFor(`${map} [aria-label="Zoom out"]`);
  assert.equal(await opened.savedFromMenu("Summary"), summary);
  assert.deepEqual([linked.errors, opened.errors], [[], []]);
});

test("saved files open with the maps' colours and zoom, but without the counts name no column", async () => {
  const opened = async (html, fragment = "#direction") => {
    const own = await Tab.open(browser, `${pathToFileURL(fileOf("saved.html", html))}${fragment}`, undefined, true);
    await own.waitFor(`${map} svg`);
    return own;
  };
  await tab.page.bringToFront();
  await tab.view("Direction");
  await view();
  await tab.page.click(`${map} [aria-label="Zoom in"]`);
  await view();
  await colourBy("score", "Cells by score");
  const zoom = new URLSearchParams(tab.page.url().split("?")[1]).get("zoom");
  const [report, analysis] = [await tab.savedReport(), await tab.savedFromMenu("Analysis")];
  assert.deepEqual((await openReport(fileOf("report.html", report))).looks, { zoom });
  await (await opened(report)).waitFor(`${map} [aria-label="Zoom out"]`);

  const linked = await opened(analysis, "#direction?group.colour=column:genotype");
  await titled("Cells by genotype", linked);
  assert.equal(await linked.page.$(`${map} [aria-label="Zoom out"]`), null);

  const dropped = await Tab.open(browser, `${host.url}#direction`, undefined, true);
  await dropped.drop(fileOf("analysis.html", analysis));
  await titled("Cells by score", dropped);
  await dropped.waitFor(`${map} [aria-label="Zoom out"]`);
  assert.deepEqual([linked.errors, dropped.errors], [[], []]);
});
