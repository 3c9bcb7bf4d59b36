import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { lineageCsv, sampleNames } from "../../wasm/io/direction-files.js";
import { edgesCsv, refitsCsv } from "../../wasm/io/pseudotime-files.js";
import { reportHtml } from "../../wasm/io/report.js";
import { pathwaysCsv } from "../../wasm/io/selection-files.js";
import { summaryJson } from "../../wasm/io/summary.js";
import { cellsCsv, genesCsv } from "../../wasm/io/tables.js";
import { download } from "../download.js";
import { loadAsset } from "../state/assets.js";
import type { Shown, Store } from "../state/store.js";

type Saved = [name: string, label: string, make: () => string | Promise<string>];

function choices({ results, data, portraits, cellNames }: Shown): Saved[] {
  const report = async (withCounts: boolean): Promise<string> =>
    reportHtml(
      { results, portraits: portraits ?? (await data?.engine.call("portraits", [results.options])) ?? {} },
      loadAsset,
      withCounts ? await data?.engine.call("packed", []) : undefined,
    );
  const withCounts: Saved = [
    "report-with-counts.html",
    "Report with counts, barcodes and metadata",
    () => report(true),
  ];
  const { findings, options } = results;
  const { pseudotime, pathways, lineage } = findings;
  const samples = sampleNames(results, data?.engine.contents.columns);
  const names = cellNames ?? data?.engine.contents.cellNames;
  const ofPseudotime: Saved[] = pseudotime
    ? [
        ["pseudotime-refits.csv", "Pseudotime refits", () => refitsCsv(findings, pseudotime, names)],
        [
          "pseudotime-edges.csv",
          "Pseudotime edges",
          async () => edgesCsv(findings, pseudotime, await data?.engine.call("cellEdges", [options]), names),
        ],
      ]
    : [];
  return [
    ["report.html", "Report, results only", () => report(false)],
    ...(data ? [withCounts] : []),
    [
      "cells.csv",
      "Cell table",
      () => cellsCsv(results, names && { cells: names, tableNames: data?.engine.contents.tableNames }),
    ],
    ["genes.csv", "Gene table", () => genesCsv(results)],
    ...ofPseudotime,
    ...(lineage
      ? [["lineage.csv", "Lineage refits", () => lineageCsv(results, lineage, samples)] satisfies Saved]
      : []),
    ...(pathways ? [["pathways.csv", "Pathways", () => pathwaysCsv(results, pathways)] satisfies Saved] : []),
    ["summary.json", "Summary", () => summaryJson(results, samples)],
  ];
}

export function SaveMenu({ shown, store }: { shown: Shown; store: Store }): JSX.Element {
  const menu = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const close = (event: Event): void => {
      const isDismissal =
        event instanceof KeyboardEvent ? event.key === "Escape" : !menu.current?.contains(event.target as Node);
      if (isDismissal) menu.current?.removeAttribute("open");
    };
    const listening = new AbortController();
    for (const type of ["keydown", "pointerdown"]) document.addEventListener(type, close, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  const save = async ([name, , make]: Saved): Promise<void> => {
    menu.current?.removeAttribute("open");
    try {
      download(name, await make());
    } catch (error) {
      store.fail((error as Error).message);
    }
  };
  const { complete } = shown.results;
  return (
    <details class="menu" ref={menu}>
      <summary class="button">Save</summary>
      <div>
        {!complete && <p class="muted">Results can be saved once the analysis has finished.</p>}
        {choices(shown).map((choice) => (
          <button type="button" key={choice[0]} disabled={!complete} onClick={() => save(choice)}>
            {choice[1]} <span class="muted">{choice[0]}</span>
          </button>
        ))}
      </div>
    </details>
  );
}
