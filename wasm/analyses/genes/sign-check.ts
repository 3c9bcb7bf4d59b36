import { geneMethod } from "../../model/method-traits.js";
import { geneNamed } from "../../model/names.js";
import { isFailedFit } from "../../pipeline/contenders.js";
import { fastestGenes, wholeFit } from "../../pipeline/fit.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { priority } from "../../pipeline/step.js";
import { studyGene } from "./study.js";
import { signsDisagree } from "./words.js";

/** The likelihood takes about as long for one gene as the model does for all, so only the fastest few get it unasked. */
const mostUnasked = 5;

/** Of the picked genes and the fastest velocity genes, those whose signs disagree, as positions in the file. */
export async function disputedGenes(run: Run): Promise<Uint32Array> {
  const [{ preprocessed }, fit] = await Promise.all([wholeSample(run), wholeFit(run, geneMethod(run.options))]);
  const most = run.cells.index.length > run.core.largeDataCells ? 0 : mostUnasked;
  const fastest = fastestGenes(fit, most).map((at) => preprocessed.genes[at]);
  const genes = Uint32Array.from(
    new Set([...fastest, ...(run.options.pick ?? []).map((name) => geneNamed(run.shared.annotations, name))]),
  );
  const opposed = await Promise.all(
    Array.from(genes, (gene) =>
      studyGene(run.with({}, { fixed: priority.otherGenes }), gene, { approaches: ["curvature"] }).then(
        signsDisagree,
        (error) => {
          if (isFailedFit(error)) return false;
          throw error;
        },
      ),
    ),
  );
  return genes.filter((_, at) => opposed[at]).sort();
}
