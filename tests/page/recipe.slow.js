// The screen, the address, a report and Undo all follow from one recipe.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { analyze } from "velosplit";
import { launchBrowser, staticHost } from "../support/browser.js";
import { denseCounts, layers } from "../support/counts.js";
import { readText, reportText, scratch } from "../support/files.js";
import { barcode, fileOf, gmtOf, h5adOf, lines, loomOf } from "../support/formats.js";
import { range } from "../support/numbers.js";
import { Tab } from "../support/page.js";
import { generator } from "../support/random.js";
import { needsShared, shared } from "../support/shared.js";

const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
after(() => Promise.all([browser.close(), host.close()]));

const simulation = { scenario: "lineage", cells: 210, genes: 70, depth: 10 };
const { groups, ...counts } = { ...(await denseCounts({ simulation })), cells: range(210).map(barcode) };
const file = h5adOf({ ...counts, ambiguous: counts.unspliced.map((count) => count % 2) }, { cell_type: groups });
const looms = range(3).map((sample) =>
  loomOf(`patient-${"ABC"[sample]}.loom`, {
    genes: counts.genes,
    cells: counts.cells.slice(70 * sample, 70 * sample + 70),
    ...Object.fromEntries(layers.map((layer) => [layer, counts[layer].slice(4900 * sample, 4900 * (sample + 1))])),
  }),
);
const tableText = (column) => lines([["barcode", column], ...counts.cells.map((name, cell) => [name, groups[cell]])]);
const quick = "map=pca&refits=2&resamples=3&seeds=2";
const example = `example=&example.cells=200&example.depth=10&example.genes=70&example.scenario=lineage&${quick}`;

async function opened(context, address, ...files) {
  const tab = await Tab.open(browser, address.startsWith("#") ? host.url + address : address);
  context.after(async () => {
    await tab.page.close();
    assert.deepEqual(tab.errors, []);
  });
  if (files.length > 0) await tab.drop(...files);
  await tab.settled();
  return tab;
}

/** Does something, and waits for its results. */
async function done(tab, action) {
  await action;
  await tab.settled();
  assert.equal(await tab.page.$eval(".failure", (failure) => failure.textContent).catch(() => ""), "");
}

const fragment = (tab) => tab.page.evaluate(() => location.hash);
const summary = (tab) => tab.savedFromMenu("Summary");
const back = (tab) => tab.page.evaluate(() => history.back()).then(() => tab.frames());
const select = (tab, name, value) => done(tab, tab.page.select(`[name="${name}"]`, value));
const tick = (tab, name, value) =>
  done(
    tab,
    tab.page.$eval(`[name="${name}"][value="${value}"]`, (box) => box.click()),
  );
const reportUrl = (html) => pathToFileURL(fileOf("report.html", html)).href;

async function assertVerified(tab) {
  await tab.press("Verify");
  assert.match(await tab.text(".verdict"), /^Verified: .*identical\.$/);
}

test("Back changes only the view, and Undo brings back options, files and the example", async (context) => {
  const tab = await opened(context, `#coherence?${example}`);
  const ofExample = await summary(tab);
  await tab.view("Data");
  await done(tab, tab.drop(file));
  await tab.view("Pseudotime");
  await select(tab, "root", "Mature");
  const mine = await summary(tab);
  for (const view of ["data", "coherence"]) {
    await done(tab, back(tab));
    assert.equal(await fragment(tab), `#${view}?root=Mature`);
  }
  assert.equal(await summary(tab), mine);

  await tab.press("Example");
  await tab.press("Cancel");
  await done(tab, tab.press("Undo"));
  while (!(await fragment(tab)).includes("example.cells=200")) await done(tab, tab.press("Undo"));
  assert.equal(await summary(tab), ofExample);
  for (const _ of [1, 2]) await done(tab, tab.press("Redo"));
  assert.equal(await summary(tab), mine);
  // Its workers were ended meanwhile.
  await done(tab, tab.enter("seeds", 1));
  assert.equal(await fragment(tab), "#coherence?root=Mature&seeds=1");
});

