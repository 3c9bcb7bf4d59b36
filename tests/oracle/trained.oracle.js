import { join } from "node:path";
import { test } from "node:test";
import { fit } from "velosplit";
import { root } from "../../scripts/shell.js";
import { condaEnvironment } from "../../scripts/toolchain.js";
import { using } from "../support/counts.js";
import { scratch } from "../support/files.js";
import { assertAbove } from "../support/numbers.js";
import { pythonAt } from "../support/peer.js";
import { againstReference } from "../support/references.js";
import { needsShared, shared } from "../support/shared.js";

const betweenOriginalRuns = { velovi: { cosine: 0.892, spearman: 0.987 }, sctour: { cosine: 0.979, spearman: 0.9985 } };
const allowed = { published: 0.05, quick: 0.1 };

async function measured(context, method, options) {
  const found = await using(shared("data/pancreas.h5ad"), (data) =>
    againstReference(data, method, { minDepth: 0, ...options }),
  );
  context.diagnostic(JSON.stringify(found));
  return found;
}

for (const schedule of ["quick", "published"]) {
  for (const [method, between] of Object.entries(betweenOriginalRuns)) {
    test(`${method}, ${schedule}, agrees with the original nearly as its runs do`, needsShared, async (context) => {
      const found = await measured(context, method, { schedule });
      for (const measure of ["cosine", "spearman"])
        assertAbove(found[measure], between[measure] - allowed[schedule], measure);
    });
  }

  test(`unitvelo, ${schedule}, agrees with the original`, needsShared, async (context) => {
    const found = await measured(context, "unitvelo", { schedule, root: "Ductal", unitveloTime: "original" });
    assertAbove(found.jaccard, 0.95, "Jaccard");
    assertAbove(found.cosine, schedule === "quick" ? 0.75 : 0.85, "cosine");
    assertAbove(found.spearman, found.spearmanOfStart, "time");
  });
}

test("velovi-raw agrees with scvi-tools nearly as its runs do", needsShared, async (context) => {
  const files = await Promise.all(
    Object.keys(allowed).map(async (schedule) => {
      const out = scratch("fit.h5ad");
      await fit(shared("data/pancreas-739.h5ad"), { out, method: "velovi-raw", schedule, topGenes: 200, map: "pca" });
      return out;
    }),
  );
  const python = join(condaEnvironment("scvi", join(root, "tests/oracle/scvi.yml")), "bin/python");
  const { between, ours } = pythonAt(python, join(root, "tests/oracle/velovi_raw.py"), ...files);
  context.diagnostic(JSON.stringify({ between, ours }));
  for (const [at, slack] of Object.values(allowed).entries()) {
    assertAbove(ours[at][0], between[0] - slack, "cosine");
    assertAbove(ours[at][1], between[1] - slack, "Spearman");
  }
});
