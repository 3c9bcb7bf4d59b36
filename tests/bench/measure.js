// Runs one job in a fresh process or browser, and notes its time and peak memory.
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { root } from "../../scripts/shell.js";
import { launchBrowser, staticHost } from "../support/browser.js";
import { sum } from "../support/numbers.js";
import { Tab } from "../support/page.js";
import { peerPython } from "../support/peer.js";
import { shared } from "../support/shared.js";

/** Of a process and all that it started, without files mapped from disk. Linux only. */
function gigabytesOf(pid) {
  try {
    const kilobytes = readFileSync(`/proc/${pid}/status`, "utf8").matchAll(/^Rss(?:Anon|Shmem):\s+(\d+)/gm);
    const children = readdirSync(`/proc/${pid}/task`).flatMap((thread) =>
      readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").split(" ").filter(Boolean),
    );
    return sum([...kilobytes].map(([, size]) => size / 1e6)) + sum(children.map(gigabytesOf));
  } catch {
    // It has just ended.
    return 0;
  }
}

async function withPeak(pid, work) {
  let gigabytes = 0;
  const timer = setInterval(() => {
    gigabytes = Math.max(gigabytes, gigabytesOf(pid));
  }, 200);
  return { ...(await work.finally(() => clearInterval(timer))), gigabytes };
}

function lastJsonLine(program, args) {
  const running = promisify(execFile)(program, args.map(String), { maxBuffer: 2 ** 28 });
  return withPeak(
    running.child.pid,
    running.then(({ stdout }) => JSON.parse(stdout.trim().split("\n").at(-1))),
  );
}

/** Its own printed seconds, which leave out imports and reading. */
export function onPeer(...args) {
  return lastJsonLine(peerPython(), [shared("peer/scvelo_workflow.py"), ...args]);
}

export function onNode(input, job) {
  return lastJsonLine(process.execPath, [join(root, "tests/bench/job.js"), input, JSON.stringify(job)]);
}

/** As the user waits for it: with start-up, reading and writing. */
export async function asCommand(name, input, flags) {
  const folder = mkdtempSync(join(tmpdir(), "velosplit-bench-"));
  const workers = name === "pack" ? [] : ["--workers", 2];
  const args = [
    join(root, "dist/node/cli.js"),
    name,
    ...[input].flat(),
    ...workers,
    "--out",
    join(folder, "out"),
    ...flags,
  ];
  const started = performance.now();
  const running = promisify(execFile)(process.execPath, args.map(String));
  const timed = running.then(() => ({ seconds: (performance.now() - started) / 1000 }));
  return withPeak(running.child.pid, timed).finally(() => rmSync(folder, { recursive: true }));
}

/** Clicks every view, fold and key in turn. Returns the longest wait for a frame after any, and what was clicked. */
async function slowestClick(tab) {
  return tab.page.evaluate(async () => {
    let slowest = { seconds: 0 };
    const click = async (element) => {
      let before = performance.now();
      element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
      for (let frame = 0; frame < 30; frame++) {
        await new Promise(requestAnimationFrame);
        const seconds = (performance.now() - before) / 1000;
        if (seconds > slowest.seconds) slowest = { seconds, on: element.textContent };
        before = performance.now();
      }
    };
    for (const view of document.querySelectorAll("nav a")) {
      await click(view);
      for (const fold of document.querySelectorAll(".fold:not([open]) > summary")) await click(fold);
      const key = () => document.querySelector(".legend button");
      for (let turn = 0; turn < 2 && key(); turn++) await click(key());
    }
    return slowest;
  });
}

/** Zooms the main map in and out with the wheel. Returns the longest frame during a turn, and once it has paused. */
async function zoomFrames(tab) {
  await tab.view("Direction");
  await tab.waitFor('[data-figure="map"] .plot svg');
  await setTimeout(3000);
  return tab.page.$eval('[data-figure="map"] .plot', async (plot) => {
    const longest = { "frame while zooming": 0, "frame to redraw": 0 };
    const { left, top, width, height } = plot.getBoundingClientRect();
    const turn = { clientX: left + width / 2, clientY: top + height / 2, cancelable: true };
    for (const deltaY of [-5, -20, 25]) {
      for (let frame = 0; frame < 120; frame++) {
        const [before, part] = [performance.now(), Object.keys(longest)[Number(frame >= 30)]];
        if (frame < 30) plot.dispatchEvent(new WheelEvent("wheel", { ...turn, deltaY }));
        await new Promise(requestAnimationFrame);
        longest[part] = Math.max(longest[part], (performance.now() - before) / 1000);
      }
    }
    return longest;
  });
}

export const interactions = {
  async clicks(tab) {
    const { on, seconds } = await slowestClick(tab);
    return { [`slowest click (${on})`]: seconds };
  },
  zoom: zoomFrames,
};

/** An analysis, from the moment that the file is chosen. `then` is one of the interactions, to time after it. */
export async function inBrowser(input, options = {}, then = undefined) {
  const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
  const measure = async () => {
    const query = new URLSearchParams(
      Object.entries(options).flatMap(([name, value]) => [value].flat().map((one) => [name, one])),
    );
    const tab = await Tab.open(browser, `${host.url}#summary?${query}`, undefined, true);
    // One long wait would outlast the browser protocol's patience.
    const until = async (selector) => {
      while (!(await tab.page.evaluate((css) => document.querySelector(css) !== null, selector))) await setTimeout(100);
    };
    const started = performance.now();
    const since = () => (performance.now() - started) / 1000;
    if (input) await (await tab.page.$('input[type="file"]')).uploadFile(input);
    await until('.verdicts, .failure, [data-state="done"]');
    const firstPlot = since();
    await until('[data-state="done"], .failure');
    const seconds = since();
    if (await tab.page.$(".failure")) throw new Error(await tab.text(".failure"));
    return { seconds, firstPlot, ...(await then?.(tab)) };
  };
  return withPeak(browser.process().pid, measure()).finally(() => Promise.all([browser.close(), host.close()]));
}
