// Data that looks real and has no dynamics. None of it shares code with the product's twin.
import { denseCounts, fittedGenes, namedCounts, using } from "../support/counts.js";
import { median, range } from "../support/numbers.js";
import { generator } from "../support/random.js";
import { shared } from "../support/shared.js";

const realFiles = {
  "pancreas.h5ad": "clusters",
  "pancreas-739.h5ad": "clusters",
  "stem-cell-days.h5ad": "day",
  "cell-cycle.h5ad": "phase",
};
export const realNames = Object.keys(realFiles);
/** Of the logarithm of a gene's unspliced share, between cell types. */
const shareSpread = 0.3;

const loaded = new Map();

function real(name) {
  const load = async () => {
    const path = shared(`data/${name}`);
    const smoothed = await using(path, async (data) => {
      const { levels, codes } = data.annotations.columns.find((column) => column.name === realFiles[name]);
      return { ...(await fittedGenes(data, { minDepth: 0 })), groups: codes.map((code) => levels[code]) };
    });
    return { counts: { ...(await denseCounts(path)), groups: smoothed.groups }, smoothed };
  };
  if (!loaded.has(name)) loaded.set(name, load());
  return loaded.get(name);
}

/** Each molecule is unspliced with its gene's overall chance. */
export function dealtAgain(counts, seed) {
  const { uniform } = generator(seed);
  const genes = counts.genes.length;
  const totals = counts.spliced.map((count, at) => count + counts.unspliced[at]);
  const [all, unsplicedOf] = [totals, counts.unspliced].map((values) => {
    const sums = new Float64Array(genes);
    for (let at = 0; at < values.length; at++) sums[at % genes] += values[at];
    return sums;
  });
  const unspliced = totals.map((total, at) => {
    let count = 0;
    for (let molecule = 0; molecule < total; molecule++) count += uniform() * all[at % genes] < unsplicedOf[at % genes];
    return count;
  });
  return { ...counts, unspliced, spliced: totals.map((total, at) => total - unspliced[at]) };
}

export async function realDealtAgain(name, seed) {
  return dealtAgain((await real(name)).counts, seed);
}

/**
 * Independent negative binomial layers around the smoothed spliced means, with one ratio between them for each gene.
 * With odd seeds, a cell keeps its own unspliced depth too.
 */
export async function freshCounts(name, seed, { size, sharesDiffer = false }) {
  const { genes: byName, depth, groups } = (await real(name)).smoothed;
  const random = generator(seed);
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const genes = [...byName.values()].map(({ spliced, unspliced }) => {
    const ratio = sum(unspliced) / sum(spliced);
    const factor = () => (sharesDiffer ? Math.exp(shareSpread * random.normal()) : 1);
    return { spliced, ratio: new Map([...new Set(groups)].map((group) => [group, ratio * factor()])) };
  });
  const counts = namedCounts(groups.length, genes.length, (layer) => {
    const depths = depth[seed % 2 ? layer : "spliced"];
    const typical = median(depths);
    return new Float32Array(groups.length * genes.length).map((_, at) => {
      const [cell, { spliced, ratio }] = [Math.floor(at / genes.length), genes[at % genes.length]];
      const level = spliced[cell] * (layer === "spliced" ? 1 : ratio.get(groups[cell]));
      return random.negativeBinomial((level * depths[cell]) / typical, size);
    });
  });
  return { ...counts, groups };
}

/** The same counts, grouped by k-means clusters of their own principal components. */
export async function clustered(counts, clusters = 6) {
  const ungrouped = { ...counts, groups: undefined };
  const options = { only: ["pseudotime"], refits: 1, rootCell: "#1", minDepth: 0, clusters, map: "pca" };
  const { tree } = (await using({ counts: ungrouped }, (data) => data.analyze(options))).findings.pseudotime;
  return { ...ungrouped, groups: Array.from(tree.group, (node) => tree.names[node]) };
}

export function simulated(scenario, seed, shape = {}) {
  return denseCounts({ simulation: { scenario, seed, ...shape } });
}

const inTurn = (make) => (seed) =>
  make(realNames[seed % realNames.length], Math.floor(seed / realNames.length) + 101 * seed);

/** Each makes a data set from a seed. Those made from real data take the four files in turn. */
export const restingKinds = {
  "Labels dealt again": inTurn(realDealtAgain),
  ...Object.fromEntries(
    range(4).map((at) => {
      const [size, sharesDiffer] = [at % 2 ? 10 : 3, at > 1];
      const name = `Fresh counts, size ${size}${sharesDiffer ? ", shares differ by type" : ""}`;
      return [name, inTurn((file, seed) => freshCounts(file, seed, { size, sharesDiffer }))];
    }),
  ),
  "Fresh counts, size 10, in clusters": inTurn(async (file, seed) =>
    clustered(await freshCounts(file, seed, { size: 10 })),
  ),
  "`no-dynamics`, in clusters": async (seed) => clustered(await simulated("no-dynamics", seed)),
  "`resting-states`": (seed) => simulated("resting-states", seed),
  "`resting-types`": (seed) => simulated("resting-types", seed),
  "The same, 600 cells by 250 genes": (seed) => simulated("resting-types", seed, { cells: 600, genes: 250, depth: 4 }),
};
