import type { JSX } from "preact";
import {
  ambiguousWords,
  counted,
  type Reading,
  type ReadOptions,
  readingNotes,
  readOptionTable,
  withDefaults,
} from "../../../wasm/api.js";
import { whole } from "../../format.js";
import { Fields } from "../../shell/Fields.js";
import { useScene } from "../../state/context.js";
import { Table } from "../parts.js";

/** Fields that read the files again. */
export function ReadSettings({
  names,
  layers = [],
}: {
  names: (keyof ReadOptions)[];
  layers?: string[];
}): JSX.Element | null {
  const { data, store, reading } = useScene();
  if (!data?.engine.contents.reading) return null;
  const offered = { names: layers, unset: "by its name" };
  const [first] = data.engine.contents.reading.samples;
  const change = (changes: Partial<ReadOptions>): void => {
    // Taking the other's layer swaps the two.
    const isSwap = first && (changes.spliced === first.layers.unspliced || changes.unspliced === first.layers.spliced);
    store.reread(isSwap ? { spliced: first.layers.unspliced, unspliced: first.layers.spliced } : changes);
  };
  return (
    <Fields<ReadOptions>
      table={Object.fromEntries(names.map((name) => [name, readOptionTable[name]]))}
      values={withDefaults(readOptionTable, data.source.reading)}
      offered={{
        spliced: offered,
        unspliced: offered,
        reduction: { names: data.engine.contents.reading.reductions, unset: "none" },
      }}
      disabled={reading}
      onChange={change}
    />
  );
}

export function WhatWasRead({ reading }: { reading: Reading }): JSX.Element {
  const { samples, fractional, unusedFiles } = reading;
  const any = (field: "orientation" | "ambiguous"): boolean => samples.some((sample) => sample[field]);
  return (
    <>
      <Table
        label="Samples"
        head={["Sample", "Format", "Spliced", "Unspliced", "Ambiguous counts", "Orientation", "Barcodes", "Cells"]}
        rows={samples.map(({ name, format, layers, ambiguous, orientation, barcodes, kept }) => [
          name,
          format,
          layers.spliced ?? "",
          layers.unspliced ?? "",
          ambiguous ? ambiguousWords[ambiguous] : "none apart",
          orientation?.replaceAll("-", " ") ?? "fixed by the format",
          whole(barcodes),
          whole(kept),
        ])}
      />
      <ReadSettings
        names={["spliced", "unspliced", ...(["orientation", "ambiguous"] as const).filter(any)]}
        layers={[...new Set(samples.flatMap(({ available }) => available))]}
      />
      {fractional && (
        <p>
          Some counts were estimates with fractions. Each was rounded up or down at random, keeping its expected value.
        </p>
      )}
      {readingNotes(reading).map((note) => (
        <p key={note} class="notice">
          {note}
        </p>
      ))}
      <details>
        <summary>
          Read {counted(samples.flatMap(({ files }) => files).length + reading.tables.length, "file")}
          {unusedFiles.length > 0 && `, and passed over ${whole(unusedFiles.length)}`}
        </summary>
        <p class="muted">
          Read: {[...samples.flatMap(({ files }) => files), ...reading.tables.map(({ file }) => file)].join(", ")}
        </p>
        {unusedFiles.length > 0 && <p class="muted">Passed over: {unusedFiles.slice(0, 200).join(", ")}</p>}
      </details>
    </>
  );
}
