import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { columnsOf, counted, sampleNames, samplesSentence } from "../../../wasm/api.js";
import { cosineDomain } from "../../figures/domains.js";
import type { Drawing } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { groupAxis } from "../../figures/GroupBoxes.js";
import { accent, ink } from "../../figures/palette.js";
import { fixed, percent } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Section, Settings } from "../parts.js";

export function BySample(): JSX.Element | null {
  const { results, data, method } = useScene();
  const { samples, cells } = results.findings;
  const boxes = samples?.coherence[method]?.byGroup;
  if (!samples || !boxes) return null;
  const names = sampleNames(results, data?.engine.contents.columns);
  const rows = names
    .map((sample, at) => {
      const [p5, p25, median, p75, p95] = boxes[at];
      const count = samples.cells[at];
      return {
        at,
        sample,
        cells: count,
        same_sample: samples.sameSample[at],
        if_mixed: (count - 1) / (cells.index.length - 1),
        p5,
        p25,
        median,
        p75,
        p95,
      };
    })
    .filter((row) => row.cells > 0);
  type Row = (typeof rows)[0];
  const frame = {
    ...groupAxis(
      names,
      rows.map(({ at }) => at),
      undefined,
      samples.cells,
    ),
    height: 56 + 30 * rows.length,
  };
  const bar = { y: "at", fill: accent, insetTop: 7, insetBottom: 7 };
  const tick = { y: "at", stroke: ink, strokeWidth: 2, inset: 5 };
  const title = (row: Row): string =>
    `${row.sample}, ${counted(row.cells, "cell")}\nOwn neighbours ${percent(row.same_sample)}\nCoherence ${fixed(row.median)}`;
  const mixing = (): Drawing => ({
    plot: {
      ...frame,
      x: { label: "Share of neighbours from the same sample", domain: [0, 1], tickFormat: "%", grid: true, ticks: 5 },
      marks: [
        Plot.barX(rows, { ...bar, x: "same_sample", title, tip: true }),
        Plot.tickX(rows, { ...tick, x: "if_mixed" }),
      ],
    },
    legend: {
      keys: [
        { label: "Found", colour: accent, shape: "box" },
        { label: "If fully mixed", colour: ink, shape: "line" },
      ],
    },
  });
  const coherence = (): Drawing => ({
    plot: {
      ...frame,
      x: {
        label: "Replicate coherence (cosine)",
        domain: cosineDomain(rows.map(({ p5 }) => p5)),
        grid: true,
        ticks: 5,
      },
      marks: [
        Plot.ruleY(rows, { y: "at", x1: "p5", x2: "p95", stroke: accent }),
        Plot.barX(rows, { ...bar, x1: "p25", x2: "p75", title, tip: true }),
        Plot.tickX(rows, { ...tick, x: "median" }),
      ],
    },
  });
  const shared = {
    inputs: [samples, method, String(names)],
    table: () => columnsOf(rows.map(({ at: _, ...row }) => row)),
  };
  return (
    <Section title="Samples and batch effects">
      <p>{samplesSentence(samples)}</p>
      <Settings names={["samples", "batch"]} />
      <div class="figures">
        <Figure
          {...shared}
          id="sample-mixing"
          title="How far the samples keep apart"
          caption="Samples also keep apart if they hold different cell states, which is no batch effect."
          draw={mixing}
        />
        <Figure
          {...shared}
          id="coherence-by-sample"
          title="Coherence by sample"
          caption="Boxes show the median and the middle half of the cells; whiskers reach 5% and 95%."
          draw={coherence}
        />
      </div>
    </Section>
  );
}
