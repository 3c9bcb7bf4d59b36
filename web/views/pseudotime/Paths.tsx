import type { JSX } from "preact";
import {
  computedClustersSentence,
  doubtInWords,
  lineagesInWords,
  type Pseudotime,
  range,
  rootLabelOf,
  type Tree,
} from "../../../wasm/api.js";
import { Histogram } from "../../figures/Histogram.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { accent, byGroup } from "../../figures/palette.js";
import { fixed, percent, whole } from "../../format.js";
import { useAsked } from "../../state/asking.js";
import { useLinked, useScene } from "../../state/context.js";
import { FatesOffer } from "../fates/FatesView.js";
import { Choice, Table } from "../parts.js";
import { cellTreeOverlay, groupTreeOverlay } from "./tree-marks.js";
import { nodeNoun } from "./words.js";

function TreeMap({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element | null {
  const { tree, root } = pseudotime;
  const { data, results } = useScene();
  const { cells, map } = results.findings;
  const [over, setOver] = useLinked("tree", "groups", ["groups", "cells"]);
  const [least, setLeast] = useLinked<string>(`tree.${over}`, over === "cells" ? "0.5" : "0");
  const { options, complete } = results;
  const cellEdges = useAsked(over === "cells" && complete && options, ({ engine }, signal) =>
    engine.call("cellEdges", [options], { signal }),
  );
  if (!map) return null;
  const threshold = Number(least) || 0;
  const captions = {
    groups:
      "Each label is the refits that hold the edge, over those that hold both its ends." +
      (tree.lineages.some(({ course }) => course) ? " Grey bands follow the cells along each principal curve." : ""),
    cells: cellEdges
      ? "Edges join cells that are close in the principal components, which a map may draw apart."
      : "The edges are being counted.",
  };
  return (
    <MapFigure
      id="tree"
      title={`Edges of the tree over ${over === "cells" ? "cell" : nodeNoun(tree)}s`}
      controls={
        <>
          {data && (
            <Choice<typeof over> label="Tree over" value={over} choices={["groups", "cells"]} onChange={setOver} />
          )}
          <label class="choice">
            Threshold
            <input
              type="range"
              name="threshold"
              min={0}
              max={1}
              step={0.05}
              value={threshold}
              onInput={({ currentTarget }) => setLeast(currentTarget.value)}
            />
            {percent(threshold)}
          </label>
        </>
      }
      caption={`${captions[over]} The threshold only chooses what is drawn: no cut-off makes an edge real.`}
      cells={cells}
      map={map}
      colouring={tree.clustered ? byGroup(tree.names, tree.group, false) : undefined}
      root={root.cell}
      rootLabel={rootLabelOf(pseudotime)}
      overlay={
        over === "groups"
          ? groupTreeOverlay(tree, threshold)
          : cellEdges && cellTreeOverlay(cellEdges, threshold, map, cells.index)
      }
    />
  );
}

function EdgeTable({ tree }: { tree: Tree }): JSX.Element {
  const { edges, names } = tree;
  const order = range(edges.from.length).sort((a, b) => edges.frequency[b] - edges.frequency[a] || 0);
  return (
    <Table
      label="Edge frequencies"
      head={["Edge", "In the full fit", "Refits with it", "With both ends", "Frequency"]}
      rows={order.map((at) => [
        `${names[edges.from[at]]} – ${names[edges.to[at]]}`,
        edges.inReference[at]
          ? ["yes", doubtInWords(tree, edges.from[at], edges.to[at]) ?? []].flat().join(", but ")
          : "no",
        whole(edges.fits[at]),
        whole(edges.of[at]),
        percent(edges.frequency[at]),
      ])}
    />
  );
}

export function Paths({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element {
  const { data, results } = useScene();
  const { tree, cellTree } = pseudotime;
  const shares = (values: Float32Array) => ({
    series: [{ label: "Share", values: [values], colour: accent, shape: "box" as const }],
    domain: [0, 1] as [number, number],
    bins: 20,
  });
  const lineages = lineagesInWords(pseudotime);
  const jaccardAxis = "Jaccard index with the full fit";
  return (
    <>
      <p>
        Every fit joins the {nodeNoun(tree)}s’ centres by a minimum spanning tree, and its cells by another.{" "}
        {tree.clustered
          ? `${computedClustersSentence(results, pseudotime)} Each refit moves them on from the full fit’s members, and a cluster is matched by the name that it started with.`
          : "Groups are matched across fits by name."}{" "}
        Cells are matched by identity. An edge counts only in the refits that hold both its ends.
        {!data && " The tree over cells is part of the neighbour graph, so only a report with counts can draw it."}
      </p>
      <div class="figures">
        <TreeMap pseudotime={pseudotime} />
        <div>
          <EdgeTable tree={tree} />
          <p>
            {lineages.length > 0
              ? "The terminal states are the tips, each with its own lineage:"
              : "With no terminal states, this shows which groups lie next to each other, and not what cells become."}
          </p>
          <ul class="lineages">
            {lineages.map((lineage) => (
              <li key={lineage}>{lineage}</li>
            ))}
          </ul>
          {!results.findings.fates && <FatesOffer label="Find the terminal states" />}
        </div>
      </div>
      <div class="figures three">
        <Histogram
          id="tree-jaccard"
          title={`Tree over ${nodeNoun(tree)}s`}
          axis={jaccardAxis}
          unit="refits"
          {...shares(tree.jaccard)}
          caption={`Shared edges over all edges, on the nodes that both fits have. The median is ${fixed(tree.jaccardMedian)}.`}
        />
        {cellTree && (
          <>
            <Histogram
              id="cell-tree-jaccard"
              title="Tree over cells"
              axis={jaccardAxis}
              unit="refits"
              {...shares(cellTree.jaccard)}
              caption={`The median is ${fixed(cellTree.jaccardMedian)}. New edges must span the missing cells, so it cannot much exceed the share of cells drawn.`}
            />
            <Histogram
              id="cell-edge-frequency"
              title="Edges between cells"
              axis="Share of refits that hold the edge"
              unit="edges"
              {...shares(cellTree.frequency)}
              caption="For the edges of the full fit."
            />
          </>
        )}
      </div>
    </>
  );
}
