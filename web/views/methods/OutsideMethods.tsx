import type { JSX } from "preact";
import { download } from "../../download.js";
import { FileButton } from "../../shell/FileButton.js";
import { withFits } from "../../state/attaching.js";
import { useScene } from "../../state/context.js";
import { Section, Settings } from "../parts.js";
import { outsideSentence } from "./words.js";

export function OutsideMethods(): JSX.Element | null {
  const { results, store, options, running } = useScene();
  const outside = Object.entries(results.findings.outside);
  const remove = (name: string): void => {
    const { external = {}, ...rest } = store.attached;
    store.attach({
      attached: { ...rest, external: Object.fromEntries(Object.entries(external).filter(([own]) => own !== name)) },
    });
  };
  if (store.isReport && outside.length === 0) return null;
  return (
    <Section title="Outside methods">
      {outside.map(([name, summary]) => (
        <p key={name}>
          {summary && outsideSentence(name, summary)}{" "}
          {!store.isReport && (
            <button type="button" onClick={() => remove(name)}>
              Remove {name}
            </button>
          )}
        </p>
      ))}
      {!store.isReport && (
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
              onClick={() => store.saveHalves((zip) => download("halves.zip", zip))}
            >
              Save the halves
            </button>
            <FileButton folder onFiles={(files) => store.attach(withFits(store.attached, files, options))}>
              Add a folder of fits
            </FileButton>
          </p>
          {outside.length > 0 && <Settings names={["externalGenes"]} />}
        </>
      )}
    </Section>
  );
}