test("reading options are in the address, the paragraph and a report, and keep the other options", async (context) => {
  const tab = await opened(context, `#data?leaveOut=Young&${quick}`, file);
  await select(tab, "ambiguous", "spliced");
  await done(tab, tab.enter("minCounts", 1100));
  const [address, found] = [await fragment(tab), await summary(tab)];
  assert.equal(address, "#data?ambiguous=spliced&leaveOut=Young&map=pca&minCounts=1100&refits=2&resamples=3&seeds=2");
  const { cells } = JSON.parse(found);
  assert.ok(cells < 200);
  assert.match(
    await tab.savedFromMenu("Methods"),
    new RegExp(`analysed ${cells} of 210 cells.*added to spliced.*${210 - cells} with fewer than 1100 molecules`),
  );
  const report = await opened(context, reportUrl(await tab.savedReport()), file);
  await assertVerified(report);
  assert.equal(await summary(await opened(context, address, file)), found);
});

test(
  "a report of sub300 verifies with its loom, and with its groups in another order",
  needsShared,
  async (context) => {
    const [h5ad, loom] = ["h5ad/sub300_anndata0.13_csr_gzip.h5ad", "loom/sub300_loompy3.loom"].map((name) =>
      shared(`data/formats/${name}`),
    );
    const out = scratch();
    const { groups: own } = await analyze(h5ad, {
      seeds: 2,
      refits: 2,
      resamples: 3,
      topGenes: 200,
      root: "Ductal",
      lineage: ["Ductal,Ngn3 low EP"],
      out,
    });
    assert.notDeepEqual(own.names, own.names.toSorted());
    await assertVerified(await opened(context, reportUrl(readText(out, "report.html")), loom));
  },
);

test("a default report names no sample's file, says that it has results by sample, and verifies", async (context) => {
  const tab = await opened(context, `#data?groups=sample&root=patient-A&${quick}`, ...looms);
  await tick(tab, "keep", "patient-B");
  const html = await tab.savedReport();
  assert.doesNotMatch(reportText(html), /patient-[ABC]/);
  assert.match(html, /dropping sample=Sample 2.*Results for each of the 3 samples/s);
  await assertVerified(await opened(context, reportUrl(html), ...looms));
});

test("a saved analysis keeps its gene sets and options, and an address waits for its gene sets", async (context) => {
  const sets = gmtOf(30);
  const tab = await opened(context, `#methods?${quick}`, file);
  await done(tab, tab.drop(sets));
  await done(
    tab,
    tab.page.$eval('[aria-label="set 1 is a positive control"]', (button) => button.click()),
  );
  const [address, found, saved] = [await fragment(tab), await summary(tab), await tab.savedFromMenu("Analysis")];

  const linked = await opened(context, address, file);
  assert.match(await linked.text(".notice"), /names the gene sets "set 1"/);
  await done(linked, linked.drop(sets));
  assert.equal(await summary(linked), found);

  const again = await opened(context, "#pseudotime?seeds=4", fileOf("saved.html", saved));
  assert.equal(await summary(again), found);
  await assertVerified(again);
  await done(again, again.enter("refits", 3));
  assert.deepEqual(JSON.parse(await summary(again)).pathways, JSON.parse(found).pathways);
  await again.press("Example");
  await again.waitFor(".badge");
  assert.equal(await fragment(again), "#pseudotime?example=");
});

