// The studies of picked genes, as a report may hold them.
import { fewestCellsInGroup } from "../../model/groups.js";
import { geneNamed } from "../../model/names.js";
import { asFailure } from "../../pipeline/contenders.js";
import type { Run } from "../../pipeline/run.js";
import { studyGene } from "./study.js";
import type { GeneStudy } from "./study-results.js";

/** By the gene's position in the file. */
export type Studies = Record<number, GeneStudy>;

/** Keeps what is said of a whole group, and nothing of any one cell. */
function withoutCells({ bootstrap, sensitivity, ...study }: GeneStudy): GeneStudy {
  const none = new Float32Array();
  return {
    ...study,
    cells: { index: new Uint32Array(), ms: none, mu: none, velocity: none },
    quality: null,
    bootstrap: bootstrap && { ...bootstrap, low: none, high: none },
    sensitivity: sensitivity && { ...sensitivity, influential: [] },
  };
}

/** A gene that cannot be studied is left out, as is one whose place is too few cells to hide their counts. */
export async function sharedStudies(run: Run): Promise<Studies> {
  const genes = (run.options.pick ?? []).map((name) => geneNamed(run.shared.annotations, name));
  const found = await Promise.all(genes.map((gene) => studyGene(run, gene, {}).catch(asFailure)));
  return Object.fromEntries(
    found.flatMap((study, at) =>
      "failure" in study || study.place.cells < fewestCellsInGroup ? [] : [[genes[at], withoutCells(study)]],
    ),
  );
}
