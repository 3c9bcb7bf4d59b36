import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { analysisFiles, sampleNames } from "../../wasm/api.js";
import { type Make, save } from "../state/saving.js";
import type { Shown } from "../state/state.js";
import type { Store } from "../state/store.js";
import { ReportDialog, reportOf } from "./ReportDialog.js";

type Saved = [name: string, label: string, make: Make];

function choices(shown: Shown): Saved[] {
  const { results, data, cellNames, report } = shown;
  const contents = data?.engine.contents;
  const cells = cellNames ?? contents?.cellNames;
  const names = {
    cells: cells && { cells, tableNames: contents?.tableNames },
    samples: sampleNames(results, contents?.columns),
  };
  const texts = analysisFiles
    .filter(({ writer }) => writer(results, names))
    .map(
      ({ name, label, writer }): Saved => [
        name,
        label,
        ({ signal }) =>
          writer(results, names, data && (() => data.engine.call("cellEdges", [results.options], { signal })))?.() ??
          "",
      ],
    );
  if (!data) return texts;
  return [
    [
      "analysis-with-counts.html",
      "Analysis, to open again. Holds the counts and barcodes",
      ({ signal }) => reportOf(shown, report?.about ?? {}, true, signal),
    ],
    [
      "results.h5ad",
      "For scanpy and scVelo. Holds expression and barcodes",
      (listening) => data.engine.call("h5ad", [results], listening),
    ],
    ...texts,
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
  const choose = ([name, , make]: Saved): void => {
    menu.current?.removeAttribute("open");
    void save(store, name, make);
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
          earlier={shown.report?.about}
          onSave={(about, withCounts) =>
            save(store, withCounts ? "report-with-counts.html" : "report.html", ({ signal }) =>
              reportOf(shown, about, withCounts, signal),
            )
          }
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
          {choices(shown).map((choice) => (
            <button type="button" key={choice[0]} disabled={!complete} onClick={() => choose(choice)}>
              {choice[1]} <span class="muted">{choice[0]}</span>
            </button>
          ))}
        </div>
      </details>
    </>
  );
}
