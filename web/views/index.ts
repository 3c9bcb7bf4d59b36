import type { JSX } from "preact";
import { type Contents, type Results, usableAsConditions, type ViewName, viewNames } from "../../wasm/api.js";
import { CoherenceView } from "./coherence/CoherenceView.js";
import { ConditionsView } from "./conditions/ConditionsView.js";
import { InputView } from "./data/InputView.js";
import { DirectionView } from "./direction/DirectionView.js";
import { FatesView } from "./fates/FatesView.js";
import { GenesView } from "./genes/GenesView.js";
import { MethodsView } from "./methods/MethodsView.js";
import { PaperView } from "./paper/PaperView.js";
import { PseudotimeView } from "./pseudotime/PseudotimeView.js";
import { SummaryView } from "./summary/SummaryView.js";

export const views: Record<ViewName, () => JSX.Element> = {
  summary: SummaryView,
  paper: PaperView,
  data: InputView,
  coherence: CoherenceView,
  direction: DirectionView,
  genes: GenesView,
  pseudotime: PseudotimeView,
  fates: FatesView,
  conditions: ConditionsView,
  methods: MethodsView,
};

export function viewTitle(name: ViewName): string {
  return name[0].toUpperCase() + name.slice(1);
}

/** The views of fates and of conditions are left out unless the results have some, or the counts could give some. */
export function shownViews(
  { fitsOnly, findings, groups, views: held = [...viewNames] }: Results,
  contents: Contents | undefined,
  chosen: readonly ViewName[] = held,
): ViewName[] {
  const lacking: Partial<Record<ViewName, boolean>> = {
    fates: !(contents || findings.fates || findings.trends),
    conditions: !findings.conditions && usableAsConditions(contents?.columns ?? [], groups.column).length === 0,
  };
  return fitsOnly ? ["coherence"] : viewNames.filter((name) => chosen.includes(name) && !lacking[name]);
}
