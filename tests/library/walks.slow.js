import { test } from "node:test";
import { walk } from "../support/walk.js";

const isQuick = ({ schedule, methods = [] }) =>
  schedule !== "published" && methods.every((name) => !/velovi/.test(name));
const starts = [
  { lineage: ["Progenitor,Transition"], trajectory: "velocity", redoRoot: true },
  { methods: ["sctour", "unitvelo"], seeds: 1, topGenes: 20, only: ["direction"] },
];

for (const [seed, from] of starts.entries())
  test(`from ${JSON.stringify(from)}, a cached result is always a fresh one`, () => walk(seed + 2, isQuick, from));
