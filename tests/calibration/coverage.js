// How often intervals cover their estimator's target: its mean over fresh data sets.
import { File, ready } from "h5wasm/node";
import { simulate } from "velosplit";
import { fittedGenes, using } from "../support/counts.js";
import { scratch } from "../support/files.js";
import { mean, median, sum } from "../support/numbers.js";

const covers = ({ low, high }, target) => Number(low <= target && target <= high);

/** These two turn a number into a data set: other cells of the same kind, or the same cells measured again. */
export const samplesOf = (simulation) => (sample) => ({ simulation: { ...simulation, sample } });
const replicatesOf = (simulation) => (replicate) => ({ simulation: { ...simulation, replicate } });

/** Keeps two workers busy, one data set each. */
async function onEach(draw, count, use) {
  const results = [];
  let next = 0;
  const work = async () => {
    for (let at = next++; at < count; at = next++) results[at] = await using(await draw(at), use, { workers: 1 });
  };
  await Promise.all([work(), work()]);
  return results;
}

/** The fits of each gene that is always used, in data sets that are not among those tested. */
async function freshFits(draw, count, options, keep) {
  const fits = await onEach(
    (at) => draw(1000 + at),
    count,
    async (data) =>
      new Map(
        [...(await fittedGenes(data, options)).genes].map(([name, fit]) => [
          name,
          { used: fit.used, [keep]: fit[keep] },
        ]),
      ),
  );
  const names = [...fits[0].keys()].filter((name) => fits.every((fit) => fit.get(name)?.used));
  return new Map(names.map((name) => [name, fits.map((fit) => fit.get(name))]));
}

/** For each named set of bootstrap options: the coverage of the slope, and the interval's width over the true one. */
export async function slopeCoverage(draw, method, designs, { fresh, tested }) {
  const targets = await freshFits(draw, fresh, { methods: [method] }, "gamma");
  const found = {};
  for (const [label, design] of Object.entries(designs)) {
    const trials = await onEach(draw, tested, async (data) => {
      const options = { ...design, methods: [method], only: ["intervals"], map: "pca" };
      const { findings: plain, geneNames } = await data.analyze({ ...options, resamples: 2 });
      const positions = [...plain.genes.fitted.keys()].filter(
        (at) => plain.fits[method].used[at] && targets.has(geneNames[plain.genes.fitted[at]]),
      );
      const pick = positions.map((at) => geneNames[plain.genes.fitted[at]]);
      const { gammaLow, gammaHigh } = (await data.analyze({ ...options, pick })).findings.intervals;
      return positions.map((at, row) => {
        const slopes = targets.get(pick[row]).map(({ gamma }) => gamma);
        const spread = Math.sqrt(mean(slopes.map((slope) => (slope - mean(slopes)) ** 2)));
        return [
          covers({ low: gammaLow[at], high: gammaHigh[at] }, mean(slopes)),
          (gammaHigh[at] - gammaLow[at]) / 3.92 / spread,
        ];
      });
    });
    const all = trials.flat();
    found[label] = {
      coverage: mean(all.map(([covered]) => covered)),
      width: median(all.map(([, width]) => width)),
      intervals: all.length,
    };
  }
  return found;
}

export async function cellCoverage(simulation, method, { fresh, tested }) {
  const options = { methods: [method] };
  const targets = await freshFits(replicatesOf(simulation), fresh, options, "velocity");
  const [all, empty] = [[], []];
  await onEach(replicatesOf(simulation), tested, async (data) => {
    for (const [name, fits] of targets) {
      const { cells, bootstrap } = await data.gene(name, { ...options, approaches: ["bootstrap"] });
      cells.mu.forEach((unspliced, cell) => {
        const covered = covers(
          { low: bootstrap.low[cell], high: bootstrap.high[cell] },
          mean(fits.map(({ velocity }) => velocity[cell])),
        );
        all.push(covered);
        if (unspliced === 0) empty.push(covered);
      });
    }
  });
  return [all, empty].map((covered) => ({ coverage: mean(covered), intervals: covered.length }));
}

/** The true slopes of the dynamic genes with at least one spliced molecule per cell. */
async function wellExpressedDynamic(simulation) {
  const out = scratch("truth.h5ad");
  await Promise.all([simulate({ ...simulation, out }), ready]);
  const file = new File(out, "r");
  const [names, slopes, dynamic, counts, start] = [
    "var/_index",
    "var/true_gamma",
    "var/true_dynamic",
    "layers/spliced/data",
    "layers/spliced/indptr",
  ].map((path) => file.get(path).value);
  file.close();
  const molecules = (gene) => sum(counts.slice(start[gene], start[gene + 1]));
  return new Map(
    names.flatMap((name, gene) => (dynamic[gene] && molecules(gene) >= simulation.cells ? [[name, slopes[gene]]] : [])),
  );
}

/** A gene's target is its mean over the data sets where it is unflagged, so it needs several. */
export async function curvatureCoverage(simulation, { tested, at }) {
  const truth = await wellExpressedDynamic(simulation);
  const names = [...truth.keys()];
  const bySample = await onEach(samplesOf(simulation), tested, (data) =>
    Promise.all(names.map(async (name) => (await data.gene(name, { approaches: ["curvature"], at })).curvature)),
  );
  const usable = names
    .map((_, gene) => bySample.flatMap((sample) => sample[gene].intervals ?? []))
    .filter((found) => found.length >= tested / 4);
  const coverageOf = (interval) => {
    const covered = usable.flatMap((found) =>
      found.map((one) => covers(one[interval], mean(found.map((other) => other[interval].estimate)))),
    );
    return { coverage: mean(covered), intervals: covered.length };
  };
  const all = bySample.flat();
  const againstTruth = bySample.flatMap((sample) =>
    sample.flatMap(({ intervals }, gene) => (intervals ? [covers(intervals.gamma, truth.get(names[gene]))] : [])),
  );
  return {
    gamma: coverageOf("gamma"),
    withState: coverageOf("withState"),
    fixedState: coverageOf("fixedState"),
    unflagged: mean(all.map(({ flags }) => Number(flags.length === 0))),
    ofTruth: { coverage: mean(againstTruth), intervals: againstTruth.length },
    fits: all.length,
  };
}
