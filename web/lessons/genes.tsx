// The lessons on single genes.
import type { Experiment, Options } from "../../wasm/api.js";
import { significant } from "../format.js";
import { Approaches, velocityAxis } from "../views/genes/Approaches.js";
import { Portrait } from "../views/genes/Portrait.js";
import { AgainstTruth } from "./AgainstTruth.js";
import { depthSlider, type Lesson, neighbourSlider, smallFit } from "./lesson.js";

const onlyFit: Partial<Options> = { ...smallFit, only: ["direction"] };
const geneOf = ({ gene }: Experiment) => gene as NonNullable<Experiment["gene"]>;

export const portraitLesson: Lesson = {
  id: "portrait",
  name: "Phase portraits",
  title: "What a phase portrait shows",
  sliders: [depthSlider, neighbourSlider],
  steps: [
    {
      values: [32, 30],
      text:
        "A gene switches on, and later off. New RNA is unspliced, so it rises first and falls first, and the " +
        "cells trace a loop. Find the cells above the dashed line: their spliced RNA is about to rise.",
    },
    {
      values: [32, 30],
      text:
        "Velocity is a cell’s height above that line. Beside the portrait it is drawn against the true time, " +
        "which only a simulation knows. Compare the fitted line with the true one, and see what its error " +
        "does to the velocities.",
    },
    {
      values: [2, 3],
      text:
        "Real data has a few molecules of a gene in a cell. Here they are, almost unsmoothed. Raise the " +
        "neighbours until the loop comes back, and then raise them too far.",
    },
  ],
  plan: ([depth, neighbours]) => ({
    simulation: { scenario: "lineage", cells: 600, genes: 120, depth },
    analyses: [{ ...onlyFit, neighbours }],
    study: { approaches: [] },
  }),
  reading: (found) =>
    `The fitted slope is ${significant(geneOf(found).study.gamma)}, and the true one ${significant(geneOf(found).gamma)}.`,
  Figures({ found }) {
    const { study, gamma, velocity } = geneOf(found);
    return (
      <>
        <Portrait study={study} trueGamma={gamma} />
        <AgainstTruth
          title="Its velocity, estimated and true"
          axes={["True time", velocityAxis]}
          x={found.time}
          estimate={study.cells.velocity}
          truth={velocity}
          caption="Each dot is one cell’s height above the fitted line."
        />
      </>
    );
  },
  question: "A cell lies below the steady-state line. Is the gene’s spliced RNA rising or falling there?",
  answer:
    "Falling, if the line is right: there is too little unspliced RNA to replace what decays. But the " +
    "line is estimated from the same cells, and if it is too steep, cells at rest seem to be falling too.",
};

export const uncertaintyLesson: Lesson = {
  id: "uncertainty",
  name: "Uncertainty",
  title: "Three kinds of uncertainty for one gene",
  sliders: [{ label: "Cells", stops: [150, 300, 600, 1200] }, depthSlider],
  steps: [
    {
      values: [300, 8],
      text:
        "One gene’s velocity in one group, with three kinds of error bar. The bootstrap asks what other cells " +
        "would give. Curvature asks how sharply the counts pin down the rates. Sensitivity asks what leaving " +
        "out whole parts of the data does.",
    },
    {
      values: [1200, 8],
      text: "Four times the cells. Read the axis: which bars shrink by about half, and which hardly at all?",
    },
    {
      values: [1200, 32],
      text:
        "Deeper sequencing too. Now look at the true velocity. An interval covers what its estimator would " +
        "give on average, which need not be the truth.",
    },
  ],
  plan: ([cells, depth]) => ({
    simulation: { scenario: "lineage", cells, genes: 120, depth, seed: 7 },
    analyses: [{ ...onlyFit, resamples: 100, at: "Mature" }],
    study: { approaches: ["bootstrap", "curvature", "sensitivity"] },
  }),
  reading(found) {
    const { study, atPlace } = geneOf(found);
    return `In ${study.place.name} the estimated velocity is ${significant(study.velocity)}, and the true one ${significant(atPlace)}.`;
  },
  Figures({ found }) {
    const { study, gamma, atPlace } = geneOf(found);
    return (
      <>
        <Approaches study={study} truth={atPlace} />
        <Portrait study={study} trueGamma={gamma} />
      </>
    );
  },
  question: "With a million cells the bootstrap interval would be tiny. Would the velocity then be right?",
  answer:
    "Not always. More cells remove sampling noise, but not bias. If no cell reaches the steady state, the " +
    "slope is wrong in every resample, and the interval closes in on the wrong value. A sensitivity " +
    "range that does not shrink is a warning of this, though it need not hold the truth either.",
};
