// The tree over groups and the tree over cells, across refits.
import type { CellMap } from "../../pipeline/results.js";
import type { Core, EdgeCounts } from "../../runtime/core.js";
import type { Fitted, Plan } from "./fits.js";
import type { ComparedRefit } from "./refits.js";
import type { CellTree, Tree } from "./results.js";
import { fittedRefits } from "./words.js";

const courseSteps = 16;

/** The median place on the map of each of `count` sets. Cells numbered `count` are in none. */
function medianPlaces(core: Core, { coordinates }: CellMap, set: Uint32Array, count: number): [number, number][] {
  const [x, y] = [0, 1].map((axis) =>
    core.quantilesByGroup(
      coordinates.filter((_, at) => at % 2 === axis),
      set,
      count + 1,
      [0.5],
    ),
  );
  return x.slice(0, count).map(([median], at) => [median, y[at][0]]);
}

/** What the refits do not change. */
export function layoutOf(
  { run: { core }, nodes, guidance }: Plan,
  { tree, trajectory }: Fitted,
  map: CellMap,
): Omit<Tree, "edges" | keyof Jaccards> {
  const courseOf = (time: Float32Array): [number, number][] => {
    const step = Uint32Array.from(core.normalisedRanks(time), (rank) =>
      Number.isNaN(rank) ? courseSteps : Math.min(courseSteps - 1, rank * courseSteps),
    );
    return medianPlaces(core, map, step, courseSteps).filter(([x]) => !Number.isNaN(x));
  };
  return {
    names: nodes.names,
    clustered: nodes.clustered,
    group: nodes.ofCell,
    places: medianPlaces(core, map, nodes.ofCell, nodes.count),
    guidance,
    doubts: tree.doubts
      .map((doubt, edge) => ({ from: tree.forest.from[edge], to: tree.forest.to[edge], ...doubt }))
      .filter(({ crossesGap, rival }) => crossesGap || rival.length > 0),
    lineages: tree.lineages.map((path, at) => {
      const time = trajectory.lineages.at(at);
      return { nodes: path, time, course: time && courseOf(time) };
    }),
  };
}

type Jaccards = Pick<Tree, "jaccard" | "jaccardMedian">;

function jaccards(core: Core, all: ComparedRefit[], measure: "treeJaccard" | "cellTreeJaccard"): Jaccards {
  const jaccard = Float32Array.from(fittedRefits(all.map(({ refit }) => refit)), (refit) => refit[measure]);
  return { jaccard, jaccardMedian: core.quantile(jaccard, 0.5) };
}

export function groupEdges(core: Core, { tree }: Fitted, all: ComparedRefit[]): Pick<Tree, "edges" | keyof Jaccards> {
  const forests = all.flatMap(({ forests }) => forests?.groups ?? []);
  return { edges: core.countEdges(tree.forest, forests), ...jaccards(core, all, "treeJaccard") };
}

export function cellEdges(core: Core, { cellForest }: Fitted, all: ComparedRefit[]): EdgeCounts {
  return core.countEdges(
    cellForest,
    all.flatMap(({ forests }) => forests?.cells ?? []),
  );
}

export function cellTreeOf(core: Core, reference: Fitted, all: ComparedRefit[]): CellTree {
  const { frequency, inReference } = cellEdges(core, reference, all);
  return { frequency: frequency.filter((_, at) => inReference[at]).sort(), ...jaccards(core, all, "cellTreeJaccard") };
}
