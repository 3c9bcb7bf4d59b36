// Prints the manual's tables of false calls and of power. Arguments pick among: resting, slow, power, genes.
import { analyze } from "velosplit";
import { range } from "../support/numbers.js";
import { shared } from "../support/shared.js";
import { withTruth } from "../support/truth.js";
import { claimsOf, totalOf } from "./claims.js";
import { freshCounts, realDealtAgain, restingKinds, simulated } from "./resting-data.js";

const dataSets = Number(process.env.VELOSPLIT_DATA_SETS ?? 20);
// The tests' rules were set on other seeds.
const firstSeed = Number(process.env.VELOSPLIT_FIRST_SEED ?? 100);
const linear = ["stochastic", "steady-state"];
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

function table(...head) {
  console.log();
  row(...head);
  console.log(`|${"---|".repeat(head.length)}`);
}

function falseCalls(claims) {
  const { ratio, dataSets, signals, boundaries, called, genes, flagged } = totalOf(claims);
  const share = (part, of) => (of > 0 ? `${part} of ${of} (${((100 * part) / of).toFixed(1)}%)` : "");
  return [(ratio / dataSets).toFixed(2), `${signals} of ${dataSets}`, share(called, boundaries), share(flagged, genes)];
}

const falseCallHead = ["Method", "Mean ratio", "Signals", "Boundaries called", "Genes flagged"];

async function resting() {
  table("Data with no dynamics", ...falseCallHead);
  for (const [kind, make] of Object.entries(restingKinds)) {
    const claims = [];
    for (const at of range(dataSets)) claims.push(await claimsOf({ counts: await make(firstSeed + at) }, linear));
    for (const method of linear) row(kind, method, ...falseCalls(claims.map((claim) => claim[method])));
  }
}

async function slow() {
  const methods = ["dynamical", "unitvelo", "velovi", "velovi-raw", "sctour"];
  const small = { cells: 700, genes: 300 };
  const inputs = [
    await realDealtAgain("pancreas-739.h5ad", firstSeed),
    await freshCounts("pancreas-739.h5ad", firstSeed, { size: 10, sharesDiffer: true }),
    await simulated("resting-states", firstSeed, small),
    await simulated("resting-types", firstSeed, small),
  ];
  const claims = [];
  for (const counts of inputs) claims.push(await claimsOf({ counts }, methods, { topGenes: 300 }));
  const moving = await claimsOf({ simulation: { scenario: "lineage", ...small } }, methods);
  table(...falseCallHead, "In `lineage`: ratio, and boundaries called");
  for (const method of methods) {
    const { ratio, called, boundaries } = moving[method];
    row(method, ...falseCalls(claims.map((claim) => claim[method])), `${ratio.toFixed(1)}, ${called} of ${boundaries}`);
  }
}

const steps = (...groups) => groups.slice(1).map((to, at) => [groups[at], to]);
const trunk = steps("Ductal", "Ngn3 low EP", "Ngn3 high EP", "Pre-endocrine");
const endocrine = [...trunk, ...["Alpha", "Beta", "Delta", "Epsilon"].map((fate) => ["Pre-endocrine", fate])];
const fates = (...names) => names.flatMap((fate) => steps("Transition", `Young${fate}`, `Mature${fate}`));
const known = {
  "`lineage`": [{ simulation: { scenario: "lineage" } }, {}, [["Progenitor", "Transition"], ...fates("")]],
  "`branching`": [{ simulation: {} }, {}, [["Progenitor", "Transition"], ...fates(" A", " B", " C")]],
  "`boost`": [{ simulation: { scenario: "boost" } }, {}, [["Progenitor", "Transition"], ...fates("")]],
  Pancreas: [shared("data/pancreas.h5ad"), {}, endocrine],
  "The same without Pre-endocrine": [shared("data/pancreas.h5ad"), { drop: ["Pre-endocrine"] }, trunk.slice(0, 2)],
  "Cell cycle": [shared("data/cell-cycle.h5ad"), { groups: "phase" }, steps("G1.S", "S", "G2", "G2.M", "M.G1", "G1.S")],
  "Stem cells": [shared("data/stem-cell-days.h5ad"), { groups: "day" }, steps(...range(5).map((day) => `day ${day}`))],
};

async function power() {
  const head = ["Signal", "Coherence (at rest)", "Known steps called", "Called backwards", "Other calls", "Genes"];
  table("Data", "Method", ...head, "Inferred root");
  for (const [name, [input, options, truth]] of Object.entries(known)) {
    for (const method of linear) {
      const only = ["coherence", "direction", "pseudotime"];
      const { findings, groups } = await analyze(input, {
        ...options,
        methods: [method],
        only,
        refits: 1,
      });
      const { signal, coherence, restingCoherence, flows, geneExcess, pseudotime } = findings;
      const calls = flows
        .filter(({ adjustedP }) => adjustedP <= 0.05)
        .map(({ from, to, net }) => (net > 0 ? [from, to] : [to, from]).map((group) => groups.names[group]));
      const isKnown = (call) => truth.some((step) => String(step) === String(call));
      const backwards = calls.filter((call) => isKnown(call.toReversed())).length;
      row(
        name,
        method,
        `${signal[method].ratio.toFixed(1)}${signal[method].p > 0.05 ? ", not claimed" : ""}`,
        `${coherence[method].replicate.median.toFixed(2)} (${restingCoherence[method].median.toFixed(2)})`,
        `${calls.filter(isKnown).length} of ${truth.length}`,
        backwards,
        calls.length - calls.filter(isKnown).length - backwards,
        geneExcess.adjustedP.filter((p) => p <= 0.05).length,
        `${groups.names[pseudotime.root.group]}, ${pseudotime.oriented ? "oriented" : "unoriented"}`,
      );
    }
  }
}

async function genes() {
  table("Simulation", "Method", "Genes flagged", "Of them, at rest everywhere", "Moving, with the wrong sign");
  for (const scenario of ["lineage", "branching", "boost"]) {
    const found = { stochastic: [], "steady-state": [] };
    for (const at of range(5)) {
      const { data, flagged } = await withTruth({ scenario, genes: 800, seed: firstSeed + at });
      for (const method of linear)
        found[method].push(flagged((await data.analyze({ methods: [method], only: ["signal"], map: "pca" })).findings));
      data.close();
    }
    for (const method of linear) row(`\`${scenario}\``, method, ...Object.values(totalOf(found[method])));
  }
}

const parts = { resting, slow, power, genes };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[name]();
