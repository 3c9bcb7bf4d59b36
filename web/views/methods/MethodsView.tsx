import type { JSX } from "preact";
import {
  inWords,
  isCalled,
  type Method,
  recommendation,
  unlessFailed,
  verdictSentence,
  wholeFitOf,
} from "../../../wasm/api.js";
import { supportOf } from "../../figures/field-marks.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { MedianDots } from "../../figures/MedianDots.js";
import { fixed, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Pending, Section, Settings, Table } from "../parts.js";
import { AngleFigures } from "./Angles.js";
import { OutsideMethods } from "./OutsideMethods.js";
import { PathwaySection } from "./Pathways.js";
import { Score } from "./Score.js";
import { TrainingSection, trainingSettings } from "./Training.js";
import { coherenceNulls, descriptions } from "./words.js";

function Field({ method }: { method: string }): JSX.Element {
  const { results, label } = useScene();
  const { findings } = results;
  const { cells, map, outside } = findings;
  const grid = wholeFitOf(findings, method)?.grid;
  if (outside[method] && !grid) return <p class="pending">The {method} field needs its fit of whole/counts.h5ad.</p>;
  if (!map || !grid) return <Pending what={`The ${method} field`} />;
  const about = outside[method]
    ? "Fitted by another program, and drawn on this analysis’s graph."
    : descriptions[method as Method];
  return (
    <MapFigure
      id={`field-${method}`}
      method={method}
      title={`The ${label(method)} field`}
      caption={`${about} The streams are a projection.`}
      cells={cells}
      map={map}
      grid={grid}
      support={supportOf(results, method)}
      field="streams"
    />
  );
}

export function MethodsView(): JSX.Element {
  const { results, label: labelOf, options, data } = useScene();
  const { findings, methods, complete } = results;
  const { coherence, selection } = findings;
  const rows = methods.map((method) => ({
    method,
    label: labelOf(method),
    medians: {
      replicate: coherence[method]?.replicate.median,
      resting: findings.restingCoherence[method]?.median,
      shuffled: coherence[method]?.shuffled.median,
      local: wholeFitOf(findings, method)?.local?.median,
    },
  }));
  const sentences = rows.flatMap(({ method, label, medians: { replicate } }) =>
    replicate === undefined ? [] : [`${fixed(replicate)} (${coherenceNulls(findings, method)}) with ${label}`],
  );
  const signalText = (method: string): string => {
    const signal = findings.signal[method];
    return signal ? `${fixed(signal.ratio, 1)}${isCalled(signal.p) ? "" : " (none)"}` : "–";
  };
  const shown = (value: number | undefined, digits = 3): string => fixed(value ?? Number.NaN, digits);
  return (
    <>
      <p class="lead">
        {selection && (selection.verdict || complete) && <strong>{verdictSentence(selection, results)} </strong>}
        {(!selection && recommendation(results)) ||
          (methods.length === 1 &&
            `Only one method has been run${data ? ". Tick another, to see whether they agree" : ", so there is none to compare it with"}.`)}
      </p>
      <p>
        {sentences.length > 0 && `Median replicate coherence is ${inWords(sentences)}. `}A more coherent method is more
        repeatable on this data, which does not make it more accurate.
      </p>
      <Settings names={["methods", ...trainingSettings(options)]} />
      <div class="figures">
        <MedianDots
          id="methods"
          title="Coherence of each method"
          rows={rows}
          caption="Local coherence measures smoothness, which smoothing creates; it stays well above zero even without dynamics."
        />
        <Table
          label="Methods"
          head={[
            "Method",
            "Genes used",
            "Signal",
            "Replicate",
            "At rest",
            "Shuffled",
            "Local",
            ...(selection ? ["Score"] : []),
          ]}
          rows={rows.map(({ method, label, medians }) => [
            label,
            whole(wholeFitOf(findings, method)?.usedGenes ?? Number.NaN),
            signalText(method),
            shown(medians.replicate),
            shown(medians.resting),
            shown(medians.shuffled),
            shown(medians.local),
            ...(selection ? [shown(unlessFailed(selection.scores[method])?.score, 1)] : []),
          ])}
        />
      </div>
      <TrainingSection />
      <Score />
      <Section title="Velocity fields">
        <div class={methods.length % 3 === 0 ? "figures three" : "figures"}>
          {methods.map((method) => (
            <Field key={method} method={method} />
          ))}
        </div>
        <AngleFigures />
      </Section>
      <PathwaySection />
      <OutsideMethods />
      <Section title="What the models assume">
        <p>
          Except in UniTVelo and scTour, each gene has one splicing and one degradation rate in all cells, and is
          switched between two transcription rates. The steady-state and stochastic models also need cells near its
          steady state. Where that fails, as with a late boost of transcription, both halves make the same mistake: the
          arrows can be coherent and reversed. A snapshot has no clock, so no velocity here is per hour.
        </p>
      </Section>
    </>
  );
}
