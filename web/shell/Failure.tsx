import type { JSX } from "preact";
import { withDefaults } from "../../wasm/analysis/option-table.js";
import { fitOptionTable, optionTable } from "../../wasm/analysis/options.js";
import { orientations, type ReadOptions, readOptionTable } from "../../wasm/input/options.js";
import type { Remedy } from "../../wasm/input/reading.js";
import { whole } from "../format.js";
import type { Intake } from "../state/intake.js";
import type { Failed } from "../state/state.js";
import type { Store } from "../state/store.js";
import { Fields } from "./Fields.js";
import { FileButton } from "./FileButton.js";
import { MatchTable } from "./MatchTable.js";

/** The question that the refused files leave open. */
function Remedies({ intake, remedy, store }: { intake: Intake; remedy: Remedy; store: Store }): JSX.Element {
  const retry = (changes: Partial<ReadOptions>): void => void store.reread(intake, changes);
  const offered = { names: remedy.layers ?? [], unset: "by its name" };
  return (
    <>
      <p class="row">
        {remedy.round && (
          <button type="button" onClick={() => retry({ round: true })}>
            Round them and go on
          </button>
        )}
        {remedy.orientation &&
          orientations.map((orientation) => (
            <button type="button" key={orientation} onClick={() => retry({ orientation })}>
              Rows are {orientation.split("-")[0]}
            </button>
          ))}
        {remedy.files && <FileButton onFiles={(files) => store.openFiles(files)}>Add files</FileButton>}
      </p>
      {remedy.layers && (
        <Fields<Partial<ReadOptions>>
          table={{ spliced: readOptionTable.spliced, unspliced: readOptionTable.unspliced }}
          values={intake.options}
          offered={{ spliced: offered, unspliced: offered }}
          onChange={retry}
        />
      )}
      {remedy.matches && (
        <MatchTable matches={remedy.matches} chosen={intake.options.match} onChange={(match) => retry({ match })} />
      )}
    </>
  );
}

export function Failure({ failure, store }: { failure: Failed; store: Store }): JSX.Element {
  const { message, retry, intake, remedy } = failure;
  return (
    <div class="failure" role="alert">
      <div class="row">
        <p>
          {retry && `${retry.data.name}: `}
          {message}
        </p>
        <button type="button" onClick={() => store.fail(undefined)}>
          Dismiss
        </button>
      </div>
      {intake && remedy && <Remedies intake={intake} remedy={remedy} store={store} />}
      {retry && !store.state.shown && Object.keys(store.link.options(optionTable)).length > 0 && (
        <button
          type="button"
          onClick={() =>
            store.rerun(retry.data, { ...withDefaults(optionTable, {}), ...retry.data.engine.contents.settings })
          }
        >
          Use the defaults, not the link’s options
        </button>
      )}
      {retry && remedy?.maxCells && (
        <button type="button" onClick={() => store.rerun(retry.data, { ...retry.options, maxCells: remedy.maxCells })}>
          Analyse a random {whole(remedy.maxCells)} cells
        </button>
      )}
      {retry && (
        <Fields
          table={fitOptionTable}
          values={retry.options}
          onChange={(changes) => store.rerun(retry.data, { ...retry.options, ...changes })}
        />
      )}
    </div>
  );
}
