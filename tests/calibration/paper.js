// The paper's comparison of five methods on the pancreas. Finished rows are kept, so a stopped run resumes.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "velosplit";
import { root } from "../../scripts/shell.js";
import { shared } from "../support/shared.js";

const data = await open(process.argv[2] ?? shared("data/pancreas.h5ad"));
const engine = readFileSync(join(root, "dist/page/core.wasm"));
const folder = join(root, "build/paper", createHash("sha256").update(engine).update(data.input.checksum).digest("hex"));
mkdirSync(folder, { recursive: true });

async function measured(method, drop) {
  const path = join(folder, `${method}-${drop ?? "all"}.json`);
  if (!existsSync(path)) {
    const options = { methods: [method], only: ["coherence"], seeds: 1, dispersion: "paper", map: "pca", drop };
    const { findings } = await data.analyze({ ...options, root: method === "unitvelo" ? "Ductal" : undefined });
    const { replicate, shuffled } = findings.coherence[method];
    writeFileSync(
      `${path}.part`,
      JSON.stringify([replicate, shuffled, findings.fits[method].local].map(({ median }) => median)),
    );
    renameSync(`${path}.part`, path);
  }
  return JSON.parse(readFileSync(path, "utf8")).map((median) => median.toFixed(2));
}

console.log("| Method | Replicate | Shuffled | Local | Without Pre-endocrine: replicate | Shuffled | Local |");
console.log("|---|---|---|---|---|---|---|");
for (const method of ["dynamical", "unitvelo", "sctour", "velovi", "velovi-raw"]) {
  const both = await Promise.all([measured(method), measured(method, ["Pre-endocrine"])]);
  console.log(`| ${[method === "dynamical" ? method : `${method} (quick)`, ...both.flat()].join(" | ")} |`);
}
data.close();
