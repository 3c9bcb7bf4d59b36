// Each method's flows and times against the days or stages at which the cells were collected.
import { cellsPerGroup } from "../../model/groups.js";
import type { Method } from "../../model/options.js";
import { rootRuleOf } from "../../model/pseudotime-options.js";
import type { Contender } from "../../pipeline/contenders.js";
import { asPoints } from "../../pipeline/map.js";
import type { CellMap } from "../../pipeline/results.js";
import { latentTime } from "../../pipeline/roots.js";
import type { Run } from "../../pipeline/run.js";
import { flowsBetween, labelling, restingArrows, testedOf } from "../../pipeline/signal-test.js";
import type { TimePoints } from "../../pipeline/time-points.js";
import { missingVelocities, planOf } from "../pseudotime/fits.js";
import { referenceOf } from "../pseudotime/refits.js";
import type { Clock, MethodClock } from "./results.js";

function spearmanWith({ core }: Run, { ofCell, names }: TimePoints, time?: Float32Array): number | undefined {
  const clock = Float32Array.from(ofCell, (point) => (point < names.length ? point : Number.NaN));
  return time && core.compareOrderings(clock, time).spearman;
}

async function methodClock(
  run: Run,
  points: TimePoints,
  contender: Contender,
  map: Promise<CellMap>,
): Promise<MethodClock | undefined> {
  const [whole, field, tested] = await Promise.all([
    contender.whole(run),
    contender.field(run, map),
    testedOf(run, contender),
  ]);
  if (!whole || !field) return undefined;
  const timed = [points.ofCell, points.names.length] as const;
  const onMap = asPoints(await map);
  const correctnessOf = (arrows: typeof onMap) =>
    run.core.directionCorrectness(arrows, onMap, whole.directed.neighbours, ...timed);
  const steps = correctnessOf(field.arrows);
  const resting = tested && correctnessOf(await restingArrows(run, tested, await map, false));
  const isBuiltIn = run.options.methods.includes(contender.name as Method);
  return {
    flows: tested && (await flowsBetween(run, tested, labelling(run, ...timed))),
    correctness: { steps, mean: run.core.mean(steps), restingMean: run.core.mean(resting ?? []) },
    timeSpearman: isBuiltIn
      ? spearmanWith(run, points, await latentTime(run, contender.name as Method, map))
      : undefined,
  };
}

export async function clockOf(
  run: Run,
  points: TimePoints,
  contenders: Contender[],
  map: Promise<CellMap>,
): Promise<Clock> {
  const { column, names, ofCell } = points;
  const hasPseudotime = run.options.only.includes("pseudotime") && !(await missingVelocities(run));
  const [reference, ...methods] = await Promise.all([
    hasPseudotime ? planOf(run, map).then(referenceOf) : undefined,
    ...contenders.map(async (own) => [own.name, await methodClock(run, points, own, map)] as const),
  ]);
  return {
    column,
    points: names,
    cells: cellsPerGroup(ofCell, names.length + 1).slice(0, -1),
    setsRoot: rootRuleOf(run.options) === "time",
    pseudotimeSpearman: spearmanWith(run, points, reference?.trajectory.time),
    methods: Object.fromEntries(methods),
  };
}
