import type { JSX } from "preact";
import type { Method } from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { byValue } from "../../figures/palette.js";
import { useScene } from "../../state/context.js";
import { Section, Settings } from "../parts.js";

const captions = {
  intrinsic: "How much the direction varies between samples from the model’s posterior.",
  extrinsic: "How much the cell’s predicted future varies between those samples.",
};

/** What veloVI says of itself. */
export function Uncertainty(): JSX.Element | null {
  const { results, method, label } = useScene();
  const { cells, map, fits } = results.findings;
  const fit = fits[method as Method];
  if (!fit?.intrinsic || !map) return null;
  return (
    <Section title="The model’s own uncertainty">
      <p>
        The uncertainty that {label(method)} reports is the spread within one trained model. It does not see what
        another set of counts, or another training, would change. Replicate coherence sees both.
      </p>
      <Settings names={["extrinsic"]} />
      <div class="figures">
        {(["intrinsic", "extrinsic"] as const).map(
          (kind) =>
            fit[kind] && (
              <MapFigure
                key={kind}
                id={`uncertainty-${kind}`}
                title={`The ${kind} uncertainty`}
                cells={cells}
                map={map}
                colouring={byValue(
                  "log₁₀ variance of the correlation",
                  fit[kind].cell,
                  extent(fit[kind].cell),
                  "doubt",
                )}
                caption={`${captions[kind]} Lower is more certain.`}
              />
            ),
        )}
      </div>
    </Section>
  );
}
