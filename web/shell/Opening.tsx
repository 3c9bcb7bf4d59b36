import type { JSX } from "preact";
import type { Store } from "../state/store.js";
import { FileButton } from "./FileButton.js";

export function Opening({ store }: { store: Store }): JSX.Element {
  return (
    <main class="opening">
      <h1>How far can you trust your RNA velocity?</h1>
      <p class="lead">
        velosplit splits your counts into two replicates, fits each on its own, and shows where their velocities agree.
      </p>
      <div class="drop-zone">
        <p class="drop-title">Drop your spliced and unspliced counts here</p>
        <p class="muted">
          An .h5ad, .loom or Zarr; the output of STARsolo, kb-python or alevin-fry; or two tables. Drop several samples
          together, and a table of cell types with them.
        </p>
        <p class="row">
          <FileButton primary onFiles={(files) => store.openFiles(files)}>
            Choose files
          </FileButton>
          <FileButton folder onFiles={(files) => store.openFiles(files)}>
            Choose a folder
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
