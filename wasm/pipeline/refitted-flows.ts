// The flows of a refit, against one twin. Only they are kept, since there are many refits.
import { referenceMethod, traits } from "../model/method-traits.js";
import type { Boundary } from "../runtime/core.js";
import { asFailure, type Failure } from "./contenders.js";
import type { Draw } from "./draws.js";
import { fitOf, type Model, modelOf, requireVelocityGenes } from "./fit.js";
import type { Run } from "./run.js";
import { prepared, type Sample } from "./samples.js";
import { byNamedGroups, type Labelling } from "./signal-test.js";
import { type Pacing, priority, step, type Work } from "./step.js";
import { restingFit } from "./twins.js";

interface Refitting {
  /** The data and its twin. */
  samples: Sample[];
  model: Model;
  /** Set if the model's genes share one time, so that its arrows are judged by this one's excess. */
  judge?: Model;
  groups: Labelling;
}

async function flowsOfRefit(
  work: Work,
  { samples, model, judge, groups }: Refitting,
  { keep }: Pacing,
): Promise<Boundary[]> {
  const [own, twin] = await Promise.all(samples.map((sample) => prepared(work, sample, priority.lineage, keep)));
  // Ahead of other trials' preprocessing, so that few are in memory at once.
  const order = priority.lineage - 0.1;
  const evidence = judge ?? model;
  const fit = await fitOf(work, own, evidence, { order });
  requireVelocityGenes(fit);
  const { velocities } = await restingFit(work, twin, evidence, [own, fit], order);
  const excess = await work.task(order - 0.1, "excessOver", fit.velocities, [velocities], evidence);
  if (judge) {
    const judged = await fitOf(work, own, model, { order });
    requireVelocityGenes(judged);
    excess.judged = { ms: judged.velocities.ms, velocity: judged.velocities.values };
  }
  // A refit only says whether a call repeats, so its directed signal is not tested again.
  const testing = { seed: groups.seed, signalP: 0 };
  return work.task(
    order - 0.1,
    "boundaryFlows",
    excess,
    own.preprocessed.neighbours,
    groups.labels,
    groups.count,
    testing,
  );
}

const keptFlows = step((work, inputs: Refitting, pacing) => flowsOfRefit(work, inputs, pacing).catch(asFailure));

/** Under the first method. */
export function refittedFlows(run: Run, { sample, cells, keep }: Draw, twin: Sample): Promise<Boundary[] | Failure> {
  const [name] = run.options.methods;
  const groups = byNamedGroups(run);
  const inputs = {
    samples: [sample, twin],
    model: modelOf(run, name),
    judge: traits[name].sharesTime && modelOf(run, referenceMethod(run.options)),
    groups: { ...groups, labels: cells.map((cell) => groups.labels[cell]) },
  };
  return keptFlows(run, inputs, { order: priority.lineage, keep });
}