test("a table joins the open counts while they are read, after a refused file, and when it is saved again", async (context) => {
  const table = fileOf("types.csv", tableText("first"));
  const tab = await opened(context, `#data?${quick}`);
  await tab.drop(file);
  await done(tab, tab.drop(table));
  assert.match(await tab.text(".joined"), /types.csv gives first/);
  await tab.drop(
    h5adOf({ cells: counts.cells, genes: counts.genes, spliced: counts.spliced, other: counts.unspliced }),
  );
  assert.match(await tab.text(".failure"), /no unspliced layer/);
  await done(tab, tab.drop(fileOf("more.csv", tableText("second"))));
  await tab.choose(".masthead input:not([webkitdirectory])", table);
  writeFileSync(table, tableText("third"));
  await select(tab, "ambiguous", "spliced");
  await tab.choose(".masthead input:not([webkitdirectory])", table);
  const joined = await tab.page.$$eval(".joined > p", (all) => all.map((one) => one.textContent.split(". ")[0]));
  assert.deepEqual(joined, ["more.csv gives second", "types.csv gives third"]);
});

test("a file that fails to open during a run leaves that run and its address", async (context) => {
  const tab = await opened(context, `#coherence?${example}`);
  await tab.enter("seeds", 12);
  await tab.drop(fileOf("cut.h5ad", readFileSync(file).subarray(0, 3000)));
  await tab.waitFor(".failure");
  await tab.settled();
  assert.match(await fragment(tab), /example=.*seeds=12/);
  assert.equal(JSON.parse(await summary(tab)).coherence.stochastic.seeds.length, 12);
});

test("samples and tables can be renamed, replaced, removed and added, in a reopened analysis too", async (context) => {
  const parts = (own) => own.page.$$eval(".parts label.field input", (all) => all.map(({ value }) => value));
  const rename = async (own, at, name) => {
    const input = (await own.page.$$(".parts label.field input"))[at];
    await input.evaluate((element) => element.select());
    await done(own, input.type(`${name}\n`));
  };
  const remove = (own, name) =>
    done(
      own,
      own.page.$eval(`[aria-label="Remove ${name}"]`, (button) => button.click()),
    );
  const tab = await opened(context, `#data?${quick}`, looms[0], looms[1], fileOf("types.csv", tableText("kind")));
  await rename(tab, 0, "control");
  await tab.choose('[aria-label="Replace patient-B"]', looms[2]);
  assert.deepEqual(await parts(tab), ["control", "patient-C", "types.csv"]);

  const again = await opened(context, "#data", fileOf("saved.html", await tab.savedFromMenu("Analysis")));
  assert.deepEqual(await parts(again), ["control", "patient-C", "kind"]);
  await rename(again, 1, "treated");
  await remove(again, "kind");
  await again.choose(".parts ~ .row input:not([webkitdirectory])", looms[1]);
  await remove(again, "control");
  assert.deepEqual(await parts(again), ["treated", "patient-B"]);
  const { input, samples } = JSON.parse(await summary(again));
  const direct = await analyze([looms[2], looms[1]], { only: ["coherence"], seeds: 1, map: "pca" });
  assert.deepEqual([input.checksum, Object.keys(samples.by_sample)], [direct.input.checksum, ["patient-B", "treated"]]);
});

test("nothing is refused over a setting that is not on screen, and a gene's link shows that gene", async (context) => {
  const tab = await opened(context, `#pseudotime?${example}&topGenes=30&trajectory=velocity&end=Mature`);
  await select(tab, "trajectory", "diffusion");
  await select(tab, "root", "Mature");
  const before = JSON.parse(await summary(tab));
  await tab.view("Genes");
  await done(tab, tab.page.select(".toolbar .choice select", "dynamical"));
  const { flows, pseudotime, intervals } = JSON.parse(await summary(tab));
  assert.deepEqual([flows, pseudotime, intervals.method], [before.flows, before.pseudotime, "dynamical"]);
  await (await tab.waitFor('[aria-label="Genes"] tbody button')).click();
  await tab.page.waitForFunction(() => location.hash.includes("pick="));
  await done(tab, tab.view("Data"));
  await tick(tab, "keep", "Mature");
  assert.doesNotMatch(await fragment(tab), /pick=|root=/);
  await tab.view("Coherence");
  assert.deepEqual(await tab.page.$$eval('[name="leaveOut"]', (all) => all.map(({ value }) => value)), [
    "Progenitor",
    "Transition",
    "Young",
  ]);

  const { findings, geneNames } = await analyze(
    { simulation: { ...simulation, cells: 200 } },
    { topGenes: 30, only: ["coherence"], seeds: 1, map: "pca" },
  );
  const unfitted = geneNames.find((_, gene) => !findings.genes.fitted.includes(gene));
  const linked = await opened(context, `#genes?${example}&topGenes=30&gene=${unfitted}`);
  assert.match(
    await linked.text(".figures + .notice"),
    new RegExp(`^${unfitted} is not a velocity gene: it is not among`),
  );
  assert.ok((await linked.text('[data-figure="portrait"]')).includes(unfitted));
});

