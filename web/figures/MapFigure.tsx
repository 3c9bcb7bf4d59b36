import * as Plot from "@observablehq/plot";
import type { ComponentChildren, JSX } from "preact";
import type { CellMap, Findings } from "../../wasm/analysis/results.js";
import type { ArrowGrid } from "../../wasm/core/fit.js";
import { useScene } from "../state/context.js";
import { type Drawing, Figure, plotHeight } from "./Figure.js";
import { type FieldStyle, fieldMarks } from "./field-marks.js";
import { byGroup, type Colouring, extent, ink } from "./palette.js";

interface MapProps {
  id: string;
  title: string;
  caption?: ComponentChildren;
  controls?: ComponentChildren;
  cells: Findings["cells"];
  map: CellMap;
  grid?: ArrowGrid;
  field?: FieldStyle;
  /** By group if absent. */
  colouring?: Colouring;
  root?: number;
  clickPicksCell?: boolean;
}

const margins = { marginTop: 4, marginRight: 4, marginBottom: 24, marginLeft: 24 };

function axisName({ name }: CellMap): string {
  const basis = name.replace(/^X_/, "");
  return { umap: "UMAP", "own umap": "Own UMAP", pca: "PC", tsne: "t-SNE" }[basis] ?? basis;
}

export function MapFigure({
  cells,
  map,
  grid,
  field = "arrows",
  colouring,
  root,
  clickPicksCell,
  ...figure
}: MapProps): JSX.Element {
  const { groups } = useScene().results;
  const axisValues = (axis: number): Float32Array => map.coordinates.filter((_, at) => at % 2 === axis);

  const draw = (width: number): Drawing => {
    const [x, y] = [axisValues(0), axisValues(1)];
    const height = plotHeight(width, 0.78);
    const inner = [width - margins.marginLeft - margins.marginRight, height - margins.marginTop - margins.marginBottom];
    const spans = [extent(x), extent(y)];
    // Both axes get one scale, or the arrows' angles would lie.
    const pixelsPerUnit = 0.92 * Math.min(...spans.map(([low, high], axis) => inner[axis] / (high - low || 1)));
    const scale = (axis: number): Plot.ScaleOptions => ({
      domain: [-1, 1].map((side) => (spans[axis][0] + spans[axis][1] + (side * inner[axis]) / pixelsPerUnit) / 2),
      label: `${axisName(map)} ${axis + 1} (arbitrary units)`,
      labelOffset: 20,
      ticks: [],
    });
    const { colour, describe, legend } = colouring ?? byGroup(groups.names, cells.group);
    const roots = root === undefined ? [] : [[x[root], y[root]]];
    return {
      plot: {
        ...margins,
        height,
        x: scale(0),
        y: scale(1),
        marks: [
          Plot.frame({ strokeOpacity: 0.18 }),
          fieldMarks(grid, field, pixelsPerUnit),
          Plot.dot(roots, { symbol: "star", r: 8, fill: "white", stroke: "black" }),
          Plot.text(roots, {
            text: () => "Root",
            dy: -18,
            fill: ink,
            stroke: "var(--plot-background)",
            fontWeight: 600,
          }),
        ],
      },
      points: {
        x,
        y,
        cells: cells.index,
        clickPicksCell,
        colour,
        opacity: grid && field !== "none" ? 0.6 : 0.9,
        describe: (cell) => (describe ? [describe(cell)] : []),
      },
      legend,
    };
  };

  return (
    <Figure
      {...figure}
      inputs={[cells, map, grid, field, colouring?.values, colouring?.key, root]}
      draw={draw}
      table={() => ({
        cell: cells.index.map((cell) => cell + 1),
        x: axisValues(0),
        y: axisValues(1),
        group: Array.from(cells.group, (group) => groups.names[group]),
        ...(colouring?.values && { value: colouring.values }),
      })}
    />
  );
}
