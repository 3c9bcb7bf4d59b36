// Links, lessons, and use without a mouse or without SIMD.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchBrowser, staticHost } from "../support/browser.js";
import { denseCounts, small } from "../support/counts.js";
import { h5adOf } from "../support/formats.js";
import { assertAbove, assertNear } from "../support/numbers.js";
import { Tab } from "../support/page.js";

const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
after(() => Promise.all([browser.close(), host.close()]));

const example = "example=&example.cells=400&example.genes=150&seeds=2&refits=3&resamples=10";
const axe = readFileSync(fileURLToPath(import.meta.resolve("axe-core/axe.min.js")), "utf8");

async function opened(context, fragment, viewport) {
  const tab = await Tab.open(browser, host.url + fragment, viewport);
  context.after(async () => {
    await tab.page.close();
    assert.deepEqual(tab.errors, []);
  });
  await tab.settled();
  return tab;
}

async function seriousFaults(tab) {
  await tab.page.evaluate(axe);
  const { violations } = await tab.page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`);
}

test("a link reproduces a figure, with its options and choices", async (context) => {
  const tab = await opened(context, `#pseudotime?${example}`);
  await tab.page.select('[name="root"]', "Mature A");
  await tab.settled();
  await tab.page.type('[data-figure="map"] [name="colour"]', "group\n");
  await tab.press("Transition", '[data-figure="map"]');
  await tab.view("Methods");
  await tab.view("Pseudotime");
  const figure = await tab.saved("SVG", '[data-figure="map"]');
  const link = await tab.page.evaluate(() => location.hash);
  assert.match(link, /^#pseudotime\?.*group=Transition.*root=Mature\+A/);
  const again = await opened(context, link);
  assert.equal(String(await again.saved("SVG", '[data-figure="map"]')), String(figure));
});

test("axe finds no serious fault on the opening page, in any view or in the dialog", async (context) => {
  assert.deepEqual(await seriousFaults(await opened(context, "")), []);
  const tab = await opened(context, `#data?${example}&markers=5`);
  for (const view of ["Summary", "Data", "Coherence", "Direction", "Genes", "Pseudotime", "Methods", "Paper"]) {
    await tab.view(view);
    if (view === "Genes") await tab.waitFor('[data-figure="cell-velocities"] svg');
    assert.deepEqual(await seriousFaults(tab), [], view);
  }
  await tab.press("Save", ".masthead");
  await tab.press("Report", ".menu");
  assert.deepEqual(await seriousFaults(tab), []);
});

test("the keyboard alone starts an analysis, picks a group and saves a table", async (context) => {
  const tab = await opened(context, "#coherence?seeds=1&only=coherence");
  const reach = async (label) => {
    for (let presses = 0; presses < 60; presses++) {
      await tab.page.keyboard.press("Tab");
      if (
        await tab.page.evaluate(
          (text) => document.activeElement !== document.body && document.activeElement.textContent.startsWith(text),
          label,
        )
      )
        return tab.page.keyboard.press("Enter");
    }
    assert.fail(`Tab never reaches ${label}`);
  };
  await reach("Try the example");
  await tab.settled();
  await tab.page.focus(".masthead a");
  await reach("Save");
  await reach("Cell table");
  await tab.page.waitForFunction(() => window.saved);
  await tab.page.focus('[data-figure="map"] select');
  await tab.page.keyboard.press("ArrowUp");
  await tab.frames();
  await reach("Progenitor");
  assert.match(await tab.text(".picked"), /^Progenitor/);
});

test("on a phone, touch picks a group, and no view is wider than the screen", async (context) => {
  const tab = await opened(context, `#data?${example}`, { width: 360, height: 740, hasTouch: true });
  await tab.page.tap('[data-figure="map"] .legend button');
  assert.match(await tab.text(".picked"), /^Progenitor/);
  for (const view of ["summary", "paper", "coherence", "direction", "genes", "pseudotime", "methods", "data"]) {
    await tab.page.tap(`.tabs [href="#${view}"]`);
    await tab.waitFor(`.tabs [href="#${view}"][aria-current]`);
    await tab.frames();
    assertAbove(360, await tab.page.evaluate(() => document.documentElement.scrollWidth), view);
  }
});

test("a browser without SIMD is told what it needs", async (context) => {
  const tab = await opened(context, "");
  await tab.page.evaluate(() => {
    WebAssembly.validate = () => false;
  });
  await tab.press("Try the example");
  assert.match(await tab.text(".failure"), /needs WebAssembly with SIMD.*Safari/);
});

