// A view that a report leaves out takes its results with it.

import type { Analysis } from "../../analyses/analysis.js";
import { analyses, noFindings } from "../../analyses/list.js";
import { type ViewName, viewNames } from "../../model/options.js";
import type { Findings, Fit, Results } from "../../pipeline/results.js";
import { holdsView } from "../../pipeline/results.js";

/** Every view needs the other parts: the cells, the map, the fields, and the signal that mutes them. */
const shownIn: NonNullable<Analysis["shownIn"]> = Object.assign({}, ...analyses.map((analysis) => analysis.shownIn));

function findingsIn(findings: Findings, views: ViewName[]): Findings {
  const isShown = (part: string): boolean =>
    shownIn[part as keyof Findings]?.some((view) => views.includes(view)) ?? true;
  const unknown = (values: Float32Array): Float32Array => values.map(() => Number.NaN);
  const trimmed = (fit: Fit): Fit => ({
    ...fit,
    ...(!views.includes("pseudotime") && { latentTime: undefined }),
    ...(!views.includes("genes") && {
      ...Object.fromEntries((["alpha", "gamma", "r2", "speed"] as const).map((name) => [name, unknown(fit[name])])),
      parameters: {},
    }),
  });
  return {
    ...noFindings(findings.cells),
    ...Object.fromEntries(Object.entries(findings).filter(([part]) => isShown(part))),
    fits: Object.fromEntries(Object.entries(findings.fits).map(([method, fit]) => [method, trimmed(fit)])),
  };
}

export function withOnlyViews(results: Results, chosen: readonly ViewName[] = viewNames): Results {
  const views = chosen.filter((view) => holdsView(results, view));
  if (results.fitsOnly || viewNames.every((view) => views.includes(view))) return results;
  const { findings, without } = results;
  return {
    ...results,
    views,
    findings: findingsIn(findings, views),
    without:
      without && views.includes("coherence")
        ? { ...without, findings: findingsIn(without.findings, views) }
        : undefined,
  };
}
