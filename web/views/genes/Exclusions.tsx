import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import {
  type Exclusion,
  exclusionCosineSentence,
  optionTable,
  presetGenes,
  presetNames,
  unmatchedExclusions,
} from "../../../wasm/api.js";
import { cosineDomain } from "../../figures/domains.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { byValue } from "../../figures/palette.js";
import { Fields } from "../../shell/Fields.js";
import { useScene } from "../../state/context.js";
import { Pending, Section, Warnings } from "../parts.js";

function Choices(): JSX.Element {
  const { results, options, store, reading } = useScene();
  const { geneNames, geneSymbols = geneNames } = results;
  const offered = useMemo(
    () => presetNames.filter((preset) => presetGenes(preset, geneSymbols).length > 0),
    [geneSymbols],
  );
  const isPreset = (entry: string): boolean => offered.some((preset) => preset === entry);
  const entries = options.excludeGenes ?? [];
  const values = { presets: entries.filter(isPreset), excludeGenes: entries.filter((entry) => !isPreset(entry)) };
  const spec = optionTable.excludeGenes;
  return (
    <Fields<typeof values>
      table={{
        ...(offered.length > 0 && {
          presets: { ...spec, label: "Kinds of genes", help: "Known by their mouse or human symbols" },
        }),
        excludeGenes: { ...spec, help: "Names, with commas or spaces" },
      }}
      values={values}
      offered={{ presets: { names: offered } }}
      disabled={reading}
      onChange={(changes) =>
        store.change({ excludeGenes: Object.values({ ...values, ...changes }).flatMap((own) => own ?? []) })
      }
    />
  );
}

function Changes({ exclusion }: { exclusion: Exclusion }): JSX.Element {
  const { results } = useScene();
  const { cells, map } = results.findings;
  const cosine = exclusion.cosine?.cell;
  return (
    <>
      <Warnings sentences={[unmatchedExclusions(exclusion)]} />
      <p>{exclusionCosineSentence(exclusion)}</p>
      {map && cosine && (
        <div class="figures">
          <MapFigure
            id="exclusion"
            title="Where excluding the genes changes the velocities"
            caption="The cosine between a cell’s velocities with and without them: 1 is no change."
            method={results.methods[0]}
            colouring={byValue("Cosine", cosine, cosineDomain(cosine))}
            {...{ cells, map }}
          />
        </div>
      )}
    </>
  );
}

export function Exclusions(): JSX.Element | null {
  const { results, data, options } = useScene();
  const { exclusion } = results.findings;
  const isAsked = Boolean(options.excludeGenes?.length);
  if (!data && !exclusion) return null;
  return (
    <Section title="Excluded genes" open={isAsked}>
      <p>An excluded gene takes no part in normalising, in finding neighbours or in any fit.</p>
      {data && <Choices />}
      {exclusion ? <Changes exclusion={exclusion} /> : isAsked && <Pending what="What that changes" />}
    </Section>
  );
}
