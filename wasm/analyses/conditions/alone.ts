// One condition, analysed as if the file had no other.
import { inNameOrder, picked, positionsWhere } from "../../model/arrays.js";
import { cellsIn } from "../../pipeline/cells.js";
import { asFailure } from "../../pipeline/contenders.js";
import { mapOfPart } from "../../pipeline/directing.js";
import { wholeField } from "../../pipeline/fit.js";
import { groupNodes } from "../../pipeline/nodes.js";
import type { CellMap } from "../../pipeline/results.js";
import type { Run } from "../../pipeline/run.js";
import { supportOnMap, testedMethod } from "../../pipeline/signal-test.js";
import { priority } from "../../pipeline/step.js";
import { chosenTerminals, endingsOf, namesClusters } from "../../pipeline/terminals.js";
import { chancesUnder, type Plan } from "../fates/walks.js";
import { type ConditionDesign, sampleCount } from "./design.js";
import type { Condition, ConditionFate, ConditionFit } from "./results.js";

async function fatesIn(plan: Plan): Promise<ConditionFate[]> {
  const { run, nodes, terminals, transitions } = plan;
  if (terminals.length < 2 || !transitions) return [];
  const { own, neighbours } = await testedMethod(run, run.options.methods[0]);
  const resting = await run.cachedTask(priority.checks, "restingTransitions", own, neighbours);
  const [chances, atRest] = await Promise.all([transitions, resting].map((steps) => chancesUnder(plan, steps)));
  const moving = positionsWhere(nodes.ofCell, (node) => !terminals.includes(node));
  const shareOf = (row: ArrayLike<number> = []): number => run.core.mean(picked(row, moving));
  return chances.map((chance, at) => ({
    group: terminals[at],
    chance,
    share: shareOf(chance),
    restingShare: shareOf(atRest[at]),
  }));
}

async function fitAlone(run: Run, map: Promise<CellMap>): Promise<ConditionFit> {
  const [method] = run.options.methods;
  const nodes = groupNodes(run);
  const [{ signal }, { grid }, endings] = await Promise.all([
    testedMethod(run, method),
    wholeField(run, method, map),
    endingsOf(run, nodes),
  ]);
  const ends = namesClusters(run) ? endings.proposed : chosenTerminals(run, nodes);
  const terminals = inNameOrder(ends, (node) => nodes.names[node]);
  const fates = await fatesIn({ run, nodes, terminals, ...endings });
  return { signal, flows: endings.flows, grid, support: supportOnMap(run, signal, await map), terminals, fates };
}

export async function analysedAlone(
  full: Run,
  design: ConditionDesign,
  at: number,
  map: Promise<CellMap>,
): Promise<Condition> {
  const { groups, leftOut } = full;
  const cells = cellsIn(
    groups,
    design.members[at].map((cell) => full.cells.index[cell]),
  );
  // A root cell is in one condition only.
  const run = full.with(
    { rootCell: undefined },
    { chosen: { groups, leftOut, cells }, isReduced: true, delay: priority.checks },
  );
  const found = await fitAlone(run, mapOfPart(full, run, map)).then((fit) => ({ fit }), asFailure);
  return { name: design.names[at], perGroup: cells.perGroup, samples: sampleCount(design, at), ...found };
}
