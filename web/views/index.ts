import type { JSX } from "preact";
import { type Results, type ViewName, viewNames } from "../../wasm/api.js";
import { CoherenceView } from "./coherence/CoherenceView.js";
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
  methods: MethodsView,
};

export function viewTitle(name: ViewName): string {
  return name[0].toUpperCase() + name.slice(1);
}

/** With no counts to find fates from, their view is left out unless the results have some. */
export function shownViews(
  { fitsOnly, findings, views: held = [...viewNames] }: Results,
  hasCounts: boolean,
  chosen: readonly ViewName[] = held,
): ViewName[] {
  const hasFates = hasCounts || findings.fates || findings.trends;
  return fitsOnly ? ["coherence"] : viewNames.filter((name) => chosen.includes(name) && (name !== "fates" || hasFates));
}
