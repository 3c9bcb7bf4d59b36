import type { JSX } from "preact";
import { cellsPerGroup, lossesInWords } from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { GroupBoxes } from "../../figures/GroupBoxes.js";
import { percent, whole } from "../../format.js";
import { useAsked } from "../../state/asking.js";
import { useScene } from "../../state/context.js";
import { groupEntry, withoutDrawn } from "../../state/reconcile.js";
import { Settings, Table } from "../parts.js";
import { BarcodeRanks } from "./BarcodeRanks.js";
import { ReadSettings } from "./WhatWasRead.js";

/** Depths are no part of the results, so only a page with the counts has them. */
export function Depths(): JSX.Element | null {
  const { results } = useScene();
  const found = useAsked(results.groups, ({ engine }, signal) => engine.call("depths", [results.options], { signal }));
  if (!found) return null;
  const fromZero = (ends: number[]): [number, number] => [0, extent(ends)[1]];
  return (
    <>
      <GroupBoxes
        id="depth"
        title="Depth by group"
        axis="Molecules in a cell"
        series={[{ label: "Molecules", values: found.molecules }]}
        domain={fromZero}
        cells={cellsPerGroup(results.groups.codes, results.groups.names.length)}
        digits={0}
      />
      <GroupBoxes
        id="unspliced-share"
        title="Unspliced share by group"
        axis="Share of a cell’s molecules that are unspliced"
        series={[{ label: "Unspliced share", values: found.unsplicedShare }]}
        domain={fromZero}
        cells={cellsPerGroup(results.groups.codes, results.groups.names.length)}
      />
    </>
  );
}

function GroupChoices(): JSX.Element | null {
  const { data, results, options, store, reading } = useScene();
  const { names } = results.groups;
  const { drop = [], keep = [] } = options;
  const own =
    results.groups.column === undefined && !results.groups.drawn
      ? []
      : names.map((_, group) => groupEntry(results, group));
  const others = [
    ...keep.map((entry) => `keeping ${entry}`),
    ...drop.filter((entry) => !own.includes(entry)).map((entry) => `dropping ${entry}`),
  ];
  if (!data) return null;
  const toggle = (entry: string, isKept: boolean): void =>
    store.change({ drop: isKept ? drop.filter((other) => other !== entry) : [...drop, entry] });
  return (
    <div class="fields" inert={reading}>
      {own.length > 0 && (
        <fieldset>
          <legend>Keep</legend>
          {own.map((entry, group) => (
            <label key={entry}>
              <input
                type="checkbox"
                name="keep"
                value={names[group]}
                checked={!drop.includes(entry)}
                onChange={({ currentTarget }) => toggle(entry, currentTarget.checked)}
              />
              {names[group]}
            </label>
          ))}
        </fieldset>
      )}
      {results.groups.drawn?.map((group) => (
        <button type="button" key={names[group]} onClick={() => store.change(withoutDrawn(options, names[group]))}>
          Ungroup {names[group]}
        </button>
      ))}
      {others.length > 0 && (
        <button
          type="button"
          onClick={() => store.change({ keep: undefined, drop: drop.filter((entry) => own.includes(entry)) })}
        >
          Stop {others.join(", ")}
        </button>
      )}
    </div>
  );
}

export function KeptCells(): JSX.Element {
  const { data, results } = useScene();
  const { input, leftOut, options, findings } = results;
  const reading = data?.engine.contents.reading;
  const { belowCut = 0, notInTables = 0 } = results.reading ?? {};
  const steps: [string, number][] = [
    ["Empty droplets, below the cut", belowCut],
    ["Not in the tables of cells", notInTables],
    ["In a dropped group", leftOut.byGroup],
    ["With no place on the map", leftOut.unplaced ?? 0],
    [`Under ${percent(options.minDepth)} of the typical depth in a layer${lossesInWords(leftOut)}`, leftOut.shallow],
    ["Not in the random subsample", leftOut.undrawn],
  ];
  return (
    <>
      <GroupChoices />
      <div class="figures">
        <div>
          <Table
            label="Cells dropped, and why"
            head={["Barcodes", "Number"]}
            rows={[
              ["Read", whole(input.cells + belowCut + notInTables)],
              ...steps.filter(([, count]) => count > 0).map(([why, count]) => [why, whole(-count)]),
              ["Analysed", whole(findings.cells.index.length)],
            ]}
          />
          <ReadSettings names={["minCounts"]} />
          <Settings names={["minDepth", "maxCells"]} />
        </div>
        {reading && <BarcodeRanks samples={reading.samples} />}
      </div>
    </>
  );
}
