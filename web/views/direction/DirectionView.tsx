import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { isClear, type TestedLineage } from "../../../wasm/analysis/direction/results.js";
import {
  boundaryNames,
  directionOf,
  fitLabel,
  lineageParagraph,
  perturbationTitles,
  tallyText,
} from "../../../wasm/analysis/direction/words.js";
import { methodLabel } from "../../../wasm/analysis/method-traits.js";
import { sampleNames } from "../../../wasm/io/direction-files.js";
import { download } from "../../download.js";
import { groupColour } from "../../figures/palette.js";
import { counted, fixed, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { NotRun, Pending, Section, Settings, Table } from "../parts.js";
import { FlowGraph } from "./FlowGraph.js";
import { LineageFigure } from "./LineageFigure.js";

function LineageChoice(): JSX.Element | null {
  const { results, data, store, options } = useScene();
  const tested = results.findings.lineage?.groups.map((group) => results.groups.names[group]) ?? options.lineage ?? [];
  const [draft, setDraft] = useState(tested);
  useEffect(() => setDraft(tested), [String(tested)]);
  if (!data) return null;
  const { names, column } = results.groups;
  const levels = data.engine.contents.columns.find(({ name }) => name === column)?.levels ?? [];
  return (
    <>
      <p>Choose the groups in the order that you claim.</p>
      <div class="row chips">
        {names.map((name, group) =>
          levels.includes(name) && results.findings.cells.perGroup[group] > 0 ? (
            <button
              type="button"
              key={name}
              aria-pressed={draft.includes(name)}
              style={{ borderLeftColor: groupColour(group) }}
              onClick={() =>
                setDraft(draft.includes(name) ? draft.filter((other) => other !== name) : [...draft, name])
              }
            >
              {name}
            </button>
          ) : null,
        )}
      </div>
      <p class="row">
        <button
          type="button"
          class="button primary"
          disabled={draft.length < 2 || String(draft) === String(tested)}
          onClick={() => store.change({ lineage: draft })}
        >
          Test this lineage
        </button>
        <span>{draft.join(" → ")}</span>
      </p>
    </>
  );
}

function Tested({ lineage }: { lineage: TestedLineage }): JSX.Element {
  const { results, data } = useScene();
  const { full, columns } = lineage;
  const samples = sampleNames(results, data?.engine.contents.columns);
  const paragraph = results.complete ? lineageParagraph(results, lineage, samples) : undefined;
  const failures = columns.flatMap(({ perturbation, fits }) =>
    fits
      .filter(({ failure }) => failure)
      .map((fit) => `${perturbationTitles[perturbation]}, ${fitLabel(fit, samples)}: ${fit.failure}`),
  );
  return (
    <>
      <Table
        label="Lineage"
        head={["Boundary", "Full fit", ...columns.map(({ perturbation }) => perturbationTitles[perturbation])]}
        rows={boundaryNames(results, lineage).map((name, at) => [
          name,
          `${directionOf(full[at])}${Number.isNaN(full[at].net) ? "" : `, ${fixed(full[at].net)}`}`,
          ...columns.map((column) => tallyText(column, full, at)),
        ])}
      />
      <p class="muted">
        Each entry counts the refits that keep the full fit’s sign, of those that have the boundary. In brackets are
        those that are also beyond their null.
        {!results.findings.samples &&
          results.complete &&
          " No column of samples was found, so nothing here speaks of other animals or donors."}
      </p>
      {failures.length > 0 && (
        <details>
          <summary>{counted(failures.length, "refit")} failed</summary>
          {failures.map((failure) => (
            <p key={failure} class="muted">
              {failure}
            </p>
          ))}
        </details>
      )}
      <LineageFigure lineage={lineage} samples={samples} />
      <div class="sentence">
        <h3>For a reply to a reviewer</h3>
        <blockquote>{paragraph ?? "The wording will appear when every refit has finished."}</blockquote>
        <p class="row">
          <button type="button" disabled={!paragraph} onClick={() => navigator.clipboard.writeText(paragraph ?? "")}>
            Copy
          </button>
          <button type="button" disabled={!paragraph} onClick={() => download("lineage.txt", `${paragraph}\n`)}>
            Save as text
          </button>
        </p>
      </div>
    </>
  );
}

export function DirectionView(): JSX.Element {
  const { results, data } = useScene();
  const { options, groups, findings } = results;
  const { flows, lineage, map } = findings;
  if (!options.only.includes("direction") && !options.lineage?.length) return <NotRun analysis="direction" />;
  if (groups.names.length < 2) {
    return (
      <>
        <p class="lead">Does one group of cells flow to another? That needs a column of groups, such as cell types.</p>
        <Settings names={["groups"]} />
      </>
    );
  }
  return (
    <>
      <p class="lead">
        {flows ? (
          <>
            Under the {methodLabel(options, options.methods[0])} model,{" "}
            <strong>{whole(flows.filter(isClear).length)}</strong> of the {whole(flows.length)} boundaries between
            neighbouring groups have a net flow beyond what velocities with no direction give.
          </>
        ) : (
          "Does one group of cells flow to another?"
        )}
      </p>
      <p class="caveat">
        A direction that holds is stable, which is not the same as true. A wrong model can point the wrong way in every
        refit.
      </p>
      {flows && map ? <FlowGraph map={map} /> : <Pending what="The flows" />}
      {(data || lineage) && (
        <Section title="Does a lineage’s direction hold?">
          <LineageChoice />
          <Settings names={["refits", "samples", "batch"]} />
          {lineage ? <Tested lineage={lineage} /> : options.lineage?.length ? <Pending what="The refits" /> : null}
        </Section>
      )}
      <Section title="How this is computed">
        <p>
          Each cell steps to its neighbours with chances that favour those its velocity points at, in gene space. Net
          flow is the steps across a boundary one way less those back, over all steps across. The same count with every
          velocity reversed is taken away, so that a dense group draws no flow by its density alone. It runs from −1 to
          1.
        </p>
        <p>
          The null gives each gene’s velocity a random sign in all cells at once, 63 times. That keeps the velocities as
          large and as smooth as they were, and takes away their direction. About one boundary in ten passes it by
          chance.
        </p>
      </Section>
    </>
  );
}