test("an export shows its progress and can be cancelled, and a stopped engine starts again", async (context) => {
  const tab = await opened(context, "#coherence");
  await tab.page.evaluate(() => {
    window.Worker = class extends Worker {
      constructor(url, options) {
        super(url, options);
        if (options.name === "coordinator") window.coordinator = this;
      }
    };
  });
  await done(
    tab,
    tab.page.evaluate((own) => (location.hash = own), `#coherence?${example}`),
  );
  await tab.press("Save", ".masthead");
  const stage = await tab.page.evaluate(async () => {
    [...document.querySelectorAll(".menu button")]
      .find((button) => button.textContent.includes("results.h5ad"))
      .click();
    await new Promise((resolve) => setTimeout(resolve));
    const bar = document.querySelector(".progress");
    bar.querySelector("button").click();
    return bar.textContent;
  });
  assert.match(stage, /^Saving results.h5ad/);
  await tab.settled();
  assert.equal(await tab.page.evaluate(() => window.saved), undefined);

  await tab.page.evaluate(() => window.coordinator.terminate());
  assert.match(await tab.text(".failure"), /engine stopped unexpectedly/);
  await done(tab, tab.enter("seeds", 3));
  assert.equal(JSON.parse(await summary(tab)).coherence.stochastic.seeds.length, 3);
});

test("after any walk through the controls, Back, Undo, reload and saving, the screen is what its address gives", async (context) => {
  const { pick } = generator(4);
  let tab = await opened(context, `#coherence?${quick}`, file);
  const anyControl = async () => {
    await tab.view(pick(["Data", "Coherence", "Direction", "Pseudotime"]));
    const controls = await tab.page.$$(
      ".fields :is(select, [type=checkbox])[name]:not([name=spliced], [name=unspliced], :disabled)",
    );
    const control = pick(controls);
    const values = await control.$$eval("option:not(:checked)", (all) => all.map(({ value }) => value));
    await (values.length > 0 ? control.select(pick(values)) : control.evaluate((box) => box.click()));
  };
  const pressed = (label) => () =>
    tab.page.$$eval(".masthead button", (all, text) => all.find((own) => own.textContent === text)?.click(), label);
  const moves = [
    ...new Array(6).fill(anyControl),
    () => anyControl().then(anyControl),
    pressed("Undo"),
    pressed("Undo"),
    pressed("Redo"),
    async () => {
      await tab.view("Methods");
      await tab.view("Data");
      await back(tab);
    },
    async () => {
      tab = await opened(context, await fragment(tab), file);
    },
  ];
  for (const step of range(24)) {
    await pick(moves)();
    await tab.settled();
    if (step % 4 < 3) continue;
    const [address, found, saved] = [await fragment(tab), await summary(tab), await tab.savedFromMenu("Analysis")];
    assert.equal(await summary(await opened(context, address, file)), found, address);
    const reopened = await opened(context, "#data", fileOf("saved.html", saved));
    await assertVerified(reopened);
    assert.equal(await summary(reopened), found, address);
    await tab.page.bringToFront();
  }
});
