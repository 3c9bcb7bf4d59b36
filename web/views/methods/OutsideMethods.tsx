import type { JSX } from "preact";
import type { Recipe } from "../../../wasm/api.js";
import { FileButton } from "../../shell/FileButton.js";
import { useScene } from "../../state/context.js";
import { withFits } from "../../state/dropping.js";
import { save } from "../../state/saving.js";
import { Section, Settings } from "../parts.js";
import { outsideSentence } from "./words.js";

export function OutsideMethods(): JSX.Element | null {
  const { results, store, data, recipe, running } = useScene();
  const outside = Object.entries(results.findings.outside);
  const isEditable = data && recipe && !store.isReport;
  const remove = ({ attached, ...rest }: Recipe, name: string): void => {
    const { [name]: _, ...external } = attached.external ?? {};
    store.propose({ ...rest, attached: { ...attached, external } });
  };
  if (!isEditable && outside.length === 0) return null;
  return (
    <Section title="Outside methods">
      {outside.map(([name, summary]) => (
        <p key={name}>
          {summary && outsideSentence(name, summary)}{" "}
          {isEditable && (
            <button type="button" onClick={() => remove(recipe, name)}>
              Remove {name}
            </button>
          )}
        </p>
      ))}
      {isEditable && (
        <>
          <p>
            Any program that writes a velocity layer can stand beside these methods. Save the halves, fit each file, and
            save the fits under the same names in a folder named after the method. The resting twins are among the
            files, and without their fits a method is not tested for a signal. The zip holds your counts and barcodes
            {results.findings.selection
              ? ", with the informative and control subsets"
              : "; choose informative genes first if you want a score"}
            . Two fits dropped on the page are scored on their own, in place of this data.
          </p>
          <p class="row">
            <button
              type="button"
              disabled={running}
              onClick={() =>
                save(store, "halves.zip", (listening) =>
                  data.engine.call("split", [{ ...results.options, geneSets: recipe.attached.geneSets }], listening),
                )
              }
            >
              Save the halves
            </button>
            <FileButton folder onFiles={(files) => store.propose(withFits(recipe, files))}>
              Add a folder of fits
            </FileButton>
          </p>
          {outside.length > 0 && <Settings names={["externalGenes"]} />}
        </>
      )}
    </Section>
  );
}
