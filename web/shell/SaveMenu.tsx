import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { aboutOf, analysisFiles, sampleNames, viewNames } from "../../wasm/api.js";
import { withDiagnostics } from "../state/asking.js";
import { type Make, save } from "../state/saving.js";
import type { Shown } from "../state/state.js";
import type { Store } from "../state/store.js";
import { ReportDialog } from "./ReportDialog.js";
import { type ReportPlan, reportOf } from "./report-file.js";

type Saved = [name: string, label: string, make: Make];

function choices(shown: Shown, { link }: Store): Saved[] {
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
        async ({ signal }) =>
          writer(
            await withDiagnostics(shown, signal),
            names,
            data && (() => data.engine.call("cellEdges", [results.options], { signal })),
          )?.() ?? "",
      ],
    );
  if (!data) return texts;
  return [
    [
      "analysis-with-counts.html",
      "Analysis, to open again. Holds the counts and barcodes",
      ({ signal }) =>
        reportOf(
          shown,
          { about: { ...aboutOf(report?.about ?? {}), views: [...viewNames] }, withCounts: true, genes: [] },
          link.looks,
          signal,
        ),
    ],
    [
      "results.h5ad",
      "For scanpy and scVelo. Holds expression and barcodes",
      async (listening) => data.engine.call("h5ad", [await withDiagnostics(shown, listening.signal)], listening),
    ],
    ...texts,
  ];
}

export function SaveMenu({ shown, store }: { shown: Shown; store: Store }): JSX.Element {
  const [isDescribing, setDescribing] = useState(false);
  const [draft, setDraft] = useState<ReportPlan>();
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
          plan={draft ?? { about: shown.report?.about ?? { ...aboutOf({}), title: "" }, withCounts: false, genes: [] }}
          onChange={setDraft}
          onSave={(plan) =>
            save(store, plan.withCounts ? "report-with-counts.html" : "report.html", ({ signal }) =>
              reportOf(shown, plan, store.link.looks, signal),
            )
          }
          onClose={() => {
            setDescribing(false);
            // The counts are included only when that is asked for anew.
            setDraft((own) => own && { ...own, withCounts: false });
          }}
        />
      )}
      <details class="menu" ref={menu}>
        <summary class="button">Save</summary>
        <div>
          {!complete && <p class="muted">Results can be saved once the analysis has finished.</p>}
          <button type="button" disabled={!complete} onClick={describe}>
            Report, as a supplement… <span class="muted">report.html</span>
          </button>
          {choices(shown, store).map((choice) => (
            <button type="button" key={choice[0]} disabled={!complete} onClick={() => choose(choice)}>
              {choice[1]} <span class="muted">{choice[0]}</span>
            </button>
          ))}
        </div>
      </details>
    </>
  );
}
