// The lesson on what a method makes out of nothing.
import { isCalled, type MethodSignal, type Results } from "../../wasm/api.js";
import { MedianDots } from "../figures/MedianDots.js";
import { fixed } from "../format.js";
import { SignalFigure } from "../views/direction/SignalFigure.js";
import { Field, fitOf, mediansOf } from "./coherence.js";
import { type Lesson, smallFit } from "./lesson.js";

const signalOf = ({ findings, methods }: Results) => findings.signal[methods[0]] as MethodSignal;

export const restingLesson: Lesson = {
  id: "resting",
  name: "At rest",
  title: "Arrows out of nothing",
  sliders: [{ label: "The cells move (1) or rest (0)", stops: [0, 1] }],
  steps: [
    {
      values: [0],
      text:
        "Eight cell types, and none of them moves: every true velocity is zero. As in a real tissue, a few genes hold " +
        "much of some types’ RNA. Yet the arrows are orderly, and the two halves agree on them far more than shuffled cells do.",
    },
    {
      values: [0],
      text:
        "Both halves share the method’s bias. To see it, make a resting twin: keep every molecule, deal the labels " +
        "“spliced” and “unspliced” again at random, and fit that. Compare the two fields, and the two coherences.",
    },
    {
      values: [1],
      text:
        "Now the cells really mature. The twin’s arrows may even look right, so no map can settle it. But the data’s " +
        "genes agree on a step beyond what the twin gives: that is the directed signal, in the bars.",
    },
  ],
  plan: ([moving]) => ({
    simulation: { scenario: moving ? "branching" : "resting-types", cells: 600, genes: 250, depth: 4, seed: 2 },
    analyses: [{ ...smallFit, methods: ["stochastic"], only: ["coherence", "signal"] }],
  }),
  reading({ analyses: [results] }) {
    const { replicate, shuffled, resting = Number.NaN } = mediansOf(results);
    const { ratio, p } = signalOf(results);
    return (
      `Coherence is ${fixed(replicate)}, against ${fixed(shuffled)} for shuffled cells and ${fixed(resting)} in the twin. ` +
      `The directed signal is ${fixed(ratio, 1)}, where 1 is none, so ${isCalled(p) ? "the cells are found to move" : "no movement is found"}.`
    );
  },
  Figures: ({
    found: {
      analyses: [results],
    },
  }) => (
    <>
      <Field id="fitted-field" title="The fitted field" grid={fitOf(results).grid} caption="From the counts." />
      <Field
        id="resting-field"
        title="The twin’s field"
        grid={signalOf(results).fields.resting}
        caption="From the same molecules, relabelled at random. Any order here is the method’s bias."
      />
      <MedianDots
        id="at-rest"
        title="Coherence and its nulls"
        rows={[{ label: "These cells", medians: { ...mediansOf(results), local: undefined } }]}
      />
      <SignalFigure signal={signalOf(results)} />
    </>
  ),
  question: "Your coherence is 0.70, against 0.16 for shuffled cells. Is there velocity in your data?",
  answer:
    "That does not say. Shuffling shows only that each cell type has arrows of its own, and a bias gives those too. " +
    "Ask what the same method gives a twin with no velocity, and whether your data has a signal beyond that.",
};
