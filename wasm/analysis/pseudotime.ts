import { range } from "../arrays.js";
import type { Ordering, RankAgreement } from "../core/pseudotime.js";
import { InputError } from "../errors.js";
import { rootRegion, wholeSample } from "./fit.js";
import { cellsPerGroup } from "./groups.js";
import type { CellMap, Pseudotime, Root } from "./results.js";
import { priority, type Report, type Run } from "./run.js";

type Refit = RankAgreement | { failure: string };

function describeRoot(run: Run, region: Uint32Array, cell: number): Root {
  const perGroup = cellsPerGroup(
    region.map((member) => run.cells.group[member]),
    run.groups.names.length,
  );
  const most = Math.max(...perGroup);
  const rule = run.options.root === undefined ? "inferred" : "group";
  return { rule, cell, cells: region.length, group: perGroup.indexOf(most), share: most / region.length };
}

function combined(run: Run, root: Root, reference: Ordering, refits: Refit[]): Pseudotime {
  const { core } = run;
  const usable = refits.filter((refit) => "rank" in refit);
  const spearman = Float32Array.from(usable, (refit) => refit.spearman);
  const displacement = Float32Array.from(usable, (refit) => refit.displacement);
  const {
    low,
    high,
    refits: held,
  } = core.rankIntervals(
    usable.map(({ rank }) => rank),
    reference.time.length,
  );
  return {
    root,
    time: reference.time,
    rank: core.normalisedRanks(reference.time),
    unreachable: reference.unreachable,
    spearman,
    displacement,
    spearmanMedian: core.quantile(spearman, 0.5),
    displacementMedian: core.quantile(displacement, 0.5),
    failures: refits.flatMap((refit) => ("failure" in refit ? [refit.failure] : [])),
    rankLow: low,
    rankHigh: high,
    held,
    spread: run.measure(high.map((end, cell) => end - low[cell])),
  };
}

export async function pseudotimeStage(run: Run, map: Promise<CellMap>, report: Report): Promise<void> {
  const { core, options } = run;
  const { seed, fraction } = options;
  const { region, key: rootKey } = await rootRegion(run, map);
  const { preprocessed } = await wholeSample(run);
  const reference = await run.cached(["ordering", rootKey], () =>
    run.task(priority.checks, "orderCells", preprocessed, region),
  );
  if (reference.failure)
    throw new InputError(`Pseudotime could not be fitted. ${reference.failure} Try more neighbours.`);
  const root = describeRoot(run, region, reference.root);

  const refits: Refit[] = [];
  const record = (share: number): void =>
    report(share, (findings) => {
      findings.pseudotime = combined(run, root, reference, refits.filter(Boolean));
    });
  record(0);
  await Promise.all(
    range(options.refits).map(async (refit) => {
      refits[refit] = await run.cached(["refit", rootKey, seed, fraction, refit], async (): Promise<Refit> => {
        const subsampling = { seed, refit, fraction };
        const { time, failure } = await run.task(
          priority.pseudotime,
          "orderSubsample",
          run.cells.index,
          run.preprocessing,
          region,
          subsampling,
        );
        if (failure) return { failure };
        const agreement = core.compareOrderings(reference.time, time);
        return Number.isNaN(agreement.spearman)
          ? { failure: "The refit and the reference reach too few of the same cells." }
          : agreement;
      });
      record(1 / options.refits);
    }),
  );
}
