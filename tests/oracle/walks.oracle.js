import { test } from "node:test";
import { walk } from "../support/walk.js";

const isQuick = ({ schedule, methods = [] }) =>
  schedule !== "published" && methods.every((name) => !/velovi/.test(name));
const starts = [
  { lineage: ["Progenitor,Transition"], trajectory: "velocity", redoRoot: true },
  { methods: ["sctour", "unitvelo"], seeds: 1, topGenes: 20, only: ["direction"] },
];

// Terminal states would add their refits to every later step. The walk in cache.test.js keeps them.
for (const [seed, from] of starts.entries())
  test(`from ${JSON.stringify(from)}, a cached result is always a fresh one`, () =>
    walk(seed + 2, isQuick, from, ["terminal"]));
