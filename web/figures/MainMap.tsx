import type { ComponentChildren, JSX } from "preact";
import { type FieldKind, type Method, rootLabelOf, wholeFitOf } from "../../wasm/api.js";
import { useLinked, useScene } from "../state/context.js";
import { Choice, Pending } from "../views/parts.js";
import { type FieldStyle, supportOf } from "./field-marks.js";
import { MapFigure } from "./MapFigure.js";

const fieldStyles: FieldStyle[] = ["arrows", "streams", "none"];
const fieldNames = { method: "the method’s", resting: "at rest", excess: "the excess over rest" };
const mutings = ["without signal", "nowhere"] as const;

interface MainMapProps {
  colourBy: "group" | "coherence" | "rank spread";
  showRoot?: boolean;
  onCellClick?(cell: number): void;
  /** Further controls. */
  children?: ComponentChildren;
}

/** The map of all cells, coloured as the reader chooses. */
export function MainMap({ colourBy, showRoot, onCellClick, children }: MainMapProps): JSX.Element {
  const scene = useScene();
  const key = colourBy.replace(" ", "-");
  const [field, setField] = useLinked(`${key}.velocity`, showRoot ? "none" : "arrows", fieldStyles);
  const [wantedKind, setKind] = useLinked<FieldKind>("field", "method", Object.keys(fieldNames) as FieldKind[]);
  const [muting, setMuting] = useLinked("mute", "without signal", mutings);
  const { findings, options, fitsOnly } = scene.results;
  const { cells, map, pseudotime } = findings;
  if (!map)
    return fitsOnly ? (
      <p class="pending">The first fit has no embedding, so there is no map.</p>
    ) : (
      <Pending what="The map" />
    );
  const fields = findings.signal[scene.method]?.fields;
  // The Paper view has no menu of fields, so its panels must not inherit one.
  const kind = fields && !scene.onPanel ? wantedKind : "method";
  const grid = kind === "method" ? wholeFitOf(findings, scene.method)?.grid : fields?.[kind];
  const label = scene.label(scene.method);
  const drawn = {
    method: `the ${label} velocities`,
    resting: `what the ${label} method gives a twin of these cells with no velocity`,
    excess: `the ${label} velocities less those of a twin with none`,
  }[kind];
  const isBuiltIn = !findings.outside[scene.method];
  return (
    <MapFigure
      id="map"
      title={(colours) =>
        `Cells by ${colours}${kind === "method" || field === "none" ? "" : `, with the field ${kind === "resting" ? "at rest" : "beyond rest"}`}`
      }
      controls={
        <>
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
          <span class="hint">Click a cell to select its group, or draw round cells to make a group of your own.</span>
        </>
      }
      cells={cells}
      map={map}
      grid={grid}
      field={field}
      support={kind === "resting" || muting === "nowhere" ? undefined : supportOf(scene.results, scene.method)}
      rootLabel={pseudotime && rootLabelOf(pseudotime)}
      colourBy={colourBy}
      colourKey={key}
      finer={
        isBuiltIn
          ? ({ engine }, region, signal) =>
              engine.call("arrowsIn", [options, scene.method as Method, kind, region], { signal })
          : undefined
      }
      onCellClick={onCellClick}
      end={showRoot ? pseudotime?.end : undefined}
      root={showRoot ? pseudotime?.root.cell : undefined}
    />
  );
}
