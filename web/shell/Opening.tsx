import type { JSX } from "preact";
import { drawnName, inWords, type OptionSpec, optionTable, readOptionTable, singleFileName } from "../../wasm/api.js";
import { recipeInAddress } from "../state/address.js";
import { isSingleFile } from "../state/assets.js";
import type { Store } from "../state/store.js";
import { FileButton } from "./FileButton.js";

export function Opening({ store }: { store: Store }): JSX.Element {
  const { source, options } = recipeInAddress(store.link);
  const table: Record<string, OptionSpec> = { ...readOptionTable, ...optionTable };
  const linked = Object.entries({
    ...source.reading,
    ...options,
    ...(options.drawn && { drawn: options.drawn.map(drawnName) }),
  }).map(([name, value]) => `${table[name].label.toLowerCase()} (${String(value ?? "none").slice(0, 40)})`);
  return (
    <main class="opening">
      <h1>How far can you trust your RNA velocity?</h1>
      <p class="lead">
        Is there velocity in your data, in which cells, and which way? velosplit tests it, and answers in a sentence.
      </p>
      <div class="drop-zone">
        <p class="drop-title">Drop your spliced and unspliced counts here</p>
        <p class="muted">
          An .h5ad, .loom, .rds or Zarr; the output of STARsolo, kb-python or alevin-fry; or two tables. Drop several
          samples together, and your Seurat object or a table of cell types with them. A saved analysis opens here too.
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
        <p class="muted">
          Your data stays on this computer. Nothing is uploaded.{" "}
          {!isSingleFile() && (
            <a href={singleFileName} download>
              Save this page for use offline
            </a>
          )}
        </p>
        {linked.length > 0 && (
          <p class="notice">
            This link sets {inWords(linked)} for the counts that you drop.{" "}
            <button type="button" onClick={() => store.link.clear()}>
              Use the defaults
            </button>
          </p>
        )}
      </div>
      <dl class="questions">
        <div>
          <dt>Do the cells move at all?</dt>
          <dd>The arrows beside those of a twin with no velocity, and how well two halves of the counts agree.</dd>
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
