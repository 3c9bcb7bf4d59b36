// The lessons on splitting and coherence.

import type { JSX } from "preact";
import {
  type ArrowGrid,
  type Coherence,
  type Distribution,
  dispersions,
  type Fit,
  type Options,
  type Results,
} from "../../wasm/api.js";
import { cosineDomain } from "../figures/domains.js";
import type { FieldStyle } from "../figures/field-marks.js";
import { GroupBoxes } from "../figures/GroupBoxes.js";
import { Histogram } from "../figures/Histogram.js";
import { MapFigure } from "../figures/MapFigure.js";
import { MedianDots, measureKeys } from "../figures/MedianDots.js";
import { accent, amber, truthColour } from "../figures/palette.js";
import { fixed } from "../format.js";
import { useScene } from "../state/context.js";
import { depthSlider, type Lesson, neighbourSlider, smallFit } from "./lesson.js";

const splitting: Partial<Options> = { ...smallFit, only: ["coherence"] };
const coherenceOf = ({ findings, methods }: Results) => findings.coherence[methods[0]] as Coherence;
export const fitOf = ({ findings, options }: Results) => findings.fits[options.methods[0]] as Fit;

export function mediansOf(results: Results) {
  const { replicate, shuffled } = coherenceOf(results);
  const resting = results.findings.restingCoherence[results.methods[0]]?.median;
  return { replicate: replicate.median, shuffled: shuffled.median, resting, local: fitOf(results).local.median };
}

export function Field({
  id,
  title,
  grid,
  caption,
  field,
}: {
  id: string;
  title: string;
  grid: ArrowGrid;
  caption: string;
  field?: FieldStyle;
}): JSX.Element | null {
  const { cells, map } = useScene().results.findings;
  return map ? <MapFigure {...{ id, title, caption, cells, map, grid }} field={field} isFixed /> : null;
}

export const splittingLesson: Lesson = {
  id: "splitting",
  name: "Splitting",
  title: "Splitting a count, and why the dispersion matters",
  sliders: [{ label: "Evenness of the counts (low is noisy)", stops: [1, 2, 5, 20, 200] }],
  steps: [
    {
      values: [200],
      text:
        "A cell cannot be sequenced twice, but its molecules can be dealt into two halves. With nothing but " +
        "counting noise, a coin toss for each (poisson) gives two independent replicates. A simulation can " +
        "really measure twice, which gives the truth.",
    },
    {
      values: [2],
      text:
        "Real counts vary more than that. With coin tosses both halves inherit the extra noise, and agree on " +
        "it. The split has to be uneven, by just as much as the noise is overdispersed.",
    },
    {
      values: [20],
      text:
        "So the dispersion must be estimated. Around one mean for all cells (paper), differences between cell " +
        "types count as noise, and the split pulls them apart. Around each cell’s own mean (cell-aware) they " +
        "do not.",
    },
  ],
  plan: ([size]) => ({
    simulation: { scenario: "lineage", cells: 500, genes: 400, depth: 3, size },
    analyses: dispersions.map((dispersion) => ({ ...splitting, dispersion })),
    replicates: true,
  }),
  reading: ({ analyses, replicates = Number.NaN }) =>
    `Two real replicates have a coherence of ${fixed(replicates)}. The splits give ${analyses.map((results) => `${fixed(mediansOf(results).replicate)} (${results.options.dispersion})`).join(", ")}.`,
  Figures: ({ found: { analyses, replicates } }) => (
    <>
      <MedianDots
        id="splits"
        title="Coherence under each split"
        rows={[
          { label: "Real replicates", medians: { replicate: replicates } },
          ...analyses.map((results) => ({
            label: results.options.dispersion,
            medians: { replicate: mediansOf(results).replicate },
          })),
        ]}
        caption="A good split gives what the real replicates do."
      />
      <Histogram
        id="shared-noise"
        title="Noise that the halves share"
        axis="Correlation of a gene’s spliced residuals"
        unit="genes"
        domain={[-1, 1]}
        bins={40}
        rule={0}
        series={analyses.map(({ options, findings }, at) => ({
          label: options.dispersion,
          colour: [accent, amber, truthColour][at],
          shape: "line",
          values: findings.split ? [findings.split.spliced.residualCorrelation] : [],
        }))}
        caption="Between real replicates it is zero."
      />
    </>
  ),
  question: "If you assume less noise than there is, does the coherence come out too high or too low?",
  answer:
    "Too high. The noise that the split does not account for goes into both halves, and agreement on " +
    "noise looks like agreement on signal.",
};

