import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import {
  boundaryNames,
  counted,
  cycleSentences,
  directionOf,
  fitLabel,
  flowsSentence,
  flowsTopGenesSentence,
  holdsView,
  lineageParagraph,
  methodLabel,
  needsSignal,
  perturbationTitles,
  sampleNames,
  signalSentence,
  stepsOf,
  type TestedLineage,
  tallyText,
  topGenesSentence,
} from "../../../wasm/api.js";
import { MainMap } from "../../figures/MainMap.js";
import { groupColour } from "../../figures/palette.js";
import { TransitionMap } from "../../figures/TransitionMap.js";
import { fixed } from "../../format.js";
import { useScene } from "../../state/context.js";
import {
  choosableGroups,
  MethodChoice,
  NotRun,
  Pending,
  Quotable,
  Section,
  Settings,
  Table,
  Warnings,
} from "../parts.js";
import { ClockSection } from "./ClockSection.js";
import { FlowTable } from "./FlowTable.js";
import { LineageFigure } from "./LineageFigure.js";
import { SignalFigure } from "./SignalFigure.js";

function LineageChoice(): JSX.Element | null {
  const { results, data, store, options } = useScene();
  const tested = results.findings.lineage?.groups.map((group) => results.groups.names[group]) ?? options.lineage ?? [];
  const [draft, setDraft] = useState(tested);
  useEffect(() => setDraft(tested), [String(tested)]);
  if (!data) return null;
  const clear = (): void => {
    setDraft([]);
    if (options.lineage) store.change({ lineage: undefined });
  };
  const { names } = results.groups;
  return (
    <>
      <p>Choose the groups in the order that you claim. Choose one again to branch from it, or last to close a loop.</p>
      <div class="row chips">
        {choosableGroups(results).map((name) => (
          <button
            type="button"
            key={name}
            aria-pressed={draft.includes(name)}
            style={{ borderLeftColor: groupColour(names.indexOf(name)) }}
            onClick={() => setDraft(draft.at(-1) === name ? draft.slice(0, -1) : [...draft, name])}
          >
            {name}
          </button>
        ))}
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
        {draft.length > 0 && (
          <button type="button" onClick={clear}>
            Clear
          </button>
        )}
        <span>
          {stepsOf(draft)
            .map((step) => step.join(" → "))
            .join("; ")}
        </span>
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
        Each entry counts the refits that call the boundary the way that the full fit points, of those that have it. A
        boundary that holds is called in nearly all.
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
      <Section title="In words, for a reviewer">
        <Quotable title="The lineage" text={paragraph} file="lineage.txt" />
      </Section>
    </>
  );
}

function Boundaries(): JSX.Element {
  const { results, data, still } = useScene();
  const { options, groups, findings, withoutTwins } = results;
  const { flows, lineage, map } = findings;
  const title = "Which group flows to which?";
  if (groups.names.length < 2) {
    return (
      <section>
        <h2>{title}</h2>
        <p>That needs a column of groups, such as cell types.</p>
        <Settings names={["groups"]} />
      </section>
    );
  }
  if (!options.only.includes("direction") && !options.lineage?.length) return <NotRun analysis="direction" />;
  return (
    <>
      <section>
        <h2>{title}</h2>
        {flows && (
          <p>
            {results.methods.length > 1 && `These are the ${methodLabel(options, options.methods[0])} method’s flows. `}
            {flowsSentence(results)} <strong>{cycleSentences(results).join(" ")}</strong>
          </p>
        )}
        <Warnings sentences={[flowsTopGenesSentence(results)]} />
        {flows && map ? (
          <div class="figures">
            {(!still || withoutTwins || !holdsView(results, "summary")) && <TransitionMap map={map} all />}
            <FlowTable />
          </div>
        ) : (
          <Pending what="The flows" />
        )}
      </section>
      {(data || lineage) && (
        <Section title="Does a lineage’s direction hold?" open={Boolean(options.lineage?.length)}>
          <LineageChoice />
          <Settings names={["refits", "samples", "batch"]} />
          {lineage ? <Tested lineage={lineage} /> : options.lineage?.length ? <Pending what="The refits" /> : null}
        </Section>
      )}
    </>
  );
}

function HowComputed(): JSX.Element {
  return (
    <Section title="How this is computed">
      <p>
        A resting twin has the same cells and the same total of every gene in each, but the labels “spliced” and
        “unspliced” are dealt again at random, so it has no velocity. Two twins are fitted from scratch. What the method
        draws there is its resting field, and the data’s velocities less that are the excess.
      </p>
      <p>
        For each step between neighbouring cells, every gene votes by how well its excess matches its change in
        expression. The directed signal is how much more the votes agree than they do when each gene takes a random
        sign; a little of it is put down to the twin being imperfect. Net flow is the votes across a boundary one way
        less those the other way, from −1 to 1. A boundary is called if the data has a signal, random signs rarely give
        such a flow (with a correction for the number of boundaries), and the method’s own arrows point the same way.
      </p>
      <p>
        A twin exposes what a method makes out of nothing. It cannot expose real dynamics that the model misreads, which
        can be called in reverse. Only another model or a known clock can.
      </p>
    </Section>
  );
}

export function DirectionView(): JSX.Element {
  const { results, method } = useScene();
  const { options, findings, withoutTwins, complete } = results;
  if (!needsSignal(options)) return <NotRun analysis="direction" />;
  if (withoutTwins) return <Boundaries />;
  const signal = findings.signal[method];
  const lacking =
    findings.outside[method] && complete ? (
      <p class="pending">The signal of {method} needs its fits of the whole counts and of the resting twins.</p>
    ) : (
      <Pending what="The signal" />
    );
  return (
    <>
      <p class="lead">{signalSentence(results, findings, method) ?? "Do these cells move at all, and which way?"}</p>
      <Warnings sentences={[topGenesSentence(results, findings, method)]} />
      <div class="toolbar">
        <MethodChoice />
      </div>
      <div class="figures">
        <MainMap colourBy="group" />
        {signal ? signal.genes > 0 && <SignalFigure signal={signal} /> : lacking}
      </div>
      <Boundaries />
      <ClockSection />
      <HowComputed />
    </>
  );
}
