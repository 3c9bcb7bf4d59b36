import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { columnsOf, counted, type SampleReading } from "../../../wasm/api.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { groupColour } from "../../figures/palette.js";
import { whole } from "../../format.js";

export function BarcodeRanks({ samples }: { samples: SampleReading[] }): JSX.Element {
  const rows = samples.flatMap(({ name, ranks, cut }, at) =>
    Array.from(ranks.rank, (rank, point) => ({
      sample: name,
      rank,
      molecules: ranks.molecules[point],
      cut,
      colour: groupColour(at),
    })),
  );
  const cuts = samples.flatMap(({ cut }, at) => (cut > 0 ? [{ cut, colour: groupColour(at) }] : []));
  const draw = (width: number): Drawing => ({
    plot: {
      height: plotHeight(width),
      x: { type: "log", label: "Barcode rank", grid: true },
      y: { type: "log", label: "Molecules", grid: true },
      color: { type: "identity" },
      marks: [
        Plot.ruleY(cuts, { y: "cut", stroke: "colour", strokeDasharray: "4 3" }),
        Plot.line(rows, { x: "rank", y: "molecules", z: "sample", stroke: "colour", strokeWidth: 2 }),
        Plot.tip(
          rows,
          Plot.pointer({
            x: "rank",
            y: "molecules",
            title: ({ sample, rank, molecules }) => `${sample}\nRank ${whole(rank)}: ${counted(molecules, "molecule")}`,
          }),
        ),
      ],
    },
    legend: {
      keys: samples.map(({ name, cut }, at) => ({
        label: cut > 0 ? `${name}, cut at ${whole(cut)}` : name,
        colour: groupColour(at),
        shape: "line",
      })),
    },
  });
  return (
    <Figure
      id="barcode-ranks"
      title="Barcodes by their molecules"
      caption="Cells lie above the first steep drop, and empty droplets below it. Where most barcodes are empty, the cut is a tenth of the cells’ 99th percentile."
      inputs={[samples]}
      draw={draw}
      table={() => columnsOf(rows.map(({ colour: _, ...row }) => row))}
    />
  );
}
