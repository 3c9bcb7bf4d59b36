// What the shortcuts for large data change, beside the exact steps on the same cells.
import { answerOf } from "velosplit";
import { using } from "../support/counts.js";
import { shared } from "../support/shared.js";

const options = { only: ["direction", "pseudotime"], refits: 1, seeds: 1, map: "pca" };

function verdictsOf(results) {
  const { verdict, groups, transitions } = answerOf(results);
  const { root, oriented } = results.findings.pseudotime;
  return new Map([
    ["all cells", verdict],
    ...groups.map((row) => [row.group, row.verdict]),
    ...transitions.map((row) => [
      [row.from, row.to].sort().join(" – "),
      row.verdict === "no evidence" ? row.verdict : `${row.verdict} from ${row.from}`,
    ]),
    ["root", oriented ? results.groups.names[root.group] : "unoriented"],
  ]);
}

function compare(name, exact, short) {
  const [before, after] = [exact, short].map(verdictsOf);
  const changed = [...new Set([...before.keys(), ...after.keys()])]
    .map((key) => [key, ...[before, after].map((verdicts) => verdicts.get(key) ?? "no evidence")])
    .filter(([, a, b]) => a !== b);
  const signals = [exact, short].map(({ findings }) => findings.signal.stochastic);
  const row = [
    name,
    signals.map(({ genes }) => genes).join(", "),
    signals.map(({ ratio }) => ratio.toFixed(1)).join(", "),
    `${changed.length} of ${before.size}`,
    changed.map(([key, a, b]) => `${key}: ${a}, ${b}`).join("; "),
  ];
  console.log(`| ${row.join(" | ")} |`);
}

console.log("| Data | Genes: exact, short | Signal | Verdicts changed | Which |\n|---|---|---|---|---|");
// Real data is small, so it is only made to keep as few genes as the largest does.
for (const name of ["pancreas", "cell-cycle", "stem-cell-days"]) {
  const analysed = (limits) =>
    using(shared(`data/${name}.h5ad`), (data) => {
      Object.assign(data.shared.core, limits);
      return data.analyze(options);
    });
  compare(name, await analysed({}), await analysed({ largeDataCells: 0 }));
}
// One more cell than the limit takes every shortcut.
for (const scenario of ["branching", "resting-types"]) {
  await using({ simulation: { scenario, cells: 20_001, genes: 1000, depth: 0.5 } }, async (data) =>
    compare(scenario, await data.analyze({ ...options, maxCells: 20_000 }), await data.analyze(options)),
  );
}
