import type { JSX } from "preact";
import { type GeneStudy, restSentence } from "../../../wasm/api.js";
import { useScene } from "../../state/context.js";
import { Quotable, Section } from "../parts.js";
import { Approaches } from "./Approaches.js";
import { BootstrapFigures } from "./BootstrapFigures.js";
import { CellVelocities } from "./CellVelocities.js";
import { QualitySection } from "./QualitySection.js";
import { SensitivitySection } from "./SensitivitySection.js";

function CellChoice(): JSX.Element {
  const { data, results, cell, pickCell, store } = useScene();
  const names = data?.engine.contents.cellNames ?? [];
  const choose = (name: string): void => {
    if (name !== "" && !names.includes(name)) store.fail(`The file has no cell named “${name}”.`);
    else if (name !== "" && !results.findings.cells.index.includes(names.indexOf(name)))
      store.fail(`The cell “${name}” is left out, with its group or for having too few molecules.`);
    else pickCell(name === "" ? undefined : names.indexOf(name));
  };
  return (
    <p class="row">
      <label class="field">
        <span>Look at one cell instead</span>
        <input
          key={cell}
          name="cell"
          size={28}
          placeholder="Click a cell, or type its name"
          defaultValue={cell === undefined ? "" : names[cell]}
          onChange={({ currentTarget }) => choose(currentTarget.value.trim())}
        />
      </label>
      {cell !== undefined && (
        <button type="button" onClick={() => pickCell(undefined)}>
          Back to the group
        </button>
      )}
    </p>
  );
}

export function StudyPanel({
  study,
  stopped,
  onToggle,
}: {
  study: GeneStudy;
  stopped: boolean;
  onToggle(): void;
}): JSX.Element {
  const { data } = useScene();
  const { bootstrap, sensitivity, sentence } = study;
  return (
    <>
      <section>
        <h2>Does the velocity of {study.gene} hold up?</h2>
        <p class={study.rest?.beyondRest ? undefined : "notice"} hidden={study.rest === undefined}>
          {restSentence(study)}
          {study.rest &&
            study.place.kind === "group" &&
            study.rest.group !== study.place.name &&
            ` The intervals below are for its velocity in ${study.place.name}.`}
        </p>
        {data && <CellChoice />}
        <div class="figures">
          <Approaches study={study} />
          {!bootstrap ? (
            <div class="pending tall">
              <p>{stopped ? "The bootstrap was stopped." : `Bootstrapping ${study.gene}…`}</p>
              <button type="button" onClick={onToggle}>
                {stopped ? "Continue" : "Stop"}
              </button>
            </div>
          ) : (
            data && <CellVelocities study={study} bootstrap={bootstrap} shown="map" />
          )}
        </div>
      </section>
      <Section title="In words, for a paper">
        <Quotable title={study.gene} text={sentence} />
      </Section>
      {bootstrap && (
        <Section title="The bootstrap, and each cell’s interval">
          <BootstrapFigures study={study} bootstrap={bootstrap} />
          <div class="figures">{data && <CellVelocities study={study} bootstrap={bootstrap} shown="intervals" />}</div>
        </Section>
      )}
      {sensitivity && <SensitivitySection study={study} sensitivity={sensitivity} />}
      {data && <QualitySection study={study} />}
    </>
  );
}
