import type { JSX } from "preact";
import {
  type Contents,
  type InputFile,
  inWords,
  joinSentence,
  type Recipe,
  type SourcePart,
} from "../../../wasm/api.js";
import { FileButton } from "../../shell/FileButton.js";
import { MatchTable } from "../../shell/MatchTable.js";
import { useScene } from "../../state/context.js";
import { withFiles } from "../../state/dropping.js";
import { withoutPart, withPartRenamed } from "../../state/editing.js";
import { ReadSettings } from "./WhatWasRead.js";

function Parts({ recipe, parts }: { recipe: Recipe; parts: SourcePart[] }): JSX.Element {
  const { store, results, reading } = useScene();
  const without = (part: SourcePart): Recipe => ({ ...recipe, source: withoutPart(recipe.source, part) });
  const rename = (part: SourcePart, input: HTMLInputElement): void => {
    const name = input.value.trim();
    input.value = part.name;
    if (parts.some((other) => other !== part && other.kind === part.kind && other.name === name))
      store.fail(`There is a ${part.kind} named “${name}” already.`);
    else if (name !== "" && name !== part.name) void store.apply(withPartRenamed(recipe, part, name, results));
  };
  const isLastSample = ({ kind }: SourcePart): boolean =>
    kind === "sample" && parts.filter((part) => part.kind === kind).length === 1;
  return (
    <div class="parts" inert={reading}>
      {parts.map((part) => (
        <p class="row" key={part.id}>
          <label class="field">
            <span>{part.kind}</span>
            <input defaultValue={part.name} onChange={({ currentTarget }) => rename(part, currentTarget)} />
          </label>
          <FileButton
            label={`Replace ${part.name}`}
            folder={part.files.length > 2}
            onFiles={(files) => store.apply(withFiles(without(part), files))}
          >
            Replace
          </FileButton>
          <button
            type="button"
            aria-label={`Remove ${part.name}`}
            disabled={isLastSample(part)}
            onClick={() => store.apply(without(part))}
          >
            Remove
          </button>
        </p>
      ))}
    </div>
  );
}

export function Metadata({ recipe, contents }: { recipe: Recipe; contents: Contents }): JSX.Element {
  const { store } = useScene();
  const tables = contents.reading?.tables ?? [];
  const add = (files: InputFile[]) => store.apply(withFiles(store.recipe ?? recipe, files));
  return (
    <>
      {!store.isReport && <Parts recipe={recipe} parts={contents.parts} />}
      {tables.map((table) => (
        <div key={table.file} class="joined">
          <p>
            <strong>{recipe.source.edits?.[table.file] ?? table.file}</strong> gives{" "}
            {inWords([...table.columns, ...table.embeddings]) || "only a list of cells"}. {joinSentence(table)}
          </p>
          <MatchTable
            matches={table.samples}
            chosen={recipe.source.reading.match}
            onChange={(match) => store.reread({ match })}
          />
        </div>
      ))}
      {tables.length > 0 && <ReadSettings names={["allCells"]} />}
      <p>
        To add groups and a map, drop a Seurat or SingleCellExperiment object (.rds), or a CSV table with one row for
        each cell. It is joined by barcode, and only its cells are kept.
      </p>
      <p class="row">
        <FileButton onFiles={add}>Add tables or samples</FileButton>
        <FileButton folder onFiles={add}>
          Add a folder
        </FileButton>
      </p>
    </>
  );
}
