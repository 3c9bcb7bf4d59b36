// Every command and costly option, at two sizes ten times apart, on simulated counts that nothing was tuned on.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";
import { generator } from "../support/random.js";
import { asCommand, inBrowser, onNode } from "./measure.js";

const sizes = [1200, 12_000];
const genes = 600;
const folder = join(root, "build/bench");
const sets = join(folder, "sets.gmt");
const once = { only: ["coherence"], seeds: 1 };

/** A command and its options. */
const jobs = {
  pack: ["pack", {}],
  fit: ["fit", {}],
  dynamical: ["fit", { method: "dynamical", topGenes: 100 }],
  gene: ["gene", { gene: "gene-1" }],
  "redo-preprocessing": ["gene", { gene: "gene-1", redoPreprocessing: true, resamples: 10 }],
  split: ["split", { seeds: 1 }],
  coherence: ["analyze", once],
  seeds: ["analyze", { ...once, seeds: 10 }],
  signal: ["analyze", { only: ["signal"] }],
  direction: ["analyze", { only: ["direction"] }],
  intervals: ["analyze", { only: ["intervals"] }],
  pseudotime: ["analyze", { only: ["pseudotime"], refits: 10 }],
  fates: ["analyze", { only: ["fates"], refits: 10 }],
  trends: ["analyze", { only: ["trends"] }],
  forecast: ["analyze", { only: ["forecast"] }],
  h5ad: ["analyze", { ...once, h5ad: true, includeCounts: true }],
  markers: ["analyze", { ...once, markers: 10 }],
  batch: ["analyze", { ...once, batch: "donor" }],
  conditions: ["analyze", { only: ["direction"], conditions: "condition" }],
  "exclude-genes": ["analyze", { only: ["direction"], excludeGenes: ["gene-1", "gene-2"] }],
  "gene-sets": ["analyze", { ...once, geneSets: sets }],
};

function flagsOf(options) {
  return Object.entries(options).flatMap(([name, value]) => [
    `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`,
    ...(value === true ? [] : [String(value)]),
  ]);
}

/** The library and the page are timed on the analyses that need no other file. */
const routes = {
  command: (input, command, options) => asCommand(command, input, flagsOf(options)),
  library: (input, command, options) => command === "analyze" && !options.h5ad && onNode(input, options),
  page: (input, command, options) =>
    command === "analyze" && !options.h5ad && !options.geneSets && inBrowser(input, options),
};

function simulated(cells, scenario) {
  const out = join(folder, `wide-${scenario}-${cells}.h5ad`);
  const flags = flagsOf({ cells, genes, scenario, donors: 50, out });
  execFileSync(process.execPath, [join(root, "dist/node/cli.js"), "simulate", ...flags]);
  return out;
}

function writeSets() {
  const { uniform } = generator(1);
  const members = (size) => Array.from({ length: size }, () => `gene-${1 + Math.floor(uniform() * genes)}`);
  writeFileSync(
    sets,
    Array.from({ length: 200 }, (_, at) => [`set ${at}`, "", ...members(20 + at)].join("\t")).join("\n"),
  );
}

function shown({ seconds, reading = 0, gigabytes, planned }) {
  return `${(seconds + reading).toFixed(1)} s, ${gigabytes.toFixed(2)} GB${planned ? ` (planned ${planned.toFixed(2)})` : ""}`;
}

/** `only` names some of the jobs, some of the routes, or both. */
export async function wide(only = []) {
  mkdirSync(folder, { recursive: true });
  writeSets();
  const [branching, stalled] = ["branching", "stalled"].map((scenario) =>
    sizes.map((cells) => simulated(cells, scenario)),
  );
  const chosen = (all) => {
    const named = Object.entries(all).filter(([name]) => only.includes(name));
    return named.length > 0 ? named : Object.entries(all);
  };
  for (const [name, job] of chosen(jobs)) {
    const inputs = name === "conditions" ? stalled : branching;
    for (const [route, measure] of chosen(routes)) {
      const [few, many] = [await measure(inputs[0], ...job), await measure(inputs[1], ...job)];
      if (few) console.log(`  ${name}, by the ${route}: ${shown(few)}; ${shown(many)}`);
    }
  }
}
