// From the refits' ranks to distributions and intervals.
import { picked, positionsWhere, range } from "../../model/arrays.js";
import { priority } from "../../pipeline/step.js";
import type { Core, RankAgreement, RankIntervals } from "../../runtime/core.js";
import type { Fitted, Plan } from "./fits.js";
import type { Agreement, Agreements, FittedRefit, Part, Pseudotime, Stability } from "./results.js";

export function agreementsOf(core: Core, refits: Agreement[]): Agreements {
  const [shared, spearman, displacement, pairwise] = (["shared", "spearman", "displacement", "pairwise"] as const).map(
    (measure) => Float32Array.from(refits, (refit) => refit[measure]),
  );
  return {
    shared,
    spearman,
    displacement,
    pairwise,
    spearmanMedian: core.quantile(spearman, 0.5),
    displacementMedian: core.quantile(displacement, 0.5),
    pairwiseMedian: core.quantile(pairwise, 0.5),
  };
}

export function stabilityOf(
  core: Core,
  time: Float32Array,
  refits: RankAgreement[],
  intervals?: RankIntervals,
): Stability {
  const ranks = refits.map(({ rank }) => rank);
  const { low, high, refits: held } = intervals ?? core.rankIntervals(ranks, time.length);
  return { ...agreementsOf(core, refits), rank: core.normalisedRanks(time), rankLow: low, rankHigh: high, held };
}

export function widthsOf({ rankLow, rankHigh }: Stability): Float32Array {
  return rankHigh.map((end, cell) => end - rankLow[cell]);
}

/** The full fit decides which cells are in a group or lineage, in every refit. */
export async function withinParts(
  { run, nodes }: Plan,
  { trajectory: { time }, tree }: Fitted,
  refits: FittedRefit[],
): Promise<Pseudotime["within"]> {
  const partsOf = (candidates: { node: number; members: Uint32Array }[]): Promise<Part[]> =>
    Promise.all(
      candidates
        .map(({ node, members }) => ({ node, cells: members.filter((cell) => !Number.isNaN(time[cell])) }))
        .filter(({ cells }) => cells.length > 1)
        .map(async ({ node, cells }) => {
          const ranks = refits.map(({ rank }) => picked(rank, cells));
          const own = await run.task(priority.checks, "reranked", picked(time, cells), ranks);
          const found = stabilityOf(run.core, picked(time, cells), own.refits, own.intervals);
          return { node, cells, ...found, spreadMedian: run.core.quantile(widthsOf(found), 0.5) };
        }),
    );
  const [groups, lineages] = await Promise.all([
    partsOf(range(nodes.count).map((node) => ({ node, members: positionsWhere(nodes.ofCell, (own) => own === node) }))),
    partsOf(
      tree.lineages.map((path) => ({
        node: path[path.length - 1],
        members: positionsWhere(tree.node, (own) => path.includes(own)),
      })),
    ),
  ]);
  return { groups, lineages };
}

export function betweenHalves(core: Core, refits: FittedRefit[]): Agreements {
  const pairs = refits.flatMap((first, at) => {
    const second = refits[at + 1];
    const arePair = first.number % 2 === 1 && second?.number === first.number + 1;
    return arePair ? [core.compareOrderings(first.rank, second.rank)] : [];
  });
  return agreementsOf(core, pairs);
}
