import type { JSX } from "preact";
import { timeLabel } from "../../../wasm/api.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { byValue } from "../../figures/palette.js";
import { fixed } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Section } from "../parts.js";

export function OwnTimes(): JSX.Element | null {
  const { results, label } = useScene();
  const { cells, map, fits, pseudotime } = results.findings;
  const timed = results.options.methods.flatMap((method) => {
    const time = fits[method]?.latentTime;
    return time ? [{ method, time, spearman: pseudotime?.ownTimes[method] }] : [];
  });
  if (timed.length === 0 || !map) return null;
  return (
    <Section title="The methods’ own times">
      <p>Each is from one fit on all counts. The refits above do not test them.</p>
      <div class={timed.length % 3 === 0 ? "figures three" : "figures"}>
        {timed.map(({ method, time, spearman }) => (
          <MapFigure
            key={method}
            id={`time-${method}`}
            title={`The ${label(method)} time`}
            method={method}
            cells={cells}
            map={map}
            colouring={byValue(timeLabel("Latent time", results.findings.orientedTimes[method]), time, [0, 1])}
            caption={spearman !== undefined && `Its Spearman correlation with the pseudotime is ${fixed(spearman, 3)}.`}
          />
        ))}
      </div>
    </Section>
  );
}
