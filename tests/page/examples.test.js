import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { after, test } from "node:test";
import { analyze } from "velosplit";
import { root } from "../../scripts/shell.js";
import { launchBrowser, staticHost } from "../support/browser.js";
import { builtCommand } from "../support/command.js";
import { denseCounts, small } from "../support/counts.js";
import { scratch } from "../support/files.js";
import { fileOf, folderOf, h5adOf, starsoloFiles } from "../support/formats.js";

const site = scratch();
cpSync(join(root, "examples"), site, { recursive: true });
symlinkSync(join(root, "dist/page"), join(site, "velosplit"));
const [browser, host] = await Promise.all([launchBrowser(), staticHost(site)]);
after(() => Promise.all([browser.close(), host.close()]));

const counts = await denseCounts(small);
const file = await h5adOf(counts);

test("page.html gives the library's numbers", async () => {
  const page = await browser.newPage();
  await page.goto(`${host.url}page.html`);
  await (await page.$("input")).uploadFile(file);
  await page.waitForFunction(() => document.querySelector("output").value);
  const { replicate } = (await analyze(file, { only: ["coherence"], seeds: 2 })).findings.coherence.stochastic;
  assert.match(
    await page.$eval("output", ({ value }) => value),
    new RegExp(`^Coherence ${replicate.median.toFixed(3)}`),
  );
  await page.close();
});

test("quantifier.sh writes a report, which article.html shows in a frame", async () => {
  const command = fileOf("velosplit", `#!/bin/sh\nexec "${process.execPath}" "${builtCommand}" "$@"\n`);
  chmodSync(command, 0o755);
  const env = { ...process.env, PATH: dirname(command) + delimiter + process.env.PATH };
  execFileSync(join(site, "quantifier.sh"), [folderOf(starsoloFiles(counts))], { cwd: site, env, stdio: "pipe" });
  const page = await browser.newPage();
  await page.goto(`${host.url}article.html`);
  const frame = await (await page.$("iframe")).contentFrame();
  const heading = await frame.waitForSelector('[data-figure="map"] h3');
  assert.equal(await heading.evaluate(({ textContent }) => textContent), "Cells by pseudotime");
  await page.close();
});

test("outside-method.js scores its own method below a smoothed one", () => {
  const printed = execFileSync(process.execPath, [join(root, "examples/outside-method.js"), file, scratch()], {
    encoding: "utf8",
  });
  const [builtIn, own] = ["stochastic", "unsmoothed"].map((name) =>
    Number(new RegExp(`${name}: coherence (\\S+),`).exec(printed)[1]),
  );
  assert.ok(builtIn > own, printed);
});
