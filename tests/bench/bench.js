// Times velosplit beside the same workflows on scVelo and scanpy. Every ratio is taken within one run.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { configureWasm } from "../../scripts/compile.js";
import { root, run } from "../../scripts/shell.js";
import { toolchain } from "../../scripts/toolchain.js";
import { sum } from "../support/numbers.js";
import { peerPython } from "../support/peer.js";
import { shared } from "../support/shared.js";
import { asCommand, inBrowser, interactions, onNode, onPeer } from "./measure.js";
import { wide } from "./wide.js";

const { values, positionals } = parseArgs({
  options: {
    jobs: { type: "string", default: "load,kernels,coherence,fit,dynamical,pseudotime,defaults" },
    wide: { type: "string" },
    root: { type: "string", default: "Ductal" },
  },
  allowPositionals: true,
});
const input = positionals[0] ?? shared("data/pancreas.h5ad");
const coherence = ["--only", "coherence", "--dispersion", "paper"];

function large(cells, ...sample) {
  const path = join(root, `build/bench/${[cells, ...sample].join("-")}.h5ad`);
  if (existsSync(path)) return path;
  mkdirSync(join(root, "build/bench"), { recursive: true });
  execFileSync(peerPython(), [join(root, "tests/bench/large_counts.py"), cells, `${path}.part`, ...sample].map(String));
  renameSync(`${path}.part`, path);
  return path;
}

async function shown(name, measuring) {
  const found = await measuring;
  const { seconds, gigabytes, tasks, ...more } = found;
  const numbers = (entries) => entries.map(([label, value]) => `${label} ${Number(value.toPrecision(3))}`).join(", ");
  const others = Object.entries(more).filter(([, value]) => typeof value === "number");
  console.log(`  ${name}: ${seconds.toFixed(2)} s, ${gigabytes.toFixed(2)} GB ${numbers(others)}`);
  if (tasks)
    console.log(
      `    worker seconds: ${numbers(
        Object.entries(tasks)
          .sort((a, b) => b[1] - a[1])
          .slice(0, 8),
      )}`,
    );
  return found;
}

const ratio = (name, value) => console.log(`  => ${name}: ${value.toFixed(2)}`);

async function besidePeer(file, peerArguments, [command, ...flags]) {
  const peer = await shown("scVelo", onPeer(peerArguments[0], file, ...peerArguments.slice(1)));
  const own = await shown("velosplit", asCommand(command, file, flags));
  ratio("times as fast", peer.seconds / own.seconds);
  ratio("share of its memory", own.gigabytes / peer.gigabytes);
}

const jobs = {
  load() {
    const files = ["index.html", "app.css", "app.js", "engine.js", "core.wasm"];
    ratio(
      "MB of the first load, with gzip",
      sum(files.map((name) => gzipSync(readFileSync(join(root, "dist/page", name))).length)) / 1e6,
    );
  },
  kernels() {
    const folder = configureWasm();
    run("cmake", ["--build", folder, "--target", "kernels"], { env: toolchain().env, stdio: "ignore" });
    run(process.execPath, [join(folder, "kernels.cjs")], { stdio: "inherit" });
  },
  coherence: () => besidePeer(input, ["coherence", "--seeds", 5], ["analyze", ...coherence]),
  fit: () => besidePeer(input, ["fit"], ["fit"]),
  dynamical: () => besidePeer(input, ["fit", "--mode", "dynamical", "--jobs", 2], ["fit", "--method", "dynamical"]),
  pseudotime: () =>
    besidePeer(
      input,
      ["pseudotime", "--root", values.root],
      ["analyze", "--only", "pseudotime", "--root", values.root],
    ),
  async defaults() {
    const peer = await shown("scVelo, coherence alone", onPeer("coherence", input));
    const fit = await shown("scVelo, one stochastic fit", onPeer("fit", input));
    const whole = await shown("The command", asCommand("analyze", input, []));
    const two = await shown("Node, 2 workers", onNode(input, {}));
    const one = await shown("Node, 1 worker", onNode(input, { workers: 1 }));
    const page = await shown("The page, with reading", inBrowser(input, {}, interactions.clicks));
    ratio("all analyses over scVelo's coherence", whole.seconds / peer.seconds);
    ratio("1 worker over 2", one.seconds / two.seconds);
    ratio("the page over Node, both with reading", page.seconds / (two.seconds + two.reading));
    ratio("the first verdict over scVelo's one fit", page.firstPlot / fit.seconds);
  },
  brain: () => besidePeer(large(38_000), ["coherence", "--seeds", 1], ["analyze", ...coherence, "--seeds", 1]),
  async scaling() {
    const job = { only: ["coherence"], seeds: 1, recall: true };
    const few = await shown("10,000 cells", onNode(large(10_000), job));
    const many = await shown("100,000 cells", onNode(large(100_000), job));
    ratio("time", many.seconds / few.seconds);
    ratio("memory", many.gigabytes / few.gigabytes);
  },
  async million() {
    const samples = Array.from({ length: 10 }, (_, at) => large(100_000, at + 1));
    const job = ["--only", "coherence,signal", "--seeds", 1, "--map", "pca"];
    const few = await shown("100,000 cells", asCommand("analyze", samples[0], job));
    const many = await shown("1,000,000 cells", asCommand("analyze", samples, job));
    ratio("time", many.seconds / few.seconds);
  },
  wide: () => wide(values.wide?.split(",")),
  tab: () => shown("100,000 cells on the page", inBrowser(large(100_000))),
  zoom() {
    const example = {
      example: "",
      "example.cells": 100_000,
      "example.genes": 100,
      only: "signal",
      map: "pca",
      components: 10,
    };
    return shown("100,000 cells on the map", inBrowser(undefined, example, interactions.zoom));
  },
};

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of values.jobs.split(",")) {
  if (!Object.hasOwn(jobs, name)) throw new Error(`The jobs are ${Object.keys(jobs).join(", ")}.`);
  console.log(name);
  await jobs[name]();
}
