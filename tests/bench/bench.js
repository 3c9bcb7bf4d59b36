// Times velosplit beside the same workflow on scVelo, in alternating rounds.
import { spawnSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { builtCommand } from "../support/command.js";
import { scratch } from "../support/files.js";
import { median, range } from "../support/numbers.js";
import { python } from "../support/peer.js";
import { needsShared, shared } from "../support/shared.js";

if (needsShared.skip) throw new Error(`The benchmark needs the peer, but ${needsShared.skip}.`);
const { values, positionals } = parseArgs({
  options: { job: { type: "string", default: "" } },
  allowPositionals: true,
});
const input = positionals[0] ?? shared("data/pancreas.h5ad");

const jobs = {
  "Five-seed stochastic coherence, with the paper's dispersion": {
    rounds: 3,
    peer: ["coherence", input, "--mode", "stochastic", "--seeds", 5],
    call: 'analyze({ only: ["coherence"], dispersion: "paper" })',
    command: ["analyze", input, "--only", "coherence", "--dispersion", "paper"],
  },
  "Fifty pseudotime refits, rooted in Ductal": {
    rounds: 3,
    peer: ["pseudotime", input, "--refits", 50, "--root", "Ductal"],
    call: 'analyze({ only: ["pseudotime"], root: "Ductal" })',
    command: ["analyze", input, "--only", "pseudotime", "--root", "Ductal"],
  },
  "One dynamical fit": {
    rounds: 1,
    peer: ["fit", input, "--mode", "dynamical", "--jobs", 2],
    call: 'fit({ methods: ["dynamical"] })',
    command: ["fit", input, "--method", "dynamical"],
  },
};

function node(...args) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  return { printed: Number(stdout), wall: (performance.now() - start) / 1000 };
}

/** In a new process, so that the engine starts cold. */
function secondsOfCall(call) {
  const program = `
    import { open } from "velosplit";
    const data = await open(process.argv[1], { workers: 2 });
    const start = performance.now();
    await data.${call};
    console.log((performance.now() - start) / 1000);`;
  return node("--input-type=module", "--eval", program, input).printed;
}

const timers = {
  "scVelo, its own printed seconds (no imports, reading or compilation)": ({ peer }) =>
    python(shared("peer/scvelo_workflow.py"), ...peer).seconds,
  "velosplit, the computation (no reading)": ({ call }) => secondsOfCall(call),
  "velosplit, the whole command (start-up, reading and writing too)": ({ command }) =>
    node(builtCommand, ...command, "--workers", "2", "--out", scratch("out")).wall,
};

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const [title, job] of Object.entries(jobs).filter(([name]) => name.includes(values.job))) {
  const seconds = range(job.rounds).map(() => Object.values(timers).map((time) => time(job)));
  console.log(`\n${title} (median of ${job.rounds})`);
  for (const [timer, name] of Object.keys(timers).entries()) {
    const speedUp = median(seconds.map((round) => round[0] / round[timer]));
    console.log(
      `${median(seconds.map((round) => round[timer]))
        .toFixed(2)
        .padStart(8)} s ${speedUp.toFixed(1).padStart(5)}x  ${name}`,
    );
  }
}
