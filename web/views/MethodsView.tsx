import type { JSX } from "preact";
import type { Method } from "../../wasm/analysis/options.js";
import { MapFigure } from "../figures/MapFigure.js";
import { MedianDots } from "../figures/MedianDots.js";
import { fixed, inWords, whole } from "../format.js";
import { useScene } from "../state/context.js";
import { Pending, Section, Settings, Table } from "./parts.js";

const descriptions: Record<Method, string> = {
  "steady-state":
    "Assumes that the cells highest in a gene are at equilibrium, and fits a line through them and the " +
    "origin. Velocity is the unspliced level less what that line predicts.",
  stochastic:
    "Fits the steady-state line to both the means and the second moments of the counts, and pools the two slopes.",
  dynamical:
    "Fits each gene’s whole course of induction and repression, and places every cell on it, so it needs " +
    "no cells at equilibrium. It is about a hundred times slower.",
};

export function MethodsView(): JSX.Element {
  const { findings, options } = useScene().results;
  const { cells, map, fits, coherence } = findings;
  const rows = options.methods.map((method) => ({
    label: method,
    medians: {
      replicate: coherence[method]?.replicate.median,
      shuffled: coherence[method]?.shuffled.median,
      local: fits[method]?.local.median,
    },
  }));
  const sentences = rows.flatMap(({ label, medians: { replicate, shuffled } }) =>
    replicate === undefined || shuffled === undefined
      ? []
      : [`${fixed(replicate)} with the ${label} model (shuffled ${fixed(shuffled)})`],
  );
  const shown = (value: number | undefined): string => fixed(value ?? Number.NaN, 3);
  return (
    <>
      <p class="lead">
        {sentences.length > 0 && `Median replicate coherence is ${inWords(sentences)}. `}A more coherent method is more
        repeatable on this data, which does not make it more accurate.
      </p>
      <Settings names={["methods"]} />
      <div class="figures">
        <MedianDots
          id="methods"
          title="Coherence of each method"
          rows={rows}
          caption="Local coherence measures smoothness, which smoothing creates; it stays well above zero even without dynamics."
        />
        <Table
          label="Methods"
          head={["Method", "Genes used", "Replicate", "Shuffled", "Local"]}
          rows={rows.map(({ label, medians }) => [
            label,
            whole(fits[label]?.usedGenes ?? Number.NaN),
            shown(medians.replicate),
            shown(medians.shuffled),
            shown(medians.local),
          ])}
        />
      </div>
      <Section title="Velocity fields">
        <div class="figures">
          {options.methods.map((method) =>
            map && fits[method] ? (
              <MapFigure
                key={method}
                id={`field-${method}`}
                title={`The ${method} field`}
                caption={`${descriptions[method]} The streams are a projection.`}
                cells={cells}
                map={map}
                grid={fits[method].grid}
                field="streams"
              />
            ) : (
              <Pending key={method} what={`The ${method} field`} />
            ),
          )}
        </div>
      </Section>
      <Section title="What the models assume">
        <p>
          Each gene has one splicing and one degradation rate in all cells, and is switched between two transcription
          rates. The steady-state and stochastic models also need cells near its steady state. Where that fails, as with
          a late boost of transcription, both halves make the same mistake: the arrows can be coherent and reversed. A
          snapshot has no clock, so no velocity here is per hour.
        </p>
      </Section>
    </>
  );
}
