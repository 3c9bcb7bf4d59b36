// Whether a likelihood of the raw counts gives a gene's velocity the sign that the model gives it.
import { positionsWhere } from "../arrays.js";
import { signsDisagree } from "../study/sentence.js";
import { studyGene } from "../study/study.js";
import { wholeFit, wholeSample } from "./fit.js";
import { geneMethod } from "./method-traits.js";
import { priority, type Run } from "./run.js";
import { isFailedFit } from "./selection/contenders.js";

/** The likelihood takes about as long for one gene as the model does for all, so only the fastest few get it unasked. */
const mostUnasked = 5;

/** Of the picked genes and the fastest velocity genes, those whose signs disagree, as positions in the file. */
export async function disputedGenes(run: Run): Promise<Uint32Array> {
  const [{ preprocessed }, { slopes, speed }] = await Promise.all([
    wholeSample(run),
    wholeFit(run, geneMethod(run.options)),
  ]);
  const fastest = positionsWhere(slopes.used, Boolean)
    .sort((a, b) => speed[b] - speed[a])
    .slice(0, run.isLarge ? 0 : mostUnasked)
    .map((at) => preprocessed.genes[at]);
  const genes = Uint32Array.from(new Set([...fastest, ...(run.options.pick ?? []).map((name) => run.geneNamed(name))]));
  const opposed = await Promise.all(
    Array.from(genes, (gene) =>
      studyGene(run.delayed(priority.otherGenes), gene, { approaches: ["curvature"] }).then(signsDisagree, (error) => {
        if (isFailedFit(error)) return false;
        throw error;
      }),
    ),
  );
  return genes.filter((_, at) => opposed[at]).sort();
}
