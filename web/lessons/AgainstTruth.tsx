import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { range } from "../../wasm/api.js";
import { extent } from "../figures/domains.js";
import { type Drawing, plotHeight } from "../figures/drawing.js";
import { Figure } from "../figures/Figure.js";
import { byGroup, truthColour } from "../figures/palette.js";
import { significant } from "../format.js";
import { useScene } from "../state/context.js";

interface TruthProps {
  title: string;
  axes: [x: string, y: string];
  x: Float32Array;
  estimate: Float32Array;
  truth: Float32Array;
  caption: string;
}

/** Each cell's estimate as a dot, and the truth as a line. */
export function AgainstTruth({ axes, x, estimate, truth, ...figure }: TruthProps): JSX.Element {
  const { groups, findings } = useScene().results;
  const draw = (width: number): Drawing => {
    const { colour, legend } = byGroup(groups.names, findings.cells.group);
    const line = range(x.length)
      .sort((a, b) => x[a] - x[b])
      .map((cell) => [x[cell], truth[cell]]);
    return {
      plot: {
        height: plotHeight(width, 0.78),
        x: { label: axes[0], domain: [0, 1] },
        y: { label: axes[1], domain: extent(estimate, truth), nice: true, grid: true },
        marks: [Plot.ruleY([0], { strokeOpacity: 0.4 }), Plot.line(line, { stroke: truthColour, strokeWidth: 2 })],
      },
      points: {
        x,
        y: estimate,
        cells: findings.cells.index,
        colour,
        describe: (cell) => [`Estimated ${significant(estimate[cell])}`, `True ${significant(truth[cell])}`],
      },
      legend: {
        keys: [{ label: "Truth", colour: truthColour, shape: "line" }, ...(legend.keys ?? [])],
      },
    };
  };
  return (
    <Figure id="against-truth" {...figure} inputs={[estimate]} draw={draw} table={() => ({ x, estimate, truth })} />
  );
}
