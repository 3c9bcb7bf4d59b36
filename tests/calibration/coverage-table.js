// Prints the coverage table of docs/accuracy.md, and fails if an interval misses its limits.
import { range } from "../support/numbers.js";
import { generator } from "../support/random.js";
import { needsShared } from "../support/shared.js";
import { cellCoverage, curvatureCoverage, samplesOf, slopeCoverage } from "./coverage.js";
import { countsAroundPancreas, pancreasCells } from "./pancreas-means.js";

const simulation = { scenario: "branching", cells: 2000, genes: 200, depth: 3, seed: 1 };
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function row(label, { coverage, intervals, width }, [low, high] = [0.92, 0.98]) {
  console.log(
    `| ${label} | ${percent(coverage)} | ${width?.toFixed(2) ?? ""} | ${intervals.toLocaleString("en-US")} |`,
  );
  if (!(coverage >= low && coverage <= high)) process.exitCode = 1;
}

async function aroundPancreas(sample) {
  const random = generator(sample);
  const cells = range(2000).map(() => Math.floor(random.uniform() * pancreasCells));
  return { counts: await countsAroundPancreas(cells, { depth: 1, size: 5 }, random) };
}

console.log("| 95% interval | Coverage | Width over true | Intervals |\n|---|---|---|---|");
for (const method of ["steady-state", "stochastic"]) {
  const designs =
    method === "stochastic"
      ? {
          cells: {},
          "within strata": { strata: "cell_type" },
          "cells, preprocessing redone": { redoPreprocessing: true },
        }
      : { cells: {} };
  const slopes = await slopeCoverage(samplesOf(simulation), method, designs, { fresh: 60, tested: 8 });
  for (const [design, found] of Object.entries(slopes)) row(`Slope, ${method}, resampling ${design}`, found);
  if (needsShared.skip) console.error(`Skipping the pancreas row: ${needsShared.skip}.`);
  else
    row(
      `Slope, ${method}, means from the pancreas`,
      (await slopeCoverage(aroundPancreas, method, { cells: {} }, { fresh: 30, tested: 4 })).cells,
    );
  const [all, empty] = await cellCoverage(simulation, method, { fresh: 60, tested: 2 });
  row(`A cell's velocity, ${method}`, all);
  row(`The same, where Mu is 0`, empty);
}
const dynamical = await slopeCoverage(
  samplesOf({ ...simulation, cells: 1000 }),
  "dynamical",
  { cells: { resamples: 100 } },
  { fresh: 40, tested: 6 },
);
row("Slope, dynamical, resampling cells", dynamical.cells);

const byDonor = await slopeCoverage(
  samplesOf({ ...simulation, donors: 8 }),
  "stochastic",
  { donors: { donors: "donor" }, cells: {} },
  { fresh: 60, tested: 10 },
);
row("Slope, stochastic, 8 donors, resampling donors", byDonor.donors);
row("The same, wrongly resampling cells", byDonor.cells, [0, 0.9]);

const curvature = await curvatureCoverage(simulation, { tested: 32, at: "Transition" });
row("Curvature, slope", curvature.gamma);
row("Curvature, a group's velocity, with the state's uncertainty", curvature.withState);
row("The same, with the state held fixed", curvature.fixedState, [0, 1]);
row("Curvature, slope, against the simulator's true rate", curvature.ofTruth, [0, 1]);
console.log(`\nUnflagged: ${percent(curvature.unflagged)} of ${curvature.fits} fits of well-expressed dynamic genes.`);
if (curvature.unflagged < 0.6) process.exitCode = 1;
