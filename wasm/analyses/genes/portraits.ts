import { picked, positionsWhere } from "../../model/arrays.js";
import { geneMethod, traits } from "../../model/method-traits.js";
import { geneNamed } from "../../model/names.js";
import { needsGeneExcess } from "../../model/options.js";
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
  const evidence = needsGeneExcess(options) ? await geneEvidence(run) : undefined;
  const leading = positionsWhere(slopes.used, Boolean).sort(byEvidence(speed, evidence));
  const best = Uint32Array.from(new Set([...picks, ...leading]))
    .slice(0, mostPortraits)
    .sort();
  const genes = best.map((at) => preprocessed.genes[at]);
  const { moments } = await run.task(priority.request, "blockLayers", sample, genes, picked(slopes.gamma, best));
  const of = (values: Float32Array, at: number): Float32Array =>
    values.subarray(at * cells.index.length, (at + 1) * cells.index.length);
  const portrait = (at: number): Portraits[number] => ({
    ...core.binPortrait(of(moments.spliced, at), of(moments.unspliced, at), cells.group),
    curve: traits[geneMethod(options)].hasTime ? core.outline(core.ratesIn(slopes.parameters, best[at])) : undefined,
  });
  return Object.fromEntries(Array.from(genes, (gene, at) => [gene, portrait(at)]));
}
