// The user's own fit beside our refit of it.

import { referenceMethod } from "../../model/method-traits.js";
import type { Options } from "../../model/options.js";
import { aligned, withMissing } from "../../pipeline/aligned.js";
import { unkeptGenes, wholeFit } from "../../pipeline/fit.js";
import { onOurGraph } from "../../pipeline/outside.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import type { Compared } from "../../pipeline/signal-test.js";
import { step } from "../../pipeline/step.js";
import { twinVelocities } from "../../pipeline/twins.js";
import { inMsUnits, withGenes } from "../../pipeline/velocities.js";
import type { OwnFit } from "../../read/own-fit.js";
import type { Prepared } from "../../runtime/core.js";
import type { OwnFitComparison } from "./results.js";

const ownFitOn = step((work, { sample, cells }: { sample: Prepared; cells: Uint32Array }) => {
  const { fit } = work.shared.ownFit as OwnFit;
  return onOurGraph(work, sample, { ...aligned(work, cells, fit, "Your fit"), fit }, "Your fit");
});

/** It may be of any model, and has no twins of its own, so its arrows are judged by a built-in method's excess. */
export const ownFitContender: Compared = {
  name: "your fit",
  sharesTime: true,
  whole: async (run) => ownFitOn(run, { sample: await wholeSample(run), cells: run.cells.index }),
  twins: (run) => twinVelocities(run, referenceMethod(run.options)),
};

export async function compareOwnFit(run: Run, { fit, settings, notes }: OwnFit): Promise<OwnFitComparison> {
  const { core, cells, options } = run;
  const velocities = inMsUnits((await wholeFit(run, options.methods[0])).velocities);
  const theirs = aligned(run, cells.index, fit, "Your fit");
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
