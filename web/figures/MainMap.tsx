import type { ComponentChildren, JSX } from "preact";
import type { Method } from "../../wasm/analysis/options.js";
import { wholeFitOf } from "../../wasm/analysis/results.js";
import { type Scene, useLinked, useScene } from "../state/context.js";
import { Choice, Pending } from "../views/parts.js";
import type { FieldStyle } from "./field-marks.js";
import { MapFigure } from "./MapFigure.js";
import { byValue, type Colouring, cosineDomain, extent } from "./palette.js";

type ColourBy = "group" | "coherence" | "local coherence" | "latent time" | "pseudotime" | "rank spread";

const fieldStyles: FieldStyle[] = ["arrows", "streams", "none"];

/** Only those whose values have arrived. */
function colourings({ results, method }: Scene): Partial<Record<ColourBy, () => Colouring | undefined>> {
  const { coherence, fits, pseudotime } = results.findings;
  const replicate = coherence[method]?.replicate.cell;
  const local = wholeFitOf(results.findings, method)?.local?.cell;
  const latentTime = fits[method as Method]?.latentTime;
  return {
    group: () => undefined,
    ...(replicate && { coherence: () => byValue("Replicate coherence", replicate, cosineDomain(replicate)) }),
    ...(local && { "local coherence": () => byValue("Local coherence", local, cosineDomain(local)) }),
    ...(latentTime && { "latent time": () => byValue("Latent time", latentTime, [0, 1]) }),
    ...(pseudotime && { pseudotime: () => byValue("Pseudotime", pseudotime.time, [0, 1]) }),
    ...(pseudotime?.spearman.length && {
      "rank spread": () =>
        byValue(
          "Width of the 5–95% rank interval",
          pseudotime.spread.cell,
          [0, extent(pseudotime.spread.cell)[1]],
          "plasma",
        ),
    }),
  };
}

interface MainMapProps {
  colourBy: ColourBy;
  showRoot?: boolean;
  onCellClick?(cell: number): void;
  /** Further controls. */
  children?: ComponentChildren;
}

/** The map of all cells, coloured as the reader chooses. */
export function MainMap({ colourBy, showRoot, onCellClick, children }: MainMapProps): JSX.Element {
  const scene = useScene();
  const [wanted, setWanted] = useLinked<ColourBy>(`${colourBy.replace(" ", "-")}.colour`, colourBy);
  const [field, setField] = useLinked(
    `${colourBy.replace(" ", "-")}.velocity`,
    showRoot ? "none" : "arrows",
    fieldStyles,
  );
  const { findings, fitsOnly } = scene.results;
  const { cells, map, pseudotime } = findings;
  if (!map)
    return fitsOnly ? (
      <p class="pending">The first fit has no embedding, so there is no map.</p>
    ) : (
      <Pending what="The map" />
    );
  const grid = wholeFitOf(findings, scene.method)?.grid;
  const available = colourings(scene);
  const shown = Object.hasOwn(available, wanted) ? wanted : "group";
  return (
    <MapFigure
      id="map"
      title={`Cells by ${shown}`}
      controls={
        <>
          <Choice<ColourBy>
            label="Colour"
            value={shown}
            choices={Object.keys(available) as ColourBy[]}
            onChange={setWanted}
          />
          {!fitsOnly && <Choice<FieldStyle> label="Velocity" value={field} choices={fieldStyles} onChange={setField} />}
          {children}
        </>
      }
      caption={
        (field === "none" || !grid
          ? ""
          : `The ${field} are a projection of the ${scene.label(scene.method)} velocities; coherence is measured in gene space. `) +
        (scene.still ? "" : "Click a cell to select its group, or drag to select a region.")
      }
      cells={cells}
      map={map}
      grid={grid}
      field={field}
      colouring={available[shown]?.()}
      onCellClick={onCellClick}
      end={showRoot ? pseudotime?.end : undefined}
      root={showRoot ? pseudotime?.root.cell : undefined}
    />
  );
}
