// The Summary's verdicts on real data, its twins and every scenario. The manual's table must be these rows.
import assert from "node:assert/strict";
import { test } from "node:test";
import { analyze, answerOf } from "velosplit";
import { root } from "../../scripts/shell.js";
import { realDealtAgain } from "../calibration/resting-data.js";
import { readText } from "../support/files.js";
import { needsShared, shared } from "../support/shared.js";

async function assertListed(label, input, verdict, options = {}) {
  const answer = answerOf(await analyze(input, { only: ["direction"], map: "pca", ...options }));
  const supported = (rows) => rows.filter((row) => row.verdict === "supported").length;
  const counts = [answer.groups, answer.transitions].map((rows) => `${supported(rows)} of ${rows.length}`);
  const warnings = answer.warnings.map(({ kind }) => kind.replace("_", " ")).join(", ");
  const row = `| ${[label, answer.verdict, ...counts, warnings].join(" | ")} |`;
  assert.equal(answer.verdict, verdict, row);
  if (verdict === "no evidence") assert.equal(supported([...answer.groups, ...answer.transitions]), 0);
  assert.ok(readText(root, "docs/accuracy.md").includes(row), row);
  return answer;
}

const real = { "pancreas.h5ad": "supported", "cell-cycle.h5ad": "supported", "stem-cell-days.h5ad": "no evidence" };
for (const [name, verdict] of Object.entries(real)) {
  test(`${name} reads as ${verdict}`, needsShared, async () => {
    const options = name.startsWith("stem") ? { groups: "day" } : {};
    const { sentence } = await assertListed(`\`${name}\``, shared(`data/${name}`), verdict, options);
    if (name.startsWith("cell")) assert.match(sentence, /round a cycle: G1\.S → S → G2 → G2\.M → M\.G1 → G1\.S/);
    if (name.startsWith("pancreas")) assert.match(sentence, /Ngn3 low EP → Ngn3 high EP → Pre-endocrine → Beta/);
  });
  test(`a twin of ${name} has no evidence`, needsShared, async () => {
    await assertListed(`A twin of \`${name}\``, { counts: await realDealtAgain(name, 1) }, "no evidence");
  });
}

const moving = ["branching", "lineage", "bridge", "islands", "batches", "stages", "boost", "stalled"];
for (const scenario of [...moving, "no-dynamics", "resting-states", "resting-types"]) {
  const verdict = moving.includes(scenario) ? "supported" : "no evidence";
  test(`${scenario} reads as ${verdict}`, () => assertListed(`\`${scenario}\``, { simulation: { scenario } }, verdict));
}
