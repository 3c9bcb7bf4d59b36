import { preprocessingOperations } from "./method-traits.js";
import type { CellMap } from "./results.js";
import { priority, type Run } from "./run.js";
import type { Attached } from "./selection/attachments.js";
import { comparingStages, stagesOf } from "./stages.js";

export async function estimatedSeconds(run: Run, attached: Attached): Promise<number> {
  const { engine, options } = run;
  const unmade = new Promise<CellMap>(() => {});
  const reduced = options.leaveOut?.length ? [run.without(options.leaveOut)] : [];
  const operations = [
    ...[run, ...reduced].flatMap((own) => stagesOf(own, unmade).map(({ cost }) => cost * own.cells.index.length)),
    ...comparingStages(run, [], attached, unmade).map(({ cost }) => cost * run.cells.index.length),
  ].reduce((sum, cost) => sum + cost * preprocessingOperations, 0);
  engine.productRate ??= await run.task(priority.request, "productRate");
  // A model trains on one worker, so few seeds leave some idle.
  const busy = Math.min(engine.pool.size, options.methods.length * (1 + 2 * options.seeds));
  return operations / engine.productRate / busy;
}
