import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { condaEnvironment } from "../../scripts/toolchain.js";
import { using } from "../support/counts.js";
import { fileOf } from "../support/formats.js";
import { assertAbove, assertNear, range } from "../support/numbers.js";
import { pythonAt } from "../support/peer.js";
import { needsShared, shared } from "../support/shared.js";

/** Each program's seconds are those of the solving alone, at its best of three. They are shown, and not judged. */
async function besideCellRank(data, terminal, context) {
  const options = { terminal, only: ["fates"], map: "pca", seeds: 1, refits: 1 };
  const [{ findings, groups }, steps] = [await data.analyze(options), await data.transitions(options)];
  const { fates, ofCell, terminals } = findings.fates;
  const members = fates.map(({ node }) => [
    groups.names[node],
    range(ofCell.length).filter((cell) => ofCell[cell] === node),
  ]);
  const given = { ...steps, terminal: Object.fromEntries(members), chances: fates.map(({ chance }) => chance) };
  const text = JSON.stringify(given, (_, part) => (ArrayBuffer.isView(part) ? [...part] : part));
  const python = join(condaEnvironment("cellrank", join(root, "tests/oracle/cellrank.yml")), "bin/python");
  const found = pythonAt(python, join(root, "tests/oracle/compare_fates.py"), fileOf("ours.json", text));
  const states = {
    ofCell: ofCell.map((node) => (terminals.includes(node) ? terminals.indexOf(node) : fates.length)),
    count: fates.length,
  };
  const times = range(3).map(() => {
    const started = performance.now();
    data.shared.core.absorptionChances(steps, states);
    return (performance.now() - started) / 1000;
  });
  context.diagnostic(JSON.stringify({ cells: ofCell.length, ...found, ourSeconds: Math.min(...times) }));
  assertAbove(found.correlation, 0.99, "correlation");
  assertNear(found.largest_error, 0, 0.01, "largest difference");
}

test("the pancreas's fate probabilities match CellRank's", needsShared, (context) =>
  using(shared("data/pancreas.h5ad"), (data) => besideCellRank(data, ["Alpha,Beta,Delta,Epsilon"], context)),
);

for (const cells of [3000, 30_000]) {
  test(`those of ${cells} simulated cells match too`, (context) =>
    using({ simulation: { cells, genes: 300 } }, (data) =>
      besideCellRank(data, ["Mature A,Mature B,Mature C"], context),
    ));
}
