// node examples/library.js [counts.h5ad]
import { open } from "velosplit";

const data = await open(process.argv[2] ?? { simulation: { scenario: "branching" } });
const { findings, groups, geneNames } = await data.analyze({ only: ["coherence"] });
const { replicate, shuffled, genes } = findings.coherence.stochastic;

// Each row holds the 5, 25, 50, 75 and 95% quantiles.
for (const [group, name] of groups.names.entries()) {
  console.log(
    `${name}: coherence ${replicate.byGroup[group][2].toFixed(2)}, shuffled ${shuffled.byGroup[group][2].toFixed(2)}`,
  );
}

// The genes that carry most of the cosine, and where their velocity has a clear sign.
for (const gene of genes.gene.slice(0, 3)) {
  const name = geneNames[gene];
  const { gamma, velocity } = await data.gene(name);
  const { gammaLow, gammaHigh, margin } = await data.geneIntervals(name);
  const clear = velocity.filter((value, cell) => Math.abs(value) > margin[cell]).length;
  console.log(
    `${name}: slope ${gamma.toFixed(2)} (${gammaLow.toFixed(2)} to ${gammaHigh.toFixed(2)}), clear sign in ${clear} cells`,
  );
}
data.close();
