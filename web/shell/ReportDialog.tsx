import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type About, aboutOptionTable, publishable, withOnlyViews } from "../../wasm/api.js";
import type { Shown } from "../state/state.js";
import { Fields } from "./Fields.js";
import { ContentsList } from "./ReportHeader.js";
import type { ReportPlan } from "./report-file.js";

interface DialogProps {
  shown: Shown;
  plan: ReportPlan;
  onChange(plan: ReportPlan): void;
  onSave(plan: ReportPlan): void;
  onClose(): void;
}

const genesField = {
  kind: "names",
  default: undefined,
  placeholder: "gene",
  label: "Genes to include a study of",
  help: "their intervals for a group, with no cell’s values",
} as const;

export function ReportDialog({ shown, plan, onChange, onSave, onClose }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const { about, withCounts, genes } = plan;
  const change = (changes: Partial<About>): void => onChange({ ...plan, about: { ...about, ...changes } });
  const results = withOnlyViews(shown.results, about.views);
  const studied = [
    ...Object.values(shown.studies ?? {}).map(({ gene }) => gene),
    ...(results.options.pick ?? []),
    ...genes,
  ];
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const save = (): void => {
    dialog.current?.close();
    onSave(plan);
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
      {shown.data && about.views.includes("genes") && (
        <Fields<ReportPlan>
          table={{ genes: genesField }}
          values={plan}
          onChange={(changes) => onChange({ ...plan, genes: changes.genes ?? [] })}
        />
      )}
      {shown.data && (
        <label class="field">
          <input
            type="checkbox"
            name="includeCounts"
            checked={withCounts}
            onChange={() => onChange({ ...plan, withCounts: !withCounts })}
          />
          Include the counts, so that any reader can verify the results and change the options
        </label>
      )}
      <h3>The file will hold</h3>
      <ContentsList
        results={withCounts ? results : publishable(results, shown.data?.engine.contents.fileNames)}
        withCounts={withCounts}
        studied={about.views.includes("genes") ? [...new Set(studied)] : []}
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
