// Counts with nothing to find, and the share of small p-values that trends and drivers get in them.
import { namedCounts, using } from "../support/counts.js";
import { mean, range } from "../support/numbers.js";
import { generator } from "../support/random.js";

/** `spread` is that of the logarithm of the depths. */
export function unstructured({ cells, genes, size, spread, seed }) {
  const { normal, negativeBinomial } = generator(seed);
  const depths = range(cells).map(() => Math.exp(spread * normal()));
  const means = range(genes).map(() => Math.exp(1.2 * normal()));
  const layer = (name) =>
    Float32Array.from(range(cells * genes), (at) =>
      negativeBinomial((name === "spliced" ? 1 : 0.3) * depths[Math.floor(at / genes)] * means[at % genes], size),
    );
  return namedCounts(cells, genes, layer);
}

/** The groups are clustered from the same counts, as a user's would be, and two of them are called terminal. */
export async function smallShares(counts, more = {}) {
  const options = { map: "pca", refits: 1, minR2: -100, minDepth: 0, ...more };
  const clustered = await using({ counts }, (data) =>
    data.analyze({ ...options, only: ["pseudotime"], rootCell: "#1", clusters: 5 }),
  );
  const groups = Array.from(clustered.findings.pseudotime.tree.group, (cluster) => `group ${cluster + 1}`);
  const { findings } = await using({ counts: { ...counts, groups } }, (data) =>
    data.analyze({ ...options, only: ["trends"], root: "group 3", terminal: ["group 1", "group 5"] }),
  );
  const sharesOf = ({ p, adjustedP, usualShare, usualCalled }) => ({
    share: mean(p.map((value) => value < 0.05)),
    called: adjustedP.filter((value) => value <= 0.05).length,
    usualShare,
    usualCalled,
  });
  return { trends: sharesOf(findings.trends), drivers: sharesOf(findings.drivers[0]), fates: findings.fates };
}
