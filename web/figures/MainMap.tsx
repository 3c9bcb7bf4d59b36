import type { ComponentChildren, JSX } from "preact";
import { type Method, rootLabelOf, timeLabel, wholeFitOf } from "../../wasm/api.js";
import { type Scene, useLinked, useScene } from "../state/context.js";
import { Choice, Pending } from "../views/parts.js";
import { type FieldStyle, supportOf } from "./field-marks.js";
import { MapFigure } from "./MapFigure.js";
import { byValue, type Colouring, cosineDomain, extent } from "./palette.js";

type ColourBy = "group" | "coherence" | "local coherence" | "latent time" | "pseudotime" | "rank spread";

const fieldStyles: FieldStyle[] = ["arrows", "streams", "none"];
const fieldNames = { method: "the method’s", resting: "at rest", excess: "the excess over rest" };
type FieldKind = keyof typeof fieldNames;
const mutings = ["without signal", "nowhere"] as const;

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
    ...(latentTime && {
      "latent time": () =>
        byValue(timeLabel("Latent time", results.findings.orientedTimes[method]), latentTime, [0, 1]),
    }),
    ...(pseudotime && {
      pseudotime: () => byValue(timeLabel("Pseudotime", pseudotime.oriented), pseudotime.time, [0, 1]),
    }),
    ...(pseudotime?.spearman.length && {
      "rank spread": () =>
        byValue(
          "Width of the 5–95% rank interval",
          pseudotime.spread.cell,
          [0, extent(pseudotime.spread.cell)[1]],
          "doubt",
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
  const [wantedKind, setKind] = useLinked<FieldKind>("field", "method", Object.keys(fieldNames) as FieldKind[]);
  const [muting, setMuting] = useLinked("mute", "without signal", mutings);
  const { findings, fitsOnly } = scene.results;
  const { cells, map, pseudotime } = findings;
  if (!map)
    return fitsOnly ? (
      <p class="pending">The first fit has no embedding, so there is no map.</p>
    ) : (
      <Pending what="The map" />
    );
  const fields = findings.signal[scene.method]?.fields;
  const kind = fields ? wantedKind : "method";
  const grid = kind === "method" ? wholeFitOf(findings, scene.method)?.grid : fields?.[kind];
  const label = scene.label(scene.method);
  const drawn = {
    method: `the ${label} velocities`,
    resting: `what the ${label} method gives a twin of these cells with no velocity`,
    excess: `the ${label} velocities less those of a twin with none`,
  }[kind];
  const available = colourings(scene);
  const shown = Object.hasOwn(available, wanted) ? wanted : "group";
  return (
    <MapFigure
      id="map"
      title={`Cells by ${shown}${kind === "method" || field === "none" ? "" : `, with the field ${kind === "resting" ? "at rest" : "beyond rest"}`}`}
      controls={
        <>
          <Choice<ColourBy>
            label="Colour"
            value={shown}
            choices={Object.keys(available) as ColourBy[]}
            onChange={setWanted}
          />
          {!fitsOnly && <Choice<FieldStyle> label="Velocity" value={field} choices={fieldStyles} onChange={setField} />}
          {fields && field !== "none" && (
            <>
              <Choice<FieldKind>
                label="Field"
                value={kind}
                choices={Object.keys(fieldNames) as FieldKind[]}
                named={(choice) => fieldNames[choice]}
                onChange={setKind}
              />
              {kind !== "resting" && <Choice label="Mute" value={muting} choices={mutings} onChange={setMuting} />}
            </>
          )}
          {children}
        </>
      }
      caption={
        <>
          {field !== "none" && grid && `The ${field} are a projection of ${drawn}; every test is made in gene space. `}
          {showRoot && pseudotime && "The star is where the order starts. "}
          <span class="hint">Click a cell to select its group, or drag to select a region.</span>
        </>
      }
      cells={cells}
      map={map}
      grid={grid}
      field={field}
      support={kind === "resting" || muting === "nowhere" ? undefined : supportOf(scene.results, scene.method)}
      rootLabel={pseudotime && rootLabelOf(pseudotime)}
      colouring={available[shown]?.()}
      onCellClick={onCellClick}
      end={showRoot ? pseudotime?.end : undefined}
      root={showRoot ? pseudotime?.root.cell : undefined}
    />
  );
}
