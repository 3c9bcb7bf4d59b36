// Brings the results of earlier reports up to today's type. Nothing that they hold is dropped or changed.
import { noFindings } from "../../analyses/list.js";
import { rootRuleOf } from "../../model/pseudotime-options.js";
import type { Findings, Results } from "../../pipeline/results.js";
import type { Flow } from "../../runtime/core.js";

/** Its `net` and `null` still say whether it was called. */
function untested<Own extends Flow>(flow: Own): Own {
  return { ...flow, raw: Number.NaN, p: Number.NaN, adjustedP: Number.NaN };
}

function findingsFromVersion1(findings: Findings, isInferred: boolean): Findings {
  const { flows, lineage, pseudotime } = findings;
  const timed = Object.entries(findings.fits).filter(([, fit]) => fit.latentTime);
  return {
    ...noFindings(findings.cells),
    ...findings,
    orientedTimes: Object.fromEntries(timed.map(([method]) => [method, !isInferred])),
    flows: flows?.map(untested),
    lineage: lineage && {
      ...lineage,
      full: lineage.full.map(untested),
      columns: lineage.columns.map((column) => ({
        ...column,
        fits: column.fits.map((fit) => ({ ...fit, flows: fit.flows.map(untested) })),
      })),
    },
    pseudotime: pseudotime && {
      ...pseudotime,
      oriented: !isInferred,
      rootDoubt: isInferred ? "not tested" : undefined,
    },
  };
}

/** Version 1 had no resting twins. */
export function fromVersion1(results: Results): Results {
  const { findings, without } = results;
  const isInferred = rootRuleOf(results.options) === "inferred";
  return {
    ...results,
    withoutTwins: true,
    findings: findingsFromVersion1(findings, isInferred),
    without: without && { ...without, findings: findingsFromVersion1(without.findings, isInferred) },
  };
}
