import type { JSX } from "preact";
import {
  type Conditions,
  calledNames,
  comparedLabel,
  conditionsCaveat,
  conditionsSentence,
  conditionVerdicts,
  endsInWords,
  holdsView,
  isCalled,
  likelyConditionColumns,
  pText,
  usableAsConditions,
} from "../../../wasm/api.js";
import { fixed, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Pending, Section, Settings, Table, Warnings } from "../parts.js";
import { ConditionMap, DifferenceFigure } from "./ConditionFigures.js";

/** For the Summary: the comparison, or an offer of one if a column is named like conditions. */
export function ConditionsNotice(): JSX.Element | null {
  const { results, data, options, store } = useScene();
  const { conditions } = results.findings;
  if (conditions) {
    return (
      <div class="notice row">
        <p>
          <strong>{conditionsSentence(results, conditions)}</strong> {conditionsCaveat(conditions)} The verdicts above
          are of all conditions together.
        </p>
        {holdsView(results, "conditions") && (
          <a class="button" href="#conditions">
            See the conditions
          </a>
        )}
      </div>
    );
  }
  const [column] = likelyConditionColumns(
    usableAsConditions(data?.engine.contents.columns ?? [], results.groups.column),
  );
  if (column === undefined || options.conditions !== undefined) return null;
  const compare = (): void => {
    store.change({ conditions: column });
    location.hash = "conditions";
  };
  return (
    <div class="notice row">
      <p>These verdicts pool the cells of every “{column}”.</p>
      <button type="button" onClick={compare}>
        Compare the conditions
      </button>
    </div>
  );
}

function Differences({ conditions }: { conditions: Conditions }): JSX.Element {
  const { results } = useScene();
  const rows = conditionVerdicts(results, conditions).map((row) => [
    comparedLabel(conditions, row),
    row.verdict,
    Number.isNaN(row.difference) ? "–" : `${fixed(row.difference)} (${fixed(row.low)} to ${fixed(row.high)})`,
    row.reason,
  ]);
  return (
    <div class="figures">
      <DifferenceFigure conditions={conditions} />
      <div class="scrolling wrapping">
        <Table label="Differences" head={["Transition", "Verdict", "Difference", "Why"]} rows={rows} />
      </div>
    </div>
  );
}

function EachAlone({ conditions }: { conditions: Conditions }): JSX.Element {
  const { results } = useScene();
  const rows = conditions.each.map((condition) => {
    const { name, perGroup, samples, fit } = condition;
    const signal = fit && `${isCalled(fit.signal.p) ? fixed(fit.signal.ratio, 1) : "none"}, ${pText(fit.signal.p)}`;
    return [
      name,
      whole(perGroup.reduce((sum, cells) => sum + cells)),
      whole(samples),
      signal ?? "not fitted",
      fit ? calledNames(fit.flows, results.groups.names).join("; ") || "none" : "–",
      fit ? endsInWords(results, condition) : "–",
    ];
  });
  return (
    <section class="wrapping">
      <h2>Each condition alone</h2>
      <Table
        label="Conditions"
        head={["Condition", "Cells", "Samples", "Signal", "Supported transitions", "Terminal states"]}
        rows={rows}
      />
      <p class="muted">
        Each has all of its cells and molecules here, so one may lack a transition only because it has fewer. Only a
        matched difference compares them.
      </p>
    </section>
  );
}

function HowComputed(): JSX.Element {
  return (
    <Section title="How this is computed">
      <p>
        Each condition is analysed as if the file had no other, and tested against twins of its own. Only the map is
        shared, and each map’s arrows have their own scale. A terminal state’s percentage is the share of random walks
        along the velocities that end there, beside the same share in the twin, where nothing moves.
      </p>
      <p>
        To compare two conditions, each is divided into halves: by whole samples if both have at least two, and
        otherwise by cells. The four halves are cut to the same number of cells in each group, thinned to the same
        depth, and fitted from scratch. That is repeated at least five times. The interval comes from how far a
        condition’s two halves differ.
      </p>
      <p>
        A verdict allows for the number of transitions, and needs a supported flow in one of the two conditions. A stall
        also changes the fit of each gene, so the transitions beside it can differ too.
      </p>
    </Section>
  );
}

export function ConditionsView(): JSX.Element {
  const { results, options } = useScene();
  const { conditions, map } = results.findings;
  return (
    <>
      <p class="lead">
        {conditions
          ? conditionsSentence(results, conditions)
          : "Do the cells move differently in one condition than in another?"}
      </p>
      <Warnings sentences={[conditions && conditionsCaveat(conditions)]} />
      <Settings names={conditions ? ["conditions", "baseline", "samples", "groups"] : ["conditions"]} />
      {conditions && map ? (
        <>
          <div class="figures">
            {conditions.each.map(({ name }, at) => (
              <ConditionMap key={name} {...{ conditions, at, map }} />
            ))}
          </div>
          {conditions.flows.length > 0 && <Differences conditions={conditions} />}
          <EachAlone conditions={conditions} />
        </>
      ) : options.conditions === undefined ? (
        <p>Choose the column that tells the conditions apart, such as a genotype or a treatment.</p>
      ) : (
        <Pending what="The comparison" />
      )}
      <HowComputed />
    </>
  );
}
