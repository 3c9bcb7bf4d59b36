import type { JSX } from "preact";
import { leastStable, type Pseudotime } from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { GroupBoxes } from "../../figures/GroupBoxes.js";
import { groupColour } from "../../figures/palette.js";
import { RefitStrips } from "../../figures/RefitStrips.js";
import { fixed, whole } from "../../format.js";
import { useLinked, useScene } from "../../state/context.js";
import { Choice, Pending, Table } from "../parts.js";
import { useMeasure } from "./MeasureChoice.js";
import { RankIntervals } from "./Orderings.js";
import { measureWords, nodeNoun } from "./words.js";

export function Within({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element {
  const { picked } = useScene();
  const { within, tree, spread } = pseudotime;
  const [measure, measureChoice] = useMeasure();
  const [wanted, setWanted] = useLinked<string>("within", "");
  if (!within) return <Pending what="The order within groups and lineages" />;

  const noun = nodeNoun(tree);
  const groups = within.groups.map((part) => ({ part, label: tree.names[part.node] }));
  const lineages = within.lineages.map((part) => ({
    part,
    label: `${tree.guidance?.tips.includes(part.node) ? "Lineage" : "Branch"} to ${tree.names[part.node]}`,
  }));
  const all = [...groups, ...lineages];
  const followed = tree.clustered ? undefined : groups.find(({ part }) => part.node === picked?.group);
  const least = leastStable(within.groups);
  const shown =
    all.find(({ label }) => label === wanted) ?? followed ?? all.find(({ part }) => part === least) ?? all.at(0);
  const { axis, best } = measureWords[measure];
  return (
    <>
      <p>
        A high overall correlation can hide a scrambled cell type, so here the cells of each {noun} and each path to a
        tip are ranked again among themselves.
      </p>
      <div class="toolbar">{measureChoice}</div>
      <div class="figures">
        <RefitStrips
          id="within"
          title={`Order within each ${noun} and lineage`}
          axis={axis}
          best={best}
          cells={all.map(({ part }) => part.cells.length)}
          strips={all.map(({ part, label }) => ({
            label,
            colour: groupColour(part.node),
            values: part[measure],
            median: part[`${measure}Median`],
          }))}
          onClick={(row) => setWanted(all[row].label)}
        />
        {shown && (
          <RankIntervals
            id="within-rank-intervals"
            title={`Rank intervals within ${shown.label}`}
            controls={
              <Choice label="Within" value={shown.label} choices={all.map(({ label }) => label)} onChange={setWanted} />
            }
            stability={shown.part}
            cells={shown.part.cells}
          />
        )}
        <Table
          label="Median agreement within groups and lineages"
          head={["Median over refits", "Cells", "Spearman", "Displacement", "Pairwise", "Interval width"]}
          rows={all.map(({ part, label }) => [
            label,
            whole(part.cells.length),
            ...[part.spearmanMedian, part.displacementMedian, part.pairwiseMedian, part.spreadMedian].map((value) =>
              fixed(value, 3),
            ),
          ])}
        />
        <GroupBoxes
          id="rank-spread"
          title="Spread of the overall rank, by group"
          axis="Width of the rank interval"
          series={[{ label: "Rank spread", values: spread }]}
          domain={(ends) => [0, extent(ends)[1]]}
          digits={3}
        />
      </div>
    </>
  );
}
