import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { counted, measures, type Pseudotime, type Stability } from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { Histogram } from "../../figures/Histogram.js";
import { accent, byGroup } from "../../figures/palette.js";
import { fixed } from "../../format.js";
import { useScene } from "../../state/context.js";
import { measureWords } from "./words.js";

interface IntervalsProps {
  id: string;
  title: string;
  controls?: JSX.Element;
  stability: Stability;
  /** The ranked cells, if not all are. */
  cells?: Uint32Array;
}

export function RankIntervals({ stability, cells, ...figure }: IntervalsProps): JSX.Element {
  const { findings, groups } = useScene().results;
  const { rank, rankLow, rankHigh, held } = stability;
  const [index, group] = [findings.cells.index, findings.cells.group].map((all) => cells?.map((at) => all[at]) ?? all);
  const draw = (width: number): Drawing => {
    const [low, high] = [rankLow, rankHigh].map((ends) => ends.map((end, cell) => end - rank[cell]));
    const { colour, legend } = byGroup(groups.names, group);
    const reach = Math.max(0.01, ...extent(low, high).map(Math.abs));
    return {
      plot: {
        height: plotHeight(width, 0.78),
        x: {
          label: `Normalised rank in the full fit (${findings.pseudotime?.oriented === false ? "unoriented" : "0 is first"})`,
          domain: [0, 1],
        },
        y: { label: "Change in rank, 5–95% of refits", domain: [-reach, reach], grid: true, nice: true },
        marks: [Plot.ruleY([0], { strokeOpacity: 0.5 })],
      },
      points: {
        x: rank,
        y: low.map((end, cell) => (end + high[cell]) / 2),
        low,
        high,
        radius: rank.length > 1000 ? 0.9 : 1.5,
        cells: index,
        colour,
        describe: (cell) => [
          `Rank ${fixed(rank[cell], 3)}`,
          `${fixed(rankLow[cell], 3)} to ${fixed(rankHigh[cell], 3)} in ${counted(held[cell], "refit")}`,
        ],
      },
      legend,
    };
  };
  return (
    <Figure
      {...figure}
      caption="One vertical line for each cell, with a dot at its middle. Long lines mark cells whose place in the order changes between refits."
      inputs={[rank, rankLow, rankHigh]}
      draw={draw}
      table={() => ({
        cell: index.map((cell) => cell + 1),
        group: Array.from(group, (code) => groups.names[code]),
        rank,
        rank_low: rankLow,
        rank_high: rankHigh,
        refits: held,
      })}
    />
  );
}

export function Distributions({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element {
  return (
    <div class="figures three">
      {measures.map((measure) => {
        const { name, axis, best, scale } = measureWords[measure];
        return (
          <Histogram
            key={measure}
            id={measure}
            title={name}
            axis={axis}
            unit="refits"
            bins={16}
            series={[{ label: "Refits", values: [pseudotime[measure]], colour: accent, shape: "box" }]}
            domain={extent([best], pseudotime[measure])}
            caption={scale}
          />
        );
      })}
    </div>
  );
}