export const smoothLesson: Lesson = {
  id: "smooth",
  name: "Smoothness",
  title: "Smooth is not stable",
  sliders: [neighbourSlider],
  steps: [
    {
      values: [30],
      text:
        "Nothing happens in these cells: every true velocity is zero. Yet the fit draws arrows, and " +
        "neighbouring ones tend to agree.",
    },
    {
      values: [120],
      text:
        "Smooth over more neighbours. Local coherence, the usual “velocity confidence”, compares a cell with " +
        "its neighbours. Move the slider: does it ever come near zero, as it should with no dynamics?",
    },
    {
      values: [30],
      text:
        "Now compare replicate coherence with its null, in which each cell is paired with a random other. Can " +
        "any smoothing open a gap between them?",
    },
  ],
  plan: ([neighbours]) => ({
    simulation: { scenario: "no-dynamics", cells: 600, genes: 120, depth: 8 },
    analyses: [{ ...splitting, neighbours }],
  }),
  reading({ analyses: [results] }) {
    const { local, replicate, shuffled } = mediansOf(results);
    return `The true velocity is zero. Local coherence is ${fixed(local)}; replicate coherence is ${fixed(replicate)}, against ${fixed(shuffled)} for shuffled cells.`;
  },
  Figures: ({
    found: {
      analyses: [results],
    },
  }) => (
    <>
      <Field
        id="fitted-field"
        title="The fitted field"
        grid={fitOf(results).grid}
        caption="The true field has no arrows at all."
      />
      <MedianDots
        id="smoothness"
        title="Three measures of it"
        rows={[{ label: "No dynamics", medians: mediansOf(results) }]}
        caption="Replicate coherence means something only beside a null."
      />
    </>
  ),
  question: "A paper reports a velocity confidence of 0.8. What does that say about its arrows?",
  answer:
    "Little. Neighbours were averaged over largely the same cells, so they share their noise and agree by " +
    "construction. Ask whether an independent replicate agrees, and by how much more than shuffled cells " +
    "do.",
};

/** Only picks the wording. */
const leastAgreement = 0.2;

export const correctLesson: Lesson = {
  id: "correct",
  name: "Correctness",
  title: "Stable is not correct",
  sliders: [depthSlider],
  steps: [
    {
      values: [4],
      text:
        "These cells mature from Progenitor to Mature, and near the end some genes’ transcription jumps " +
        "sixfold. Compare the fitted field with the true one.",
    },
    {
      values: [32],
      text:
        "Perhaps there is too little data? Sequence eight times as deep. Watch the coherence between the " +
        "halves, and then the cosine with the truth.",
    },
    {
      values: [32],
      text:
        "The model takes the highest cells to be at steady state. Here they are still rising fast, so the " +
        "slope is too steep and most cells seem to fall. Given enough molecules, both halves make that mistake. " +
        "A copy of the data with its velocity removed (a twin) cannot expose it, because these cells really are moving.",
    },
  ],
  plan: ([depth]) => ({
    simulation: { scenario: "boost", cells: 600, genes: 200, depth },
    analyses: [{ ...smallFit, only: ["coherence", "signal"] }],
  }),
  reading({ analyses: [results], cosine }) {
    const { replicate, shuffled, resting = Number.NaN } = mediansOf(results);
    const lesson =
      replicate < leastAgreement
        ? "At this depth noise swamps the fit, and the halves hardly agree."
        : replicate - shuffled < leastAgreement / 2
          ? "The halves share one error, so much the same in every cell that shuffled cells agree nearly as well. A correct field with one direction would show that too."
          : "The halves agree well beyond shuffled cells.";
    return (
      `The halves agree with a cosine of ${fixed(replicate)}, and the fit’s cosine with the truth is ${fixed(cosine.median)}. ` +
      `Shuffled cells give ${fixed(shuffled)}, and a twin with no velocity ${fixed(resting)}. ${lesson}`
    );
  },
  Figures: ({
    found: {
      analyses: [results],
      grid,
      cosine,
    },
  }) => (
    <>
      <Field
        id="fitted-field"
        title="The fitted field"
        grid={fitOf(results).grid}
        caption="From the counts."
        field="streams"
      />
      <Field
        id="true-field"
        title="The true field"
        grid={grid}
        caption="The simulator’s velocities, drawn the same way."
        field="streams"
      />
      <GroupBoxes
        id="stable-and-correct"
        title="Stability and correctness"
        axis="Cosine"
        domain={cosineDomain}
        series={[
          { ...measureKeys.replicate, values: coherenceOf(results).replicate },
          { ...measureKeys.shuffled, values: coherenceOf(results).shuffled },
          {
            ...measureKeys.resting,
            values: results.findings.restingCoherence[results.methods[0]] as Distribution,
            hollow: true,
          },
          { label: "With the truth", colour: truthColour, values: cosine },
        ]}
      />
    </>
  ),
  question: "Replicate coherence is high in your data. What have you ruled out, and what not?",
  answer:
    "If it is well above its nulls, you have ruled out counting noise. You have not ruled out a wrong model, a batch " +
    "effect or ambient RNA, which both halves share. Those need outside evidence, such as time points or " +
    "lineage tracing.",
};
