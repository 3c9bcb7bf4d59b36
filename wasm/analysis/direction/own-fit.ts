// The user's own fit beside our refit of it.

import type { OwnFit } from "../../input/own-fit.js";
import { unkeptGenes, wholeFit } from "../fit.js";
import { geneMethod } from "../method-traits.js";
import type { Options } from "../options.js";
import type { Run } from "../run.js";
import { aligned, withMissing } from "../selection/aligned.js";
import { onOurGraph } from "../selection/outside.js";
import type { Compared } from "../signal/signal.js";
import { twinVelocities } from "../signal/twins.js";
import { inMsUnits, withGenes } from "../velocities.js";
import type { OwnFitComparison } from "./results.js";

const name = "your fit";

/** It may be of any model, and has no twins of its own, so its arrows are judged by a built-in method's excess. */
export function asContender({ fit }: OwnFit): Compared {
  return {
    name,
    key: () => name,
    sharesTime: true,
    whole: (run) => onOurGraph(run, fit, aligned(run, fit, "Your fit"), "Your fit"),
    twins: (run) => twinVelocities(run, geneMethod(run.options)),
  };
}

export async function compareOwnFit(run: Run, { fit, settings, notes }: OwnFit): Promise<OwnFitComparison> {
  const { core, cells, options } = run;
  const velocities = inMsUnits((await wholeFit(run, options.methods[0])).velocities);
  const theirs = aligned(run, fit, "Your fit");
  const unkept = await unkeptGenes(run, options.methods[0]);
  const sums = core.cosineSums(
    withGenes(theirs.velocities, (gene) => !unkept.has(gene)),
    velocities,
    cells.index.length,
    [],
  );
  const isChanged = (option: keyof Options): boolean =>
    option === "methods"
      ? options.methods[0] !== settings.methods?.[0]
      : String(options[option]) !== String(settings[option]);
  return {
    cosine: run.measure(withMissing(core.cosines([sums], []).cell, theirs.lacking)),
    rule: fit.rule,
    genes: { both: sums.genes.length, either: sums.either },
    settings: { ...settings, genes: settings.genes?.length ?? 0 },
    changed: (Object.keys(settings) as (keyof Options)[]).filter(isChanged),
    notes,
  };
}
