// What the tests say of each group and transition. Nothing here has a cut-off of its own.
import { inNameOrder } from "../../model/arrays.js";
import { fewestCellsInGroup } from "../../model/groups.js";
import { methodLabel } from "../../model/method-traits.js";
import { counted, inWords, pText } from "../../model/words.js";
import { isCalled, isClear } from "../../pipeline/calls.js";
import type { Results } from "../../pipeline/results.js";
import type { Boundary } from "../../runtime/core.js";
import { pointed } from "../direction/words.js";

export type Support = "supported" | "conflicting" | "no evidence" | "too few cells";

export interface GroupVerdict {
  name: string;
  group: number;
  cells: number;
  verdict: Support;
  reason: string;
}

/** It points the way that its flow does. */
export interface TransitionVerdict extends Boundary {
  name: string;
  verdict: Support;
  reason: string;
}

const supportOrder: Support[] = ["supported", "conflicting", "no evidence", "too few cells"];

function bySupport<Row extends { name: string; verdict: Support }>(rows: Row[], strength: (row: Row) => number): Row[] {
  return inNameOrder(rows, ({ name }) => name).sort(
    (a, b) => supportOrder.indexOf(a.verdict) - supportOrder.indexOf(b.verdict) || strength(b) - strength(a) || 0,
  );
}

/** Under the first method, the strongest first. */
export function groupVerdicts({ groups, findings, methods }: Results): GroupVerdict[] {
  const signal = findings.signal[methods[0]];
  if (!signal) return [];
  const rows = groups.names.map((name, group): GroupVerdict => {
    const [cells, { ratio, adjustedP }] = [findings.cells.perGroup[group], signal.groups[group]];
    const row = { name, group, cells };
    if (cells < fewestCellsInGroup)
      return {
        ...row,
        verdict: "too few cells",
        reason: `${counted(cells, "cell")}; a test needs ${fewestCellsInGroup}`,
      };
    const reason = Number.isNaN(ratio) ? "too few velocity genes" : `signal ${ratio.toFixed(1)}, ${pText(adjustedP)}`;
    return { ...row, verdict: isCalled(adjustedP) ? "supported" : "no evidence", reason };
  });
  return bySupport(
    rows.filter(({ cells }) => cells > 0),
    ({ group }) => signal.groups[group].ratio,
  );
}

/** Whatever else has a test of this boundary, and finds its called flow the wrong way round. */
function opponents({ findings, groups, options }: Results, flow: Boundary, at: number): string[] {
  const reverses = (other?: Boundary): boolean => other !== undefined && isClear(other) && other.net * flow.net < 0;
  const others = inNameOrder(Object.entries(findings.otherFlows ?? {}), ([name]) => name);
  const { clock } = findings;
  const [from, to] = [flow.from, flow.to].map((group) => clock?.points.indexOf(groups.names[group]) ?? -1);
  const isAgainstClock = clock?.column === groups.column && Math.min(from, to) >= 0 && (to - from) * flow.net < 0;
  return [
    ...others.filter(([, flows]) => reverses(flows?.[at])).map(([name]) => `under ${methodLabel(options, name)}`),
    ...(reverses(findings.flowsWithoutTopGenes?.[at]) ? ["without the top genes"] : []),
    ...(isAgainstClock ? ["by the clock"] : []),
  ];
}

/** One for each pair of neighbouring groups, under the first method. */
export function transitionVerdicts(results: Results): TransitionVerdict[] {
  const { findings, groups, methods } = results;
  const signal = findings.signal[methods[0]];
  if (!signal) return [];
  const rows = (findings.flows ?? []).map((flow, at): TransitionVerdict => {
    const row = pointed(flow, groups.names);
    const evidence = `flow ${row.net.toFixed(2)}, ${pText(row.adjustedP)}`;
    if (!isClear(flow)) {
      const name = [row.from, row.to]
        .map((group) => groups.names[group])
        .sort()
        .join(" – ");
      const reason = !isCalled(signal.p) ? "no signal at all" : row.raw < 0 ? "signs disagree" : evidence;
      return { ...row, name, verdict: "no evidence", reason };
    }
    const against = opponents(results, flow, at);
    return against.length > 0
      ? { ...row, verdict: "conflicting", reason: `reversed ${inWords(against)}` }
      : { ...row, verdict: "supported", reason: evidence };
  });
  return bySupport(rows, ({ net }) => net);
}

/** The flows between times that the first method calls against the clock. */
export function againstClock({ findings, methods }: Results): Boundary[] {
  return findings.clock?.methods[methods[0]]?.flows?.filter((flow) => isClear(flow) && flow.net < 0) ?? [];
}

/** Nothing if the directed signal has not been tested. */
export function overallVerdict(results: Results): Support | undefined {
  const signal = results.findings.signal[results.methods[0]];
  if (!signal) return undefined;
  if (!isCalled(signal.p)) return "no evidence";
  const isDisputed = transitionVerdicts(results).some(({ verdict }) => verdict === "conflicting");
  return isDisputed || againstClock(results).length > 0 ? "conflicting" : "supported";
}
