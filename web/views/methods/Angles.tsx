import type { JSX } from "preact";
import { counted } from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { GroupBoxes } from "../../figures/GroupBoxes.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { byValue } from "../../figures/palette.js";
import { whole } from "../../format.js";
import { useLinked, useScene } from "../../state/context.js";
import { Choice } from "../parts.js";

export function AngleFigures(): JSX.Element | null {
  const { results, label } = useScene();
  const { angles = [], cells, map } = results.findings;
  const [wanted, setWanted] = useLinked<string>("pair", "");
  const pairs = angles.map(({ methods }) => methods.map(label).join(" and "));
  const at = Math.max(0, pairs.indexOf(wanted));
  const shown = angles[at];
  if (!shown || !map) return null;
  const domain = (ends: ArrayLike<number>): [number, number] => [0, extent(ends, [90])[1]];
  return (
    <>
      <p>
        The {pairs[at]} velocities of a cell differ by a median of <strong>{whole(shown.median)}°</strong>, over the{" "}
        {counted(shown.genes, "gene")} that both use. Unrelated directions are about 90° apart.
      </p>
      {pairs.length > 1 && (
        <div class="toolbar">
          <Choice label="Pair" value={pairs[at]} choices={pairs} onChange={setWanted} />
        </div>
      )}
      <div class="figures">
        <MapFigure
          id="angle-map"
          title={`Angle between ${pairs[at]}`}
          caption="The angle is in gene space, not between the arrows."
          cells={cells}
          map={map}
          colouring={byValue("Angle (degrees)", shown.cell, domain(shown.cell), "doubt")}
        />
        <GroupBoxes
          id="angle-by-group"
          title="The angle by group"
          axis="Angle between the velocities (degrees)"
          series={[{ label: "Angle", values: shown }]}
          domain={domain}
          digits={0}
        />
      </div>
    </>
  );
}
