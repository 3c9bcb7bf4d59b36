// Walks along the velocities of all counts, of a half or of a subsample.
import { inNameOrder, range, scattered } from "../../model/arrays.js";
import { asFailure } from "../../pipeline/contenders.js";
import type { Draw } from "../../pipeline/draws.js";
import { directed, type Fitting, fitOf, modelOf, requireVelocityGenes } from "../../pipeline/fit.js";
import type { NamedNodes } from "../../pipeline/nodes.js";
import type { Run } from "../../pipeline/run.js";
import { prepared } from "../../pipeline/samples.js";
import { type Pacing, priority, step, type Work } from "../../pipeline/step.js";
import { type Endings, endingsOf, terminalNodes, terminalsAmong } from "../../pipeline/terminals.js";
import type { Graph, Nodes } from "../../runtime/core.js";

export interface Plan extends Endings {
  run: Run;
  nodes: NamedNodes;
  terminals: number[];
}

export async function planOf(run: Run): Promise<Plan> {
  const nodes = await terminalNodes(run);
  const [endings, terminals] = await Promise.all([endingsOf(run, nodes), terminalsAmong(run, nodes)]);
  return { run, nodes, terminals: inNameOrder(terminals, (node) => nodes.names[node]), ...endings };
}

/** One row for each terminal state, or none if the walks are trapped. */
export function chancesUnder({ run, nodes, terminals }: Plan, steps: Graph, ofCell = nodes.ofCell) {
  const states: Nodes = {
    ofCell: ofCell.map((node) => (terminals.includes(node) ? terminals.indexOf(node) : terminals.length)),
    count: terminals.length,
  };
  return run.cachedTask(priority.checks, "absorptionChances", steps, states);
}

async function refittedTransitions(work: Work, { sample, model }: Fitting, { order, keep }: Pacing): Promise<Graph> {
  const own = await prepared(work, sample, order, keep);
  // Ahead of other draws' preprocessing, so that few draws are in memory at once.
  const fit = await fitOf(work, own, model, { order: order - 0.25 });
  requireVelocityGenes(fit);
  return work.task(order - 0.5, "transitionMatrix", directed(own, fit.velocities, model));
}

const keptTransitions = step(refittedTransitions);

/** They are kept where there is room, so that other terminal states are quick. */
export function transitionsOf(run: Run, { sample, cells, keep }: Draw): Promise<Graph> {
  const compute = cells.length > run.core.largeDataCells ? refittedTransitions : keptTransitions;
  return compute(run, { sample, model: modelOf(run, run.options.methods[0]) }, { order: priority.pseudotime, keep });
}

export interface Walk {
  ends: Uint32Array;
  /** Missing for the cells that were not drawn. */
  chances: Float32Array[];
}

async function walkOn(plan: Plan, draw: Draw): Promise<Walk | undefined> {
  const { run, nodes } = plan;
  const steps = await transitionsOf(run, draw);
  const ofCell = draw.cells.map((cell) => nodes.ofCell[cell]);
  const [ends, chances] = await Promise.all([
    run.cachedTask(priority.checks, "endsOfWalks", steps, { ofCell, count: nodes.count }),
    chancesUnder(plan, steps, ofCell),
  ]);
  if (chances.length === 0) return undefined;
  return { ends, chances: chances.map((own) => scattered(own, draw.cells, nodes.ofCell.length)) };
}

/** Only those that succeed. */
export async function walksOn(plan: Plan, count: number, drawn: (refit: number) => Draw, onEach: () => void) {
  const walks = range(count).map((refit) =>
    walkOn(plan, drawn(refit))
      .catch((error) => asFailure(error) && undefined)
      .finally(onEach),
  );
  return (await Promise.all(walks)).filter((walk): walk is Walk => Boolean(walk));
}
