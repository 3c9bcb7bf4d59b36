// The main job in WebKit, which stands in for Safari. Needs Debian's webkit2gtk-driver and xvfb.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { analyze } from "velosplit";
import { launchBrowser, staticHost } from "../support/browser.js";
import { denseCounts, small } from "../support/counts.js";
import { readText, scratch } from "../support/files.js";
import { h5adOf } from "../support/formats.js";
import { Tab } from "../support/page.js";

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function eventually(attempt) {
  for (let tries = 0; tries < 240; tries++) {
    const value = await attempt().catch(() => undefined);
    if (value) return value;
    await setTimeout(500);
  }
  return attempt();
}

const [host, port] = [await staticHost(), await freePort()];
const file = await h5adOf(await denseCounts(small));
const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], { detached: true, stdio: "ignore" });
after(() => {
  process.kill(-driver.pid);
  host.close();
});

async function post(path, body) {
  const response = await fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body: JSON.stringify(body) });
  const { value } = await response.json();
  if (value?.error) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

const { sessionId } = await eventually(() => post("/session", { capabilities: {} }));
const run = (script, ...args) => post(`/session/${sessionId}/execute/sync`, { script, args });

/** Opens the page anew, gives it a file, and waits for the Summary. */
async function opened(name, bytes) {
  await post(`/session/${sessionId}/url`, { url: `${host.url}?${name}` });
  await run(
    `const files = new DataTransfer();
    files.items.add(new File([Uint8Array.from(atob(arguments[1]), (letter) => letter.charCodeAt(0))], arguments[0]));
    Object.assign(document.querySelector("input"), { files: files.files }).dispatchEvent(new Event("change"));`,
    name,
    Buffer.from(bytes).toString("base64"),
  );
  await eventually(() =>
    run(`return !!document.querySelector('[data-state="done"] [data-figure="transitions"] svg, .failure')`),
  );
  assert.equal(await run(`return document.querySelector(".failure")?.textContent ?? ""`), "");
}

test("WebKit reads an .h5ad and gives Node's numbers", async () => {
  const out = scratch();
  await opened("counts.h5ad", readFileSync(file));
  await run(`URL.createObjectURL = (blob) => void blob.text().then((text) => { window.saved = text; });
    HTMLAnchorElement.prototype.click = () => {};
    [...document.querySelectorAll(".menu button")].find(({ textContent }) => textContent.startsWith("Cell table")).click();`);
  await analyze(file, { out });
  assert.equal(await eventually(() => run("return window.saved")), readText(out, "cells.csv"));
});

test("WebKit verifies an analysis that another browser saved", async (context) => {
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const example = "example=&example.scenario=stalled&example.cells=600&example.genes=150";
  const options =
    "conditions=condition&excludeGenes=gene-3&drawn=Some%3Dcell-1,cell-2&terminal=Mature&refits=3&resamples=9";
  const tab = await Tab.open(browser, `${host.url}#summary?${example}&${options}`);
  await tab.waitFor('.app[data-state="done"]');
  await opened("analysis.html", await tab.savedFromMenu("Analysis"));
  await run(
    `[...document.querySelectorAll("button")].find(({ textContent }) => textContent.startsWith("Verify")).click()`,
  );
  assert.match(await eventually(() => run(`return document.querySelector(".verdict")?.textContent`)), /^Verified: /);
});
