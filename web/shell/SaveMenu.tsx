import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { lineageCsv, sampleNames } from "../../wasm/io/direction-files.js";
import { edgesCsv, refitsCsv } from "../../wasm/io/pseudotime-files.js";
import type { About } from "../../wasm/io/report/format.js";
import { methodsParagraph } from "../../wasm/io/report/words.js";
import { pathwaysCsv } from "../../wasm/io/selection-files.js";
import { summaryJson } from "../../wasm/io/summary.js";
import { cellsCsv, genesCsv } from "../../wasm/io/tables.js";
import { download } from "../download.js";
import type { Shown } from "../state/state.js";
import type { Store } from "../state/store.js";
import { ReportDialog, reportOf } from "./ReportDialog.js";

type Saved = [name: string, label: string, make: () => string | Promise<string | Blob>];

function choices(shown: Shown, about: Partial<About> = {}): Saved[] {
  const { results, data, cellNames } = shown;
  const holdingCounts: Saved[] = data
    ? [
        [
          "analysis-with-counts.html",
          "Analysis, to open again. Holds the counts and barcodes",
          () => reportOf(shown, about, true),
        ],
        [
          "results.h5ad",
          "For scanpy and scVelo. Holds expression and barcodes",
          () => data.engine.call("h5ad", [results, data.engine.assets.libraries]),
        ],
      ]
    : [];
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
    ...holdingCounts,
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
    ["methods.txt", "Methods paragraph", () => `${methodsParagraph(results)}\n`],
    ["summary.json", "Summary", () => summaryJson(results, samples)],
  ];
}

export function SaveMenu({ shown, store }: { shown: Shown; store: Store }): JSX.Element {
  const [isDescribing, setDescribing] = useState(false);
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
  const describe = (): void => {
    menu.current?.removeAttribute("open");
    setDescribing(true);
  };
  return (
    <>
      {isDescribing && (
        <ReportDialog
          shown={shown}
          earlier={store.report?.about}
          onSave={(make, withCounts) => save([withCounts ? "report-with-counts.html" : "report.html", "", make])}
          onClose={() => setDescribing(false)}
        />
      )}
      <details class="menu" ref={menu}>
        <summary class="button">Save</summary>
        <div>
          {!complete && <p class="muted">Results can be saved once the analysis has finished.</p>}
          <button type="button" disabled={!complete} onClick={describe}>
            Report, as a supplement… <span class="muted">report.html</span>
          </button>
          {choices(shown, store.report?.about).map((choice) => (
            <button type="button" key={choice[0]} disabled={!complete} onClick={() => save(choice)}>
              {choice[1]} <span class="muted">{choice[0]}</span>
            </button>
          ))}
        </div>
      </details>
    </>
  );
}
