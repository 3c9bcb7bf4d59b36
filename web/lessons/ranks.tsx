import type { Experiment, Pseudotime } from "../../wasm/api.js";
import { fixed } from "../format.js";
import { RankIntervals } from "../views/pseudotime/Orderings.js";
import { AgainstTruth } from "./AgainstTruth.js";
import { type Lesson, smallFit } from "./lesson.js";

const refits = 20;
const pseudotimeOf = ({ analyses }: Experiment) => analyses[0].findings.pseudotime as Pseudotime;

export const rankLesson: Lesson = {
  id: "ranks",
  name: "Ranks",
  title: "Which cells keep their rank",
  sliders: [
    { label: "Share of cells in a refit", stops: [0.4, 0.6, 0.8, 0.95] },
    { label: "Thin bridge (0 no, 1 yes)", stops: [0, 1] },
  ],
  steps: [
    {
      values: [0.8, 0],
      text:
        "Pseudotime puts the cells in order. Refit it on random subsamples, and each cell’s rank moves within " +
        "an interval. Where along this lineage are the intervals widest?",
    },
    {
      values: [0.4, 0],
      text:
        "Keep fewer cells in each refit. The overall correlation stays high while cells within a group trade " +
        "places, so look at the intervals and not at one number.",
    },
    {
      values: [0.8, 1],
      text:
        "Now only three cells bridge the middle of the lineage. A refit that loses them falls into two parts, " +
        "and only the root’s part gets ranks.",
    },
  ],
  plan: ([fraction, bridged]) => ({
    simulation: { scenario: bridged ? "bridge" : "lineage", cells: 500, genes: 150, depth: 4 },
    analyses: [{ ...smallFit, only: ["pseudotime"], root: "Progenitor", neighbours: 20, refits, fraction }],
  }),
  reading(found) {
    const { spearmanMedian, diagnostics } = pseudotimeOf(found);
    return `The refits have a median Spearman correlation of ${fixed(spearmanMedian, 3)} with the full fit, and ${diagnostics.disconnected} of ${refits} fell apart.`;
  },
  Figures: ({ found }) => (
    <>
      <RankIntervals id="rank-intervals" title="Each cell’s rank interval" stability={pseudotimeOf(found)} />
      <AgainstTruth
        title="The full fit against the true order"
        axes={["True rank (0 is first)", "Estimated rank"]}
        x={found.rank}
        estimate={pseudotimeOf(found).rank}
        truth={found.rank}
        caption="A rank can be stable and still lie off the line."
      />
    </>
  ),
  question: "Two cells have overlapping rank intervals. Can you say which is older?",
  answer:
    "Not from these ranks alone. And even a stable order is only an order: equal steps in rank are not " +
    "equal steps in time, and cells at rest have no order to find.",
};
