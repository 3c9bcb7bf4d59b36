// Every command and costly option, at two sizes ten times apart, on simulated counts that nothing was tuned on.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";
import { generator } from "../support/random.js";
import { asCommand } from "./measure.js";

const sizes = [1200, 12_000];
const genes = 600;
const folder = join(root, "build/bench");
const sets = join(folder, "sets.gmt");
const once = ["analyze", "--only", "coherence", "--seeds", 1];

const jobs = {
  pack: ["pack"],
  fit: ["fit"],
  gene: ["gene", "--gene", "gene-1"],
  split: ["split", "--seeds", 1],
  coherence: once,
  signal: ["analyze", "--only", "signal"],
  direction: ["analyze", "--only", "direction"],
  intervals: ["analyze", "--only", "intervals"],
  pseudotime: ["analyze", "--only", "pseudotime", "--refits", 10],
  forecast: ["analyze", "--only", "forecast"],
  h5ad: [...once, "--h5ad", "--include-counts"],
  markers: [...once, "--markers", 10],
  batch: [...once, "--batch", "donor"],
  "gene-sets": [...once, "--gene-sets", sets],
  "redo-preprocessing": ["gene", "--gene", "gene-1", "--redo-preprocessing", "--resamples", 10],
  dynamical: ["fit", "--method", "dynamical", "--top-genes", 100],
};

function simulated(cells) {
  const path = join(folder, `wide-${cells}.h5ad`);
  const flags = ["--cells", cells, "--genes", genes, "--scenario", "branching", "--donors", 50, "--out", path];
  execFileSync(process.execPath, [join(root, "dist/node/cli.js"), "simulate", ...flags.map(String)]);
  return path;
}

function writeSets() {
  const { uniform } = generator(1);
  const members = (size) => Array.from({ length: size }, () => `gene-${1 + Math.floor(uniform() * genes)}`);
  writeFileSync(
    sets,
    Array.from({ length: 200 }, (_, at) => [`set ${at}`, "", ...members(20 + at)].join("\t")).join("\n"),
  );
}

/** `only` names some of the jobs. */
export async function wide(only = Object.keys(jobs)) {
  mkdirSync(folder, { recursive: true });
  writeSets();
  const inputs = sizes.map(simulated);
  for (const name of only) {
    const [command, ...flags] = jobs[name];
    const [few, many] = [await asCommand(command, inputs[0], flags), await asCommand(command, inputs[1], flags)];
    const shown = ({ seconds, gigabytes }) => `${seconds.toFixed(1)} s, ${gigabytes.toFixed(2)} GB`;
    console.log(`  ${name}: ${shown(few)}; ${shown(many)}; ${(many.seconds / few.seconds).toFixed(1)} times as long`);
  }
}
