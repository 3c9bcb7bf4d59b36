import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { columnsOf, counted, type GeneStudy, type Sensitivity, type Subset } from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import type { Drawing } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { groupAxis } from "../../figures/GroupBoxes.js";
import { accent, amber, grey } from "../../figures/palette.js";
import { significant, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Section, Table } from "../parts.js";
import { velocityAxis } from "./Approaches.js";

const kinds: Record<Subset["kind"], { label: string; colour: string }> = {
  "without group": { label: "Without a group", colour: accent },
  "only group": { label: "One group alone", colour: grey },
  exploratory: { label: "Exploratory", colour: amber },
};

export function SensitivitySection({
  study,
  sensitivity,
}: {
  study: GeneStudy;
  sensitivity: Sensitivity;
}): JSX.Element {
  const { data, picked, tryWithoutPicked } = useScene();
  const { subsets } = sensitivity;
  const rows = subsets.map((subset, row) => ({ ...subset, row }));
  const draw = (width: number): Drawing => ({
    plot: {
      ...groupAxis(
        subsets.map(({ label }) => label),
        [...subsets.keys()],
        width < 480 ? 22 : 38,
      ),
      height: 56 + 23 * subsets.length,
      x: {
        label: velocityAxis,
        domain: extent([0, study.velocity, ...subsets.map(({ velocity }) => velocity)]),
        nice: true,
        ticks: 5,
        labelAnchor: "right",
      },
      color: { type: "identity" },
      marks: [
        Plot.ruleX([0], { strokeOpacity: 0.45 }),
        Plot.ruleX([study.velocity], { strokeDasharray: "4 2" }),
        Plot.dot(rows, {
          x: "velocity",
          y: "row",
          r: 4.5,
          fill: ({ kind }: Subset) => kinds[kind].colour,
          title: ({ label, velocity }: Subset) => `${label}: ${significant(velocity)}`,
          tip: true,
        }),
        Plot.text(
          rows.filter(({ gamma }) => Number.isNaN(gamma)),
          { y: "row", text: () => "failed", frameAnchor: "left", dx: 6, fontStyle: "italic" },
        ),
      ],
    },
    legend: { keys: [{ label: "All cells", colour: "currentColor", shape: "dashed" }, ...Object.values(kinds)] },
  });
  return (
    <Section title="Does it depend on which cells are fitted?">
      <p>
        The slope is refitted on each subset, and applied to the same state. This is not a confidence interval. Subsets
        chosen after seeing the results are marked exploratory, and every one that was tried stays in the list. A subset
        of under 20 cells is not fitted, and counts as failed. A group in which the gene is silent says little about its
        slope.
      </p>
      <p hidden={!data}>
        <button type="button" disabled={!picked} onClick={tryWithoutPicked}>
          {picked
            ? `Refit without the ${counted(picked.count, "selected cell")}`
            : "Drag over cells in a figure to refit without them"}
        </button>
      </p>
      <div class="figures">
        <Figure
          id="sensitivity"
          title="Refits on subsets"
          inputs={[sensitivity]}
          draw={draw}
          table={() => columnsOf(subsets.map((subset) => ({ ...subset })))}
        />
        <Table
          label="Subsets"
          head={["Subset", "Cells", "Slope", "Velocity"]}
          rows={subsets.map(({ kind, label, cells, gamma, velocity }) => [
            kind === "exploratory" ? `${label} (exploratory)` : label,
            whole(cells),
            Number.isNaN(gamma) ? "failed" : significant(gamma),
            significant(velocity),
          ])}
        />
      </div>
    </Section>
  );
}
