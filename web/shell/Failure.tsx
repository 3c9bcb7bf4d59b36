import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import {
  fitOptionTable,
  type Options,
  optionTable,
  orientations,
  type ReadOptions,
  type Recipe,
  type Remedy,
  readOptionTable,
  withDefaults,
  withoutFlags,
} from "../../wasm/api.js";
import { whole } from "../format.js";
import { recipeInAddress } from "../state/address.js";
import { sourceName } from "../state/intake.js";
import type { Failed } from "../state/state.js";
import type { Store } from "../state/store.js";
import { Fields } from "./Fields.js";
import { FileButton } from "./FileButton.js";
import { MatchTable } from "./MatchTable.js";
import { MemoryField } from "./MemoryField.js";

/** The question that the refused files leave open. */
function Remedies({ recipe, remedy, store }: { recipe: Recipe; remedy: Remedy; store: Store }): JSX.Element {
  const retry = (changes: Partial<ReadOptions>): void => store.reread(changes, recipe);
  const offered = { names: remedy.layers ?? [], unset: "by its name" };
  return (
    <>
      <p class="row">
        {remedy.round && (
          <button type="button" onClick={() => retry({ round: true })}>
            Round them and go on
          </button>
        )}
        {remedy.distinct && (
          <button type="button" onClick={() => retry({ distinct: true })}>
            They are different cells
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
          values={recipe.source.reading}
          offered={{ spliced: offered, unspliced: offered }}
          onChange={retry}
        />
      )}
      {remedy.matches && (
        <MatchTable
          matches={remedy.matches}
          chosen={recipe.source.reading.match}
          onChange={(match) => retry({ match })}
        />
      )}
    </>
  );
}

export function Failure({ failure, store }: { failure: Failed; store: Store }): JSX.Element {
  const { message, recipe, data, remedy } = failure;
  const retry = (changes: Partial<Options>) =>
    recipe && store.apply({ ...recipe, options: { ...recipe.options, ...changes } });
  const linked = recipeInAddress(store.link);
  const isLinked = !store.state.shown && Object.keys({ ...linked.options, ...linked.source.reading }).length > 0;
  const banner = useRef<HTMLDivElement>(null);
  useEffect(() => banner.current?.scrollIntoView({ block: "nearest" }), [message]);
  return (
    <div class="failure" role="alert" ref={banner}>
      <div class="row">
        <p>
          {data && `${sourceName(data.source)}: `}
          {withoutFlags(message)}
        </p>
        <button type="button" onClick={() => store.fail(undefined)}>
          Dismiss
        </button>
      </div>
      {recipe && remedy && !data && <Remedies recipe={recipe} remedy={remedy} store={store} />}
      {recipe && isLinked && (
        <button
          type="button"
          onClick={() => store.apply({ ...recipe, source: { ...recipe.source, reading: {} }, options: {} })}
        >
          Use the defaults, not the link’s options
        </button>
      )}
      {remedy?.maxCells && (
        <button type="button" onClick={() => retry({ maxCells: remedy.maxCells })}>
          Analyse a random {whole(remedy.maxCells)} cells
        </button>
      )}
      {(remedy?.maxCells || message.includes("--memory")) && <MemoryField onChange={() => retry({})} />}
      {data && (
        <Fields<Partial<Options>>
          table={fitOptionTable}
          values={{ ...withDefaults(optionTable, {}), ...recipe?.options }}
          onChange={retry}
        />
      )}
    </div>
  );
}