test("each lesson's simulation shows what its words say", async (context) => {
  const tab = await opened(context, "#lessons");
  const readings = [];
  for (let step = 0; step < 21; step++) {
    await tab.waitFor('.lessons[aria-busy="false"] figure svg');
    readings.push(
      [...(await tab.text(".reading")).replaceAll("−", "-").matchAll(/-?\d+(\.\d+)?/g)].map(([text]) => Number(text)),
    );
    if (step % 3 === 0) assert.deepEqual(await seriousFaults(tab), []);
    if (step < 20) await tab.press("Next");
  }
  context.diagnostic(JSON.stringify(readings));
  const [portrait, split, smooth, correct, uncertainty, ranks, rest] = [0, 3, 6, 9, 12, 15, 18].map((at) =>
    readings.slice(at, at + 3),
  );
  assertNear(portrait[0][0] / portrait[0][1], 1, 0.3, "slope");
  for (const [real, cellAware] of split) assertNear(cellAware, real, 0.12, "cell-aware");
  assertNear(split[0][3], split[0][0], 0.1, "poisson, with no more noise");
  assertAbove(split[1][3] - split[1][0], 0.1, "poisson, with more noise");
  assertAbove(split[2][0] - split[2][2], 0.1, "paper");
  for (const [local, replicate, shuffled] of smooth) assert.ok(local > 0.3 && replicate - shuffled < 0.05);
  assert.ok(correct[1][0] > correct[0][0] && correct[1][1] < -0.5);
  assert.ok(uncertainty.every(([estimate, truth]) => estimate * truth > 0));
  assert.ok(ranks[0][1] === 0 && ranks[2][1] > 0);
  const [[coherence, shuffled, twin, signal], , [, , , movingSignal]] = rest;
  assert.ok(coherence > shuffled + 0.15 && Math.abs(coherence - twin) < 0.15 && signal < 1.5 && movingSignal > 5);
});

test("the readings of the lessons on correctness and on rest are true at every stop", async (context) => {
  const tab = await opened(context, "#lessons");
  const readingAt = async (lesson, stop) => {
    await tab.page.goto(`${host.url}#lessons?lesson=${lesson}&step=3&slider1=${stop}`);
    await tab.frames();
    await tab.waitFor('.lessons[aria-busy="false"] figure svg');
    return tab.text(".reading");
  };
  for (const depth of [1, 2, 4, 8, 16, 32]) {
    const reading = await readingAt("correct", depth);
    const coherence = Number(/cosine of (\S+),/.exec(reading)[1].replace("−", "-"));
    assert.match(reading, /truth is −0.*Shuffled cells give .* twin/);
    assert.equal(/hardly agree/.test(reading), coherence < 0.2, reading);
  }
  assert.match(await readingAt("resting", 0), /no movement is found/);
  assert.match(await readingAt("resting", 1), /found to move/);
});

test("a lesson's link leaves the analysis alone, and another example's link replaces it", async (context) => {
  const tab = await opened(context, `#coherence?${example}`);
  const go = async (fragment) => {
    await tab.page.evaluate((hash) => location.assign(hash), fragment);
    await tab.settled();
  };
  const summary = await tab.savedFromMenu("Summary");
  await go("#lessons?lesson=smooth&step=2");
  assert.match(await tab.text("h1"), /^Smooth/);
  await tab.press("Back to the analyser");
  assert.equal(await tab.savedFromMenu("Summary"), summary);
  assert.doesNotMatch(await tab.page.evaluate(() => location.hash), /lesson/);
  await go(`#coherence?${example}&example.scenario=no-dynamics`);
  const { group_column, options } = JSON.parse(await tab.savedFromMenu("Summary"));
  assert.deepEqual([group_column, options.seeds], [null, 2]);
});

test("a link's options wait through a file that they do not suit", async (context) => {
  const tab = await opened(context, "#coherence?only=coherence&seeds=1&root=Progenitor");
  const counts = await denseCounts(small);
  await tab.drop(await h5adOf(counts, { cell_type: counts.groups.map((name) => `other ${name}`) }));
  assert.match(await tab.text(".failure"), /Progenitor.*Use the defaults/);
  await tab.drop(await h5adOf(counts, { cell_type: counts.groups }));
  await tab.waitFor('[data-state="done"]');
  const { options } = JSON.parse(await tab.savedFromMenu("Summary"));
  assert.deepEqual([options.root, options.seeds], ["Progenitor", 1]);
});
