// Each velocity gene's excess over the resting twins.
import { picked, positionsIn, positionsWhere, scattered } from "../../arrays.js";
import { evidenceFields } from "../../core/direction.js";
import { wholeFit, wholeSample } from "../fit.js";
import { cellsPerGroup } from "../groups.js";
import { largeEnough, reportableGroups } from "../intervals.js";
import { geneBlocks, geneMethod } from "../method-traits.js";
import { nodesOf } from "../pseudotime/fits.js";
import { priority, type Run } from "../run.js";
import { builtIn } from "../selection/contenders.js";
import type { GeneExcess } from "./results.js";
import { signalIn, type Tested, testedOf } from "./signal.js";
import { twinFits, usedGenes } from "./twins.js";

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
  const signal = await signalIn(run, tested.excess, tested.neighbours, ofCell, count);
  return { names, ofCell, candidates: largeEnough(cellsPerGroup(ofCell, count)), signal, clusters: names };
}

/** Under the method that gives the intervals. Values follow the fitted genes. */
export function geneEvidence(run: Run): Promise<GeneExcess> {
  const { options, cells, groups } = run;
  const name = geneMethod(options);
  const key = ["gene excess", run.method(name), options.seed, groups.column, options.clusters, options.at];
  return run.cached(key, async () => {
    const [own, fit, twins, places] = await Promise.all([
      wholeSample(run),
      wholeFit(run, name),
      twinFits(run, name),
      testedOf(run, builtIn(name, options.dispersion)).then((tested) => placesOf(run, tested as Tested)),
    ]);
    const genes = twins.length > 0 ? usedGenes(own, fit) : new Uint32Array();
    const used = positionsWhere(fit.slopes.used, Boolean).slice(0, genes.length);
    const samples = [
      { sample: own, gamma: picked(fit.slopes.gamma, used) },
      ...twins.map(({ sample, slopes }) => ({ sample, gamma: slopes.gamma })),
    ];
    const blocks = geneBlocks(genes, cells.index.length).map((block) => {
      const [first, ...resting] = samples.map(({ sample, gamma }) => ({
        selection: sample.selection,
        depth: sample.preprocessed.depth,
        gamma: picked(gamma, positionsIn(genes, block)),
      }));
      const grouped = [own.preprocessed.neighbours, places.ofCell, places.names.length] as const;
      return run.task(priority.checks, "groupExcess", block, first, resting, ...grouped);
    });
    const inGroups = (await Promise.all(blocks)).flat();
    const found = run.core.geneEvidence(inGroups, places.candidates, places.signal);
    const entries = evidenceFields.map((field) => [field, scattered(found[field], used, fit.slopes.used.length)]);
    return { ...Object.fromEntries(entries), clusters: places.clusters };
  });
}
