import type { JSX } from "preact";
import type { Verdict } from "../../wasm/analysis/verify.js";
import type { About, Report } from "../../wasm/io/report/format.js";
import { methodsParagraph, reportContents } from "../../wasm/io/report/words.js";
import { inWords } from "../../wasm/words.js";
import { useScene } from "../state/context.js";
import { FileButton } from "./FileButton.js";

export function AuthorsWords({ title, notes }: About): JSX.Element {
  return (
    <>
      <h1>{title}</h1>
      {notes && <p class="notes">{notes}</p>}
    </>
  );
}

export function ContentsList({ results, withCounts }: Pick<Report, "results"> & { withCounts: boolean }): JSX.Element {
  return (
    <ul class="contents">
      {reportContents(results, withCounts).map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

function verdictSentence({ same, different, unchecked }: Verdict): string {
  const found =
    different.length === 0
      ? `Verified: computed again from the counts, all ${same.length} parts of the results are identical.`
      : `Not verified: computed again from the counts, these parts differ: ${inWords(different)}.`;
  return unchecked.length === 0
    ? found
    : `${found} These need files that a report does not hold: ${inWords(unchecked)}.`;
}

export function ReportHeader({ report }: { report: Report }): JSX.Element {
  const { store, data, results, running } = useScene();
  const { verdict } = store.state;
  const isChanged = JSON.stringify(results.options) !== JSON.stringify(report.results.options);
  return (
    <section class="report-header" aria-label="About this report">
      <AuthorsWords {...report.about} />
      <details>
        <summary>Methods, and what this file holds</summary>
        <p>{methodsParagraph(report.results)}</p>
        <ContentsList results={report.results} withCounts={store.report?.counts !== undefined} />
      </details>
      {!results.fitsOnly && (
        <div class="row">
          {data ? (
            <button type="button" disabled={running} onClick={() => store.verify()}>
              Verify
            </button>
          ) : (
            <FileButton onFiles={(files) => store.openFiles(files)}>Add the counts</FileButton>
          )}
          <span role="status" class={verdict ? "verdict" : "muted"}>
            {verdict
              ? verdictSentence(verdict)
              : data
                ? "Computes everything again from the counts, and compares."
                : "If you have them, you can verify these results and change the options. They stay on this computer."}
          </span>
        </div>
      )}
      {isChanged && (
        <div class="notice row">
          <p>You have changed the options, so the figures are no longer the saved ones.</p>
          <button type="button" onClick={() => store.showSaved()}>
            Back to the saved results
          </button>
        </div>
      )}
    </section>
  );
}
