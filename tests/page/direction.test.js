import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser, staticHost } from "../support/browser.js";
import { attempt } from "../support/command.js";
import { readText, scratch } from "../support/files.js";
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
  assert.match(stderr, /Pre-endocrine → Beta .* forward +10\/10/);

  const tab = await Tab.open(browser, `${host.url}#direction?only=direction`);
  await tab.drop(file);
  await tab.enter("refits", 4);
  for (const group of lineage) await tab.press(group, ".chips");
  await tab.press("Test this lineage");
  await tab.settled();
  assert.match(await tab.text('[aria-label="Lineage"] tbody tr:last-child'), /Pre-endocrine → Betaforward.*10\/10/);
  assert.equal(await tab.savedFromMenu("Lineage refits"), readText(out, "lineage.csv"));
  assert.equal(String(await tab.saved("Save as text")), readText(out, "lineage.txt"));
  assert.match(String(await tab.saved("SVG", '[data-figure="lineage"]')), /Count-split halves/);
  assert.deepEqual(tab.errors, []);
});
