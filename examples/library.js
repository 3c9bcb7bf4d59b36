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

// The genes that carry most of the cosine, each in the group where it moves fastest.
for (const gene of genes.gene.slice(0, 3)) {
  const { gamma, bootstrap, sentence } = await data.gene(geneNames[gene]);
  console.log(
    `\n${geneNames[gene]}: slope ${gamma.toFixed(2)} (${bootstrap.gamma.low.toFixed(2)} to ${bootstrap.gamma.high.toFixed(2)})`,
  );
  console.log(sentence);
}
data.close();
