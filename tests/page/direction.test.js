import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, staticHost } from "../support/browser.js";
import { attempt } from "../support/command.js";
import { denseCounts } from "../support/counts.js";
import { readText, scratch } from "../support/files.js";
import { h5adOf } from "../support/formats.js";
import { Tab } from "../support/page.js";
import { needsShared, shared } from "../support/shared.js";

const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
after(() => Promise.all([browser.close(), host.close()]));

test("pancreas: the page and the command give the same table for the lineage to Beta", needsShared, async () => {
  const lineage = ["Ductal", "Ngn3 low EP", "Ngn3 high EP", "Pre-endocrine", "Beta"];
  const [file, out] = [shared("data/pancreas.h5ad"), scratch()];
  const { stderr } = attempt(
    "analyze",
    file,
    "--out",
    out,
    "--only",
    "direction",
    "--refits",
    4,
    "--lineage",
    lineage.join(","),
  );
  assert.match(stderr, /Ductal → Ngn3 low EP .* within the null/);
  assert.match(stderr, /Pre-endocrine → Beta .* forward +9 of 10 /);

  const tab = await Tab.open(browser, `${host.url}#direction?only=direction`);
  await tab.drop(file);
  await tab.enter("refits", 4);
  for (const group of lineage) await tab.press(group, ".chips");
  await tab.press("Test this lineage");
  await tab.settled();
  assert.match(
    await tab.text('[aria-label="Lineage"] tbody tr:last-child'),
    /Pre-endocrine → Betaforward.*9 of 104 of 4/,
  );
  assert.equal(await tab.savedFromMenu("Lineage refits"), readText(out, "lineage.csv"));
  assert.equal(String(await tab.saved("Save as text")), readText(out, "lineage.txt"));
  assert.match(String(await tab.saved("SVG", '[data-figure="lineage"]')), /Count-split halves/);
  assert.deepEqual(tab.errors, []);
});

test("at rest the arrows are muted and the order is unoriented, until the offered clock sets the root", async () => {
  const counts = await denseCounts({ simulation: { scenario: "resting-states", cells: 500, genes: 200, depth: 4 } });
  const day = counts.groups.map((group) => `day ${["Progenitor", "Transition", "Young", "Mature"].indexOf(group)}`);
  const tab = await Tab.open(browser, `${host.url}#direction?seeds=1&refits=2&resamples=2&map=pca`);
  await tab.drop(await h5adOf(counts, { cell_type: counts.groups, day }));
  await tab.waitFor('[data-figure="signal"] svg');
  await tab.settled();
  assert.match(await tab.text(".lead"), /finds no directed signal/);
  const arrows = () =>
    tab.page.$$eval('[data-figure="map"] [aria-label="vector"] path', (paths) => ({
      shapes: paths.map((path) => path.getAttribute("d")).join(),
      opacities: [...new Set(paths.map((path) => Number(getComputedStyle(path).strokeOpacity)))],
    }));
  const muted = await arrows();
  assert.ok(muted.opacities.length === 1 && muted.opacities[0] < 0.5);
  const choose = async (label, value) => {
    const select = await tab.page.waitForSelector(`::-p-xpath(//label[starts-with(., "${label}")]/select)`);
    await select.select(value);
    await tab.frames();
    return arrows();
  };
  assert.deepEqual(await choose("Mute", "nowhere"), { ...muted, opacities: [1] });
  const shapes = [muted, await choose("Field", "resting"), await choose("Field", "excess")].map((own) => own.shapes);
  assert.equal(new Set(shapes).size, 3);

  await tab.view("Pseudotime");
  assert.match(await tab.text(".lead"), /^The order is unoriented/);
  assert.match(await tab.text("main"), /Where does the process start\?/);
  await tab.press("Use “day” as the clock");
  await tab.settled();
  assert.match(await tab.text(".lead"), /^Over 2 refits.*the earliest cells by “day”/);
  assert.match(await tab.text("main"), /calls 0 with the clock and 0 against it\./);
  await tab.view("Direction");
  assert.match(await tab.text('[aria-label="Clock"] tbody tr'), /day 0 to day 1no/);
  assert.deepEqual(tab.errors, []);
});
