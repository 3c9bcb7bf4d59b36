import type { ComponentChildren, JSX } from "preact";
import type { Store } from "../state/store.js";

export function FileButton({
  store,
  primary,
  children,
}: {
  store: Store;
  primary?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  // No `accept`: with it, iOS greys out extensions that it does not know.
  return (
    <label class={primary ? "button primary" : "button"}>
      {children}
      <input
        type="file"
        class="hidden-input"
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) void store.openFiles([...input.files]);
          input.value = "";
        }}
      />
    </label>
  );
}

export function Opening({ store }: { store: Store }): JSX.Element {
  return (
    <main class="opening">
      <h1>How far can you trust your RNA velocity?</h1>
      <p class="lead">
        velosplit splits your counts into two replicates, fits each on its own, and shows where their velocities agree.
      </p>
      <div class="drop-zone">
        <p class="drop-title">Drop an .h5ad or .velosplit file here</p>
        <p class="muted">It needs raw counts in layers named spliced and unspliced.</p>
        <p class="row">
          <FileButton store={store} primary>
            Choose a file
          </FileButton>
          <button type="button" onClick={() => store.simulate()}>
            Try the example
          </button>
        </p>
        <p class="muted">Your data stays on this computer. Nothing is uploaded.</p>
      </div>
      <dl class="questions">
        <div>
          <dt>Would a replicate agree?</dt>
          <dd>Each cell’s coherence between two independent halves, beside what shuffled cells give.</dd>
        </div>
        <div>
          <dt>Is this gene really rising?</dt>
          <dd>Bootstrap intervals for every gene’s slope, and for its velocity in every cell.</dd>
        </div>
        <div>
          <dt>Does the order hold?</dt>
          <dd>How far each cell’s pseudotime rank moves when the analysis is redone on subsamples.</dd>
        </div>
      </dl>
    </main>
  );
}
