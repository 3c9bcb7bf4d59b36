import type { JSX } from "preact";
import { joinSentence } from "../../../wasm/input/account.js";
import { inWords } from "../../../wasm/words.js";
import { FileButton } from "../../shell/FileButton.js";
import { MatchTable } from "../../shell/MatchTable.js";
import { useScene } from "../../state/context.js";
import type { Intake } from "../../state/intake.js";
import { ReadSettings } from "./WhatWasRead.js";

const seuratExport = `cells <- obj@meta.data
cells$cell_type <- Idents(obj)
cells <- cbind(cells, Embeddings(obj, "umap"))
write.csv(cells, "metadata.csv")`;

export function Metadata({ intake }: { intake: Intake }): JSX.Element {
  const { data, store } = useScene();
  const tables = data?.engine.contents.reading?.tables ?? [];
  return (
    <>
      {tables.map((table) => (
        <div key={table.file} class="joined">
          <p>
            <strong>{table.file}</strong> gives{" "}
            {inWords([...table.columns, ...table.embeddings]) || "only a list of cells"}. {joinSentence(table)}
          </p>
          <MatchTable
            matches={table.samples}
            chosen={intake.options.match}
            onChange={(match) => store.reread(intake, { match })}
          />
        </div>
      ))}
      {tables.length > 0 && <ReadSettings names={["allCells"]} />}
      <p>
        Drop a CSV table with one row for each cell to add groups and a map. It is joined by barcode, and only its cells
        are kept. From Seurat, these lines of R write one:
      </p>
      <pre>{seuratExport}</pre>
      <p class="row">
        <FileButton onFiles={(files) => store.addFiles(files)}>Add tables or samples</FileButton>
        <FileButton folder onFiles={(files) => store.addFiles(files)}>
          Add a folder
        </FileButton>
      </p>
    </>
  );
}
