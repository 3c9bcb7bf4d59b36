import type { JSX } from "preact";
import {
  type About,
  inWords,
  methodsParagraph,
  type Report,
  reportContents,
  type StoredReport,
  type Verification,
} from "../../wasm/api.js";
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

export function ContentsList({
  results,
  studies = {},
  withCounts,
  studied,
}: Pick<Report, "results" | "studies"> & { withCounts: boolean; studied?: string[] }): JSX.Element {
  return (
    <ul class="contents">
      {reportContents(results, withCounts, studied ?? Object.values(studies).map(({ gene }) => gene)).map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

function verdictSentence({ same, different, unchecked }: Verification): string {
  const found =
    different.length === 0
      ? `Verified: computed again from the counts, all ${same.length} parts of the results are identical.`
      : `Not verified: computed again from the counts, these parts differ: ${inWords(different)}.`;
  return unchecked.length === 0
    ? found
    : `${found} These need files that a report does not hold: ${inWords(unchecked)}.`;
}

export function ReportHeader({ report }: { report: StoredReport }): JSX.Element {
  const { store, data, results, running } = useScene();
  const { verified, aside } = store.state;
  const verdict = verified?.report === report ? verified.verification : undefined;
  const [saved, now] = [report.results, results].map(({ findings }) => ({
    pathways: findings.pathways,
    "outside methods": Object.keys(findings.outside).length,
    "comparison with the author’s own fit": findings.ownFit,
  }));
  const lost = (Object.keys(saved) as (keyof typeof saved)[]).filter(
    (part) => results.complete && saved[part] && !now[part],
  );
  const isChanged = lost.length > 0 || JSON.stringify(results.options) !== JSON.stringify(report.results.options);
  return (
    <section class="report-header" aria-label="About this report">
      <AuthorsWords {...report.about} />
      <details>
        <summary>Methods, and what this file holds</summary>
        <p>{methodsParagraph(report.results)}</p>
        <ContentsList {...report} withCounts={report.counts !== undefined} />
      </details>
      {!results.fitsOnly && (
        <div class="row">
          {data ? (
            <button type="button" disabled={running || aside !== undefined} onClick={() => store.verify(report, data)}>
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
          <p>
            You have changed the options, so the figures are no longer the saved ones.
            {lost.length > 0 && ` They lack the ${inWords(lost)}, whose files a report does not hold.`}
          </p>
          <button type="button" onClick={() => store.showSaved(report)}>
            Back to the saved results
          </button>
        </div>
      )}
    </section>
  );
}
