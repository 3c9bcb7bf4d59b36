import type { JSX } from "preact";
import { type Results, type ViewName, viewNames } from "../../wasm/api.js";
import { CoherenceView } from "./coherence/CoherenceView.js";
import { InputView } from "./data/InputView.js";
import { DirectionView } from "./direction/DirectionView.js";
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
  methods: MethodsView,
};

export function viewTitle(name: ViewName): string {
  return name[0].toUpperCase() + name.slice(1);
}

export function shownViews(
  { fitsOnly, views: held = [...viewNames] }: Results,
  chosen: readonly ViewName[] = held,
): ViewName[] {
  return fitsOnly ? ["coherence"] : viewNames.filter((name) => chosen.includes(name));
}
