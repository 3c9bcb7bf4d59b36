import type { JSX } from "preact";
import { counted, inWords, optionTable } from "../../../wasm/api.js";
import { cosineDomain } from "../../figures/domains.js";
import { GroupBoxes } from "../../figures/GroupBoxes.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { byValue } from "../../figures/palette.js";
import { fixed, significant, whole } from "../../format.js";
import { useScene } from "../../state/context.js";

export function OwnFit(): JSX.Element | null {
  const { ownFit, cells, map } = useScene().results.findings;
  if (!ownFit) return null;
  const { cosine, settings, genes, changed, notes } = ownFit;
  const supplied = [
    counted(cells.index.length, "cell"),
    counted(settings.genes, "gene"),
    settings.methods && `the ${settings.methods[0]} model`,
    settings.components && counted(settings.components, "component"),
    settings.neighbours && counted(settings.neighbours, "neighbour"),
    settings.minR2 !== undefined && `an R² cut near ${significant(settings.minR2)}`,
  ].filter((part) => typeof part === "string");
  const labels = changed.map((name) => optionTable[name as keyof typeof optionTable].label);
  return (
    <div class="opener">
      <p class="lead">
        Refitted from the raw counts, a cell’s velocity has a median cosine of{" "}
        <strong>{fixed(cosine.median, 3)}</strong> with that in your own fit. What follows describes your fit only as
        far as the two agree.
      </p>
      <p>
        Your fit supplied {inWords(supplied)}. Both use {whole(genes.both)} of the {whole(genes.either)} genes that
        either uses.
        {labels.length > 0 && ` These options now differ from it: ${inWords(labels)}.`} {notes.join(" ")}
      </p>
      <div class="figures">
        {map && (
          <MapFigure
            id="own-fit-map"
            title="Agreement with your fit"
            cells={cells}
            map={map}
            colouring={byValue("Cosine with your fit", cosine.cell, cosineDomain(cosine.cell))}
          />
        )}
        <GroupBoxes
          id="own-fit-by-group"
          title="Agreement with your fit, by group"
          axis="Cosine between your fit and the refit"
          series={[{ label: "Cosine", values: cosine }]}
          domain={cosineDomain}
          digits={3}
        />
      </div>
    </div>
  );
}
