import { picked, positionsWhere, rowsOf } from "../../model/arrays.js";
import { layers } from "../../model/layers.js";
import { geneBlocks, geneMethod, traits } from "../../model/method-traits.js";
import { geneNamed } from "../../model/names.js";
import { needsGeneExcess } from "../../model/needs.js";
import { wholeFit } from "../../pipeline/fit.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { priority } from "../../pipeline/step.js";
import type { BinnedPortrait, Outline } from "../../runtime/core.js";
import { geneEvidence } from "../signal/genes.js";
import { byEvidence } from "../signal/results.js";

/** By the gene's position in the file. */
export type Portraits = Record<number, BinnedPortrait & { curve?: Outline }>;

const mostPortraits = 50;

/** Binned phase portraits of the picked genes, and then of the velocity genes that lead the gene table. */
export async function binnedPortraits(run: Run): Promise<Portraits> {
  const { core, options, cells } = run;
  const sample = await wholeSample(run);
  const { preprocessed } = sample;
  const { slopes, speed } = await wholeFit(run, geneMethod(options));
  const picks = (options.pick ?? [])
    .map((name) => preprocessed.genes.indexOf(geneNamed(run.shared.annotations, name)))
    .filter((at) => at >= 0);
  const evidence = needsGeneExcess(options) && !run.isVast ? await geneEvidence(run) : undefined;
  const leading = positionsWhere(slopes.used, Boolean).sort(byEvidence(speed, evidence));
  const best = Uint32Array.from(new Set([...picks, ...leading]))
    .slice(0, mostPortraits)
    .sort();
  const portraits: Portraits = {};
  for (const block of geneBlocks(best, cells.index.length)) {
    const genes = block.map((at) => preprocessed.genes[at]);
    const { moments } = await run.task(priority.request, "blockLayers", sample, genes, picked(slopes.gamma, block));
    genes.forEach((gene, at) => {
      const [spliced, unspliced] = layers.map((layer) => rowsOf(moments[layer], cells.index.length, [at]));
      const curve = traits[geneMethod(options)].hasTime
        ? core.outline(core.ratesIn(slopes.parameters, block[at]))
        : undefined;
      portraits[gene] = { ...core.binPortrait(spliced, unspliced, cells.group), curve };
    });
  }
  return portraits;
}
