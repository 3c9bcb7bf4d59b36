import type { JSX } from "preact";
import {
  answerSentence,
  groupVerdicts,
  holdsView,
  needsSignal,
  overallVerdict,
  recommendation,
  type Support,
  terminalsSentence,
  terminalVerdicts,
  transitionVerdicts,
  type ViewName,
  type Warning,
  warningsOf,
} from "../../../wasm/api.js";
import { groupColour } from "../../figures/palette.js";
import { TransitionMap } from "../../figures/TransitionMap.js";
import { whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { ConditionsNotice } from "../conditions/ConditionsView.js";
import { ClockOffer } from "../direction/ClockSection.js";
import { FatesOffer } from "../fates/FatesView.js";
import { NotRun, Pending, Section } from "../parts.js";
import { Forecast } from "./Forecast.js";

interface Row {
  name: string;
  verdict: Support;
  reason: string;
  group?: number;
  cells?: number;
}

function Verdicts({ title, rows, view = "direction" }: { title: string; rows: Row[]; view?: ViewName }): JSX.Element {
  const { results } = useScene();
  const hasFigure = holdsView(results, view);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="table verdicts" tabIndex={0}>
      <table aria-label={title}>
        <thead>
          <tr>
            {[title, "Verdict", "Why"].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, verdict, reason, group, cells = 0 }) => (
            <tr key={name}>
              <th
                scope="row"
                style={group === undefined ? undefined : { boxShadow: `inset 4px 0 ${groupColour(group)}` }}
              >
                {name}{" "}
                {group !== undefined && (
                  <span class="muted">
                    ({whole(cells)}
                    {results.groups.drawn?.includes(group) && ", drawn"})
                  </span>
                )}
              </th>
              <td data-verdict={verdict}>{verdict}</td>
              <td>{hasFigure ? <a href={`#${view}`}>{reason}</a> : reason}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function NextStep({ sentence, step, change, view }: Warning): JSX.Element {
  const { data, store, results } = useScene();
  return (
    <div class="notice row">
      <p>{sentence}</p>
      {change
        ? data && (
            <button type="button" onClick={() => store.change(change)}>
              {step}
            </button>
          )
        : holdsView(results, view) && (
            <a class="button" href={`#${view}`}>
              {step}
            </a>
          )}
    </div>
  );
}

export function SummaryView(): JSX.Element {
  const { results, running } = useScene();
  const { findings, options, withoutTwins } = results;
  const [groups, transitions, advice] = [groupVerdicts(results), transitionVerdicts(results), recommendation(results)];
  const terminals = terminalVerdicts(results);
  const untested =
    running && needsSignal(options)
      ? "Testing whether there is velocity in this data…"
      : "Whether there is velocity in this data was not tested.";
  return (
    <>
      <p class="lead answer" data-verdict={overallVerdict(results)}>
        {answerSentence(results) ?? untested}
      </p>
      {!needsSignal(options) && !withoutTwins && <NotRun analysis="direction" />}
      <div class="summary">
        {findings.map ? !withoutTwins && <TransitionMap map={findings.map} /> : <Pending what="The map" />}
        {groups.length > 0 && <Verdicts title="Group (cells)" rows={groups} />}
        {transitions.length > 0 && <Verdicts title="Transition" rows={transitions} />}
      </div>
      {terminals.length > 0 && <Verdicts title="Terminal state" rows={terminals} view="fates" />}
      {findings.fates && terminals.length === 0 && <p>{terminalsSentence(results, findings.fates)}</p>}
      <ConditionsNotice />
      {advice && <p class="notice advice">{advice}</p>}
      {warningsOf(results).map((warning) => (
        <NextStep key={warning.kind} {...warning} />
      ))}
      <ClockOffer />
      {!findings.fates && overallVerdict(results) === "supported" && <FatesOffer label="What do these cells become?" />}
      <Forecast />
      <Section title="What the verdicts mean">
        <p>
          Every method draws arrows, even when nothing moves. So velosplit also fits twins of your data, which have the
          same cells and no velocity, and tests only what your data has beyond them. A group’s signal is how much its
          genes agree on where a cell goes next: 1 is none. A transition’s flow runs from 0, as much one way as the
          other, to 1, all one way. The p-values allow for testing many. “Signs disagree” means that the method’s own
          arrows point against what is left once the twins’ are taken away.
        </p>
        <p>
          <strong>Supported</strong> means p is at most 0.05. <strong>No evidence</strong> means that this data cannot
          tell, not that nothing moves. <strong>Conflicting</strong> means that another test finds the opposite
          direction. Supported is not the same as true: a model can misread real dynamics.
        </p>
      </Section>
    </>
  );
}
