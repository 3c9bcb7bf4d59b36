import type { JSX } from "preact";
import type { Experiment, ExperimentPlan, Options } from "../../wasm/api.js";

interface Slider {
  label: string;
  stops: number[];
}

export const depthSlider: Slider = { label: "Molecules per gene and cell", stops: [1, 2, 4, 8, 16, 32] };
export const neighbourSlider: Slider = { label: "Neighbours", stops: [3, 8, 15, 30, 60, 120] };

/** What makes a slider quick to answer. */
export const smallFit: Partial<Options> = { methods: ["steady-state"], map: "pca", components: 10, seeds: 1 };

export interface Step {
  text: string;
  /** Where the step puts each slider. */
  values: number[];
}

export interface Lesson {
  id: string;
  /** For its button. */
  name: string;
  title: string;
  sliders: Slider[];
  steps: Step[];
  plan(values: number[]): ExperimentPlan;
  /** The estimate beside the truth, in a sentence. */
  reading(found: Experiment): string;
  Figures(props: { found: Experiment }): JSX.Element;
  question: string;
  answer: string;
}
