// The main job in WebKit, which stands in for Safari. Needs Debian's webkit2gtk-driver and xvfb.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { analyze } from "velosplit";
import { staticHost } from "../support/browser.js";
import { denseCounts, small } from "../support/counts.js";
import { readText, scratch } from "../support/files.js";
import { h5adOf } from "../support/formats.js";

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

test("WebKit reads an .h5ad and gives Node's numbers", async (context) => {
  const [host, port, file, out] = [
    await staticHost(),
    await freePort(),
    await h5adOf(await denseCounts(small)),
    scratch(),
  ];
  const driver = spawn("xvfb-run", ["-a", "WebKitWebDriver", `--port=${port}`], { detached: true, stdio: "ignore" });
  context.after(() => {
    process.kill(-driver.pid);
    host.close();
  });
  const post = async (path, body) => {
    const { value } = await (
      await fetch(`http://127.0.0.1:${port}${path}`, { method: "POST", body: JSON.stringify(body) })
    ).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  const { sessionId } = await eventually(() => post("/session", { capabilities: {} }));
  const run = (script, ...args) => post(`/session/${sessionId}/execute/sync`, { script, args });
  await post(`/session/${sessionId}/url`, { url: host.url });
  await run(
    `const files = new DataTransfer();
    files.items.add(new File([Uint8Array.from(atob(arguments[0]), (letter) => letter.charCodeAt(0))], "counts.h5ad"));
    Object.assign(document.querySelector("input"), { files: files.files }).dispatchEvent(new Event("change"));`,
    readFileSync(file, "base64"),
  );
  await eventually(() =>
    run(`return !!document.querySelector('[data-state="done"] [data-figure="transitions"] svg, .failure')`),
  );
  assert.equal(await run(`return document.querySelector(".failure")?.textContent ?? ""`), "");
  await run(`URL.createObjectURL = (blob) => void blob.text().then((text) => { window.saved = text; });
    HTMLAnchorElement.prototype.click = () => {};
    [...document.querySelectorAll(".menu button")].find(({ textContent }) => textContent.startsWith("Cell table")).click();`);
  await analyze(file, { out });
  assert.equal(await eventually(() => run("return window.saved")), readText(out, "cells.csv"));
});
