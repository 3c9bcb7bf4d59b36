// Trees, drawn over the map.
import * as Plot from "@observablehq/plot";
import { type CellMap, columnsOf, doubtOf, type EdgeCounts, range, type Tree } from "../../../wasm/api.js";
import type { Key } from "../../figures/drawing.js";
import type { Overlay } from "../../figures/MapFigure.js";
import { amber, groupColour, ink, paper } from "../../figures/palette.js";
import { percent } from "../../format.js";

type Place = [x: number, y: number];

const halo = { fill: ink, stroke: paper, strokeWidth: 4, fontWeight: 600 };
const edgeKeys = {
  kept: { label: "In the full fit", colour: ink, shape: "line" },
  gap: { label: "Across a gap", colour: amber, shape: "dashed" },
  rivalled: { label: "With a close rival", colour: amber, shape: "line" },
  rare: { label: "In the full fit, below the threshold", colour: "#d6336c", shape: "dashed" },
  extra: { label: "Only in refits", colour: "#8f6fd6", shape: "line" },
} satisfies Record<string, Key>;

/** The full fit's edges are always drawn, and others only from the threshold up. */
function edgesToDraw({ from, to, inReference, fits, of, frequency }: EdgeCounts, threshold: number) {
  return range(from.length).flatMap((at) => {
    const passes = frequency[at] >= threshold;
    if (!passes && !inReference[at]) return [];
    const key: Key = inReference[at] ? edgeKeys[passes ? "kept" : "rare"] : edgeKeys.extra;
    return [{ from: from[at], to: to[at], fits: fits[at], of: of[at], frequency: frequency[at], key }];
  });
}

type DrawnEdge = ReturnType<typeof edgesToDraw>[0];

function overlayOf(edges: DrawnEdge[], name: (node: number) => string | number, inputs: unknown[]) {
  return {
    inputs,
    keys: Object.values(edgeKeys).filter((key) => edges.some((edge) => edge.key === key)),
    table: () =>
      columnsOf(
        edges.map(({ key, ...edge }) => ({ ...edge, from: name(edge.from), to: name(edge.to), kind: key.label })),
      ),
  };
}

/** One path for all the pairs, since a tree over cells has too many edges for an element each. */
function segments(pairs: [Place, Place][], { colour, shape }: Key, style: Plot.LineOptions): Plot.Markish {
  return Plot.line(
    pairs.flatMap((pair) => [...pair, [Number.NaN, Number.NaN]]),
    { stroke: colour, strokeDasharray: shape === "dashed" ? "4 4" : undefined, ...style },
  );
}

function nodeMarks({ names, places }: Tree): Plot.Markish {
  const title = (_: Place, node: number): string => names[node];
  return Plot.dot(places, { r: 6, fill: { value: (_, node) => groupColour(node), scale: null }, stroke: ink, title });
}

export function groupTreeOverlay(tree: Tree, threshold: number): Overlay {
  const { places, names, lineages } = tree;
  const edges = edgesToDraw(tree.edges, threshold).map((edge) => {
    const doubt = doubtOf(tree, edge.from, edge.to);
    return doubt && edge.key === edgeKeys.kept
      ? { ...edge, key: edgeKeys[doubt.crossesGap ? "gap" : "rivalled"] }
      : edge;
  });
  // Edges cross near their middles, so those that only refits have are labelled nearer to one end.
  const middle =
    (axis: number) =>
    ({ from, to, key }: DrawnEdge) =>
      places[from][axis] + (places[to][axis] - places[from][axis]) * (key === edgeKeys.extra ? 0.3 : 0.5);
  return {
    ...overlayOf(edges, (node) => names[node], [tree, threshold]),
    marks: () => [
      lineages.map(({ course }) => Plot.line(course ?? [], { curve: "basis", strokeOpacity: 0.3, strokeWidth: 5 })),
      edges.map(({ from, to, key, frequency }) =>
        segments([[places[from], places[to]]], key, { strokeWidth: 1 + 2.5 * (frequency || 0) }),
      ),
      nodeMarks(tree),
      Plot.text(edges, {
        x: middle(0),
        y: middle(1),
        text: ({ fits, of }: DrawnEdge) => `${fits}/${of}`,
        title: ({ from, to, frequency }: DrawnEdge) => `${names[from]} – ${names[to]}: ${percent(frequency)}`,
        ...halo,
      }),
    ],
  };
}

export function cellTreeOverlay(counts: EdgeCounts, threshold: number, map: CellMap, index: Uint32Array): Overlay {
  const edges = edgesToDraw(counts, threshold);
  const place = (cell: number): Place => [map.coordinates[2 * cell], map.coordinates[2 * cell + 1]];
  return {
    ...overlayOf(edges, (cell) => index[cell] + 1, [counts, threshold]),
    marks: () =>
      [edgeKeys.extra, edgeKeys.rare, edgeKeys.kept].map((key) =>
        segments(
          edges.filter((edge) => edge.key === key).map(({ from, to }) => [place(from), place(to)]),
          key,
          { strokeWidth: 0.5, strokeOpacity: 0.6 },
        ),
      ),
  };
}

/** One fit's tree, with no frequencies. */
export function plainTreeOverlay(tree: Tree, from: ArrayLike<number>, to: ArrayLike<number>): Overlay {
  const pairs = Array.from(from, (node, at): [Place, Place] => [tree.places[node], tree.places[to[at]]]);
  return {
    inputs: [String(pairs)],
    marks: () => [segments(pairs, edgeKeys.kept, { strokeWidth: 1.5 }), nodeMarks(tree)],
  };
}
