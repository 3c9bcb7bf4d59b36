// Each velocity gene's excess over the resting twins.
import { picked, positionsIn, positionsWhere, scattered } from "../../arrays.js";
import { evidenceFields, type GeneEvidence } from "../../core/direction.js";
import { wholeFit, wholeSample } from "../fit.js";
import { reportableGroups } from "../intervals.js";
import { geneBlocks, geneMethod } from "../method-traits.js";
import { priority, type Run } from "../run.js";
import { builtIn } from "../selection/contenders.js";
import { type Tested, testedOf } from "./signal.js";
import { twinFits, usedGenes } from "./twins.js";

/** Under the method that gives the intervals. Values follow the fitted genes. */
export function geneEvidence(run: Run): Promise<GeneEvidence> {
  const { options, cells, groups } = run;
  const name = geneMethod(options);
  return run.cached(["gene excess", run.method(name), options.seed, groups.column, options.at], async () => {
    const [own, fit, twins, tested] = await Promise.all([
      wholeSample(run),
      wholeFit(run, name),
      twinFits(run, name),
      testedOf(run, builtIn(name, options.dispersion)),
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
      const grouped = [own.preprocessed.neighbours, cells.group, groups.names.length] as const;
      return run.task(priority.checks, "groupExcess", block, first, resting, ...grouped);
    });
    const inGroups = (await Promise.all(blocks)).flat();
    const found = run.core.geneEvidence(inGroups, reportableGroups(run), (tested as Tested).signal);
    const entries = evidenceFields.map((field) => [field, scattered(found[field], used, fit.slopes.used.length)]);
    return Object.fromEntries(entries);
  });
}
