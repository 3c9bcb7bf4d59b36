// Each velocity gene's excess over the resting twins.
import { picked, positionsIn, positionsWhere, scattered } from "../../model/arrays.js";
import { cellsPerGroup, largeEnough } from "../../model/groups.js";
import { geneBlocks, geneMethod } from "../../model/method-traits.js";
import { wholeFit } from "../../pipeline/fit.js";
import { nodesOf } from "../../pipeline/nodes.js";
import { reportableGroups } from "../../pipeline/places.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { labelling, signalIn, type Tested, testedMethod } from "../../pipeline/signal-test.js";
import { priority } from "../../pipeline/step.js";
import { twinFits, usedGenes } from "../../pipeline/twins.js";
import type { GeneExcess } from "./results.js";

/** Over all cells a gene's excess averages to nearly zero, so without groups it is taken in clusters. */
async function placesOf(run: Run, tested: Tested) {
  const nodes = await nodesOf(run);
  if (!nodes.clustered || run.options.at !== undefined)
    return {
      names: run.groups.names,
      ofCell: run.cells.group,
      candidates: reportableGroups(run),
      signal: tested.signal,
    };
  const { names, ofCell, count } = nodes;
  const signal = await signalIn(run, tested.excess, tested.neighbours, labelling(run, ofCell, count));
  return { names, ofCell, candidates: largeEnough(cellsPerGroup(ofCell, count)), signal, clusters: names };
}

const evidenceFields = ["group", "excess", "low", "high", "p", "adjustedP"] as const;

/** Under the model of the gene table. Values follow the fitted genes. */
export async function geneEvidence(run: Run): Promise<GeneExcess> {
  const name = geneMethod(run.options);
  const [own, fit, twins, places] = await Promise.all([
    wholeSample(run),
    wholeFit(run, name),
    twinFits(run, name),
    testedMethod(run, name).then((tested) => placesOf(run, tested)),
  ]);
  const genes = twins.length > 0 ? usedGenes(own, fit) : new Uint32Array();
  const used = positionsWhere(fit.slopes.used, Boolean).slice(0, genes.length);
  const samples = [
    { sample: own, gamma: picked(fit.slopes.gamma, used) },
    ...twins.map(({ sample, slopes }) => ({ sample, gamma: slopes.gamma })),
  ];
  const blocks = geneBlocks(genes, run.cells.index.length).map((block) => {
    const [first, ...resting] = samples.map(({ sample, gamma }) => ({
      selection: sample.selection,
      depth: sample.preprocessed.depth,
      gamma: picked(gamma, positionsIn(genes, block)),
    }));
    const grouped = [own.preprocessed.neighbours, places.ofCell, places.names.length] as const;
    return run.cachedTask(priority.checks, "groupExcess", block, first, resting, ...grouped);
  });
  const inGroups = (await Promise.all(blocks)).flat();
  const found = run.core.geneEvidence(inGroups, places.candidates, places.signal);
  const entries = evidenceFields.map((field) => [field, scattered(found[field], used, fit.slopes.used.length)]);
  return { ...Object.fromEntries(entries), clusters: places.clusters };
}
