import type { JSX } from "preact";
import { methodLabel } from "../../../wasm/api.js";
import { supportOf } from "../../figures/field-marks.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { useDiagnostics } from "../../state/asking.js";
import { useScene } from "../../state/context.js";
import { Pending, Settings } from "../parts.js";

export function Halves(): JSX.Element {
  const { results } = useScene();
  const { options } = results;
  const { cells, map, halves, fits } = useDiagnostics();
  const [method] = options.methods;
  const support = supportOf(results, method);
  return (
    <>
      <p>
        The {methodLabel(options, method)} field of each half in the first split, and of all the counts. Streams are
        projections onto a map: they can look alike where the velocities differ, which is why coherence is measured in
        gene space.
      </p>
      <Settings names={["halfMaps"]} />
      {halves && map ? (
        <div class="figures three">
          {halves.map((half, side) => (
            <MapFigure
              key={`${side}`}
              id={`half-${side + 1}`}
              title={`Half ${side + 1}`}
              method={method}
              cells={cells}
              map={half.map}
              grid={half.grid}
              support={options.halfMaps === "shared" ? support : undefined}
              field="streams"
              caption={half.grid ? undefined : "This half has too few velocity genes for a field."}
            />
          ))}
          <MapFigure
            id="all-counts"
            title="All counts"
            method={method}
            cells={cells}
            map={map}
            grid={fits[method]?.grid}
            support={support}
            field="streams"
          />
        </div>
      ) : (
        <Pending what="The halves’ fields" />
      )}
    </>
  );
}
