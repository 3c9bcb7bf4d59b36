import type { JSX } from "preact";
import { fitOptionTable } from "../../wasm/analysis/options.js";
import type { State, Store } from "../state/store.js";
import { Fields } from "./Fields.js";

export function Failure({ failure, store }: { failure: NonNullable<State["failure"]>; store: Store }): JSX.Element {
  const { message, retry } = failure;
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
