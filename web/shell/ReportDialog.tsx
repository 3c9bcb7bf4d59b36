import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type About, aboutOf, aboutOptionTable, publishable, reportHtml } from "../../wasm/api.js";
import { singleFileHtml } from "../state/assets.js";
import type { Shown } from "../state/state.js";
import { stillHtmlIn } from "../still/Still.js";
import { Fields } from "./Fields.js";
import { ContentsList } from "./ReportHeader.js";

export async function reportOf(
  { results, recipe, data, portraits }: Shown,
  about: Partial<About>,
  withCounts: boolean,
  signal: AbortSignal,
): Promise<string> {
  const geneSets = withCounts ? (recipe?.attached.geneSets?.[0].stored as Blob | undefined) : undefined;
  const report = {
    about: aboutOf(about),
    results,
    portraits: portraits ?? (await data?.engine.call("portraits", [results.options], { signal })) ?? {},
    fileNames: data?.engine.contents.fileNames,
    counts: withCounts ? await data?.engine.call("packed", [], { signal }) : undefined,
    geneSets: geneSets && new Uint8Array(await geneSets.arrayBuffer()),
  };
  return reportHtml(await singleFileHtml(), report, stillHtmlIn.bind(undefined, document));
}

interface DialogProps {
  shown: Shown;
  earlier?: About;
  onSave(about: About, withCounts: boolean): void;
  onClose(): void;
}

export function ReportDialog({ shown, earlier, onSave, onClose }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [about, setAbout] = useState(earlier ?? { ...aboutOf({}), title: "" });
  const [withCounts, setWithCounts] = useState(false);
  const change = (changes: Partial<About>): void => setAbout((before) => ({ ...before, ...changes }));
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const save = (): void => {
    dialog.current?.close();
    onSave(about, withCounts);
  };
  return (
    <dialog ref={dialog} aria-label="Save a report" onClose={onClose}>
      <h2>Save a report</h2>
      <p class="muted">One HTML file for a paper’s supplement. It works from disk, on any host, and in print.</p>
      <label>
        Title
        <input
          name="title"
          value={about.title}
          onInput={({ currentTarget }) => change({ title: currentTarget.value })}
        />
      </label>
      <label>
        Notes
        <textarea
          name="notes"
          rows={3}
          value={about.notes}
          onInput={({ currentTarget }) => change({ notes: currentTarget.value })}
        />
      </label>
      <Fields<About> table={{ views: aboutOptionTable.views }} values={about} onChange={change} />
      {shown.data && (
        <label class="field">
          <input
            type="checkbox"
            name="includeCounts"
            checked={withCounts}
            onChange={() => setWithCounts(!withCounts)}
          />
          Include the counts, so that any reader can verify the results and change the options
        </label>
      )}
      <h3>Whichever views it shows, the file will hold</h3>
      <ContentsList
        results={withCounts ? shown.results : publishable(shown.results, shown.data?.engine.contents.fileNames)}
        withCounts={withCounts}
      />
      <p class="row">
        <button type="button" class="primary" onClick={save}>
          {withCounts ? "Save with the counts" : "Save without counts"}
        </button>
        <button type="button" onClick={() => dialog.current?.close()}>
          Cancel
        </button>
      </p>
    </dialog>
  );
}
