import { picked, positionsWhere } from "../arrays.js";
import type { BinnedPortrait, Outline } from "../core/genes.js";
import { wholeFit, wholeSample } from "./fit.js";
import { geneMethod, traits } from "./method-traits.js";
import { needsGeneExcess } from "./options.js";
import { priority, type Run } from "./run.js";
import { geneEvidence } from "./signal/genes.js";
import { byEvidence } from "./signal/results.js";

/** By the gene's position in the file. */
export type Portraits = Record<number, BinnedPortrait & { curve?: Outline }>;

const mostPortraits = 50;

/** Binned phase portraits of the picked genes, and then of the velocity genes that lead the gene table. */
export async function binnedPortraits(run: Run): Promise<Portraits> {
  const { core, options, cells } = run;
  const { preprocessed } = await wholeSample(run);
  const { slopes, speed } = await wholeFit(run, geneMethod(options));
  const picks = (options.pick ?? [])
    .map((name) => preprocessed.genes.indexOf(run.geneNamed(name)))
    .filter((at) => at >= 0);
  const evidence = needsGeneExcess(options) ? await geneEvidence(run) : undefined;
  const leading = positionsWhere(slopes.used, Boolean).sort(byEvidence(speed, evidence));
  const best = Uint32Array.from(new Set([...picks, ...leading]))
    .slice(0, mostPortraits)
    .sort();
  const genes = best.map((at) => preprocessed.genes[at]);
  const { moments } = await run.task(
    priority.request,
    "blockLayers",
    run.selection,
    preprocessed,
    genes,
    picked(slopes.gamma, best),
  );
  const of = (values: Float32Array, at: number): Float32Array =>
    values.subarray(at * cells.index.length, (at + 1) * cells.index.length);
  const portrait = (at: number): Portraits[number] => ({
    ...core.binPortrait(of(moments.spliced, at), of(moments.unspliced, at), cells.group),
    curve: traits[geneMethod(options)].hasTime ? core.outline(core.ratesIn(slopes.parameters, best[at])) : undefined,
  });
  return Object.fromEntries(Array.from(genes, (gene, at) => [gene, portrait(at)]));
}
