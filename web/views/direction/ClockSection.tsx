import type { JSX } from "preact";
import {
  type Clock,
  clockCallsSentence,
  clockPseudotimeSentence,
  clockSentence,
  directionOf,
  likelyTimeColumns,
} from "../../../wasm/api.js";
import { fixed, smallNumber, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Pending, Section, Settings, Table } from "../parts.js";

const calls = {
  forward: "with the clock",
  backward: "against the clock",
  "within the null": "no",
  "no boundary": "–",
};

/** A button for each column that looks like a day or a stage, and once one is chosen, what it showed. */
export function ClockOffer(): JSX.Element | null {
  const { data, results, options, store } = useScene();
  const { clock } = results.findings;
  const sentence = clock && clockCallsSentence(results, clock, results.methods[0]);
  if (sentence) return <p class="notice">{sentence}</p>;
  const columns = likelyTimeColumns(data?.engine.contents.columns ?? []);
  if (options.time !== undefined || columns.length === 0) return null;
  return (
    <div class="notice row">
      <p>
        If you know when the cells were collected, the flows can be checked against that, and pseudotime can start
        there.
      </p>
      {columns.slice(0, 2).map((time) => (
        <button type="button" key={time} onClick={() => store.change({ time })}>
          Use “{time}” as the clock
        </button>
      ))}
    </div>
  );
}

function Compared({ clock }: { clock: Clock }): JSX.Element {
  const { results, method } = useScene();
  const { flows = [], correctness } = clock.methods[method] ?? {};
  return (
    <>
      {results.methods.map((name) => (
        <p key={name}>{clockSentence(results, clock, name)}</p>
      ))}
      <p>{clockPseudotimeSentence(clock)}</p>
      <Table
        label="Clock"
        head={["Times", "Called", "Net flow", "Adjusted p", "Direction correctness", "Cells"]}
        rows={flows.map((flow) => [
          `${clock.points[flow.from]} to ${clock.points[flow.to]}`,
          calls[directionOf(flow)],
          fixed(flow.net),
          smallNumber(flow.adjustedP),
          fixed(flow.to === flow.from + 1 && correctness ? correctness.steps[flow.from] : Number.NaN),
          whole(flow.cells),
        ])}
      />
      <p class="muted">
        Direction correctness is the usual benchmark: the cosine, on the map, between a cell’s arrow and the way to its
        neighbours of the next time. Its mean is over all steps, also those with too few neighbours for a row here. It
        is no test, so read it beside its value at rest. Each time is often also a batch.
      </p>
    </>
  );
}

export function ClockSection(): JSX.Element | null {
  const { results, data, options } = useScene();
  const { clock } = results.findings;
  if (!clock && !data?.engine.contents.columns.length) return null;
  return (
    <Section title="Does it run with a known clock?" open={options.time !== undefined}>
      <Settings names={["time"]} />
      {clock ? <Compared clock={clock} /> : options.time !== undefined && <Pending what="The comparison" />}
    </Section>
  );
}
