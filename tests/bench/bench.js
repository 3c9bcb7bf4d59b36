// Five-seed stochastic coherence with the paper's dispersion, beside the same workflow on scVelo.
import { spawnSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { builtCommand } from "../support/command.js";
import { scratch } from "../support/files.js";
import { median, range } from "../support/numbers.js";
import { python } from "../support/peer.js";
import { needsShared, shared } from "../support/shared.js";

if (needsShared.skip) throw new Error(`The benchmark needs the peer, but ${needsShared.skip}.`);
const input = process.argv[2] ?? shared("data/pancreas.h5ad");
const rounds = 3;

/** In a new process each time, so that the engine always starts cold. */
const analysisAlone = `
  import { open } from "velosplit";
  const data = await open(process.argv[1], { workers: 2 });
  const start = performance.now();
  await data.analyze({ only: ["coherence"], dispersion: "paper" });
  console.log((performance.now() - start) / 1000);`;

function node(...args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return { printed: Number(stdout), wall: (performance.now() - start) / 1000 };
}

const jobs = {
  "scVelo, its own printed seconds (no imports, reading or compilation)": () =>
    python(shared("peer/scvelo_workflow.py"), "coherence", input, "--mode", "stochastic", "--seeds", 5).seconds,
  "velosplit, the analysis (no reading)": () => node("--input-type=module", "--eval", analysisAlone, input).printed,
  "velosplit, the whole command (start-up, reading and report too)": () =>
    node(
      builtCommand,
      "analyze",
      input,
      "--only",
      "coherence",
      "--dispersion",
      "paper",
      "--workers",
      "2",
      "--out",
      scratch(),
    ).wall,
};

const seconds = range(rounds).map(() => Object.values(jobs).map((job) => job()));
console.log(
  `${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}; medians of ${rounds} alternating rounds`,
);
for (const [job, name] of Object.keys(jobs).entries()) {
  const speedUp = median(seconds.map((round) => round[0] / round[job]));
  console.log(
    `${median(seconds.map((round) => round[job]))
      .toFixed(2)
      .padStart(7)} s ${speedUp.toFixed(1).padStart(5)}x  ${name}`,
  );
}
