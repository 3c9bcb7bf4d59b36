import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { type ArrowGrid, type CellMap, type Columns, type Findings, range } from "../../wasm/api.js";
import { useScene } from "../state/context.js";
import { type Drawing, type Key, plotHeight } from "./drawing.js";
import { Figure, type FigureProps } from "./Figure.js";
import { type FieldNode, type FieldStyle, fieldMarks, fieldNodes } from "./field-marks.js";
import { byGroup, type Colouring, extent, ink } from "./palette.js";

/** Marks over the cells, which fade if the marks have keys. */
export interface Overlay {
  marks(pixelsPerUnit: number): Plot.Markish;
  /** Set if the marks name the groups, which then need no keys. */
  namesGroups?: boolean;
  /** What the marks depend on. */
  inputs: unknown[];
  keys?: Key[];
  /** Saved in place of the cells. */
  table?(): Columns;
}

interface MapProps extends Omit<FigureProps, "inputs" | "draw" | "table"> {
  cells: Findings["cells"];
  map: CellMap;
  grid?: ArrowGrid;
  field?: FieldStyle;
  /** Mutes the field where there is no signal. */
  support?: Float32Array;
  /** By group if absent. */
  colouring?: Colouring;
  root?: number;
  rootLabel?: string;
  end?: number;
  overlay?: Overlay;
  onCellClick?(cell: number): void;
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
  support,
  rootLabel = "Root",
  colouring,
  root,
  end,
  overlay,
  onCellClick,
  caption,
  ...figure
}: MapProps): JSX.Element {
  const { groups } = useScene().results;
  const axisValues = (axis: number): Float32Array => map.coordinates.filter((_, at) => at % 2 === axis);

  /** A row for each cell, and then one for each node of the field. */
  const table = (): Columns => {
    const nodes = grid && field !== "none" ? fieldNodes(grid, support) : [];
    const rows = (ofCells: Columns[string] | undefined, ofNode?: (node: FieldNode) => number | string) => [
      ...Array.from(cells.index, (_, cell) => ofCells?.[cell]),
      ...nodes.map((node) => ofNode?.(node)),
    ];
    return {
      cell: rows(cells.index.map((cell) => cell + 1)),
      group: rows(Array.from(cells.group, (group) => groups.names[group])),
      x: rows(axisValues(0), ({ x }) => x),
      y: rows(axisValues(1), ({ y }) => y),
      ...Object.fromEntries(Object.entries(colouring?.columns ?? {}).map(([name, values]) => [name, rows(values)])),
      ...(nodes.length > 0 && {
        velocity_x: rows(undefined, ({ dx }) => dx),
        velocity_y: rows(undefined, ({ dy }) => dy),
        ...(support && { has_signal: rows(undefined, ({ isSupported }) => Number(isSupported)) }),
      }),
    };
  };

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
    const landmarks = Object.entries({ [rootLabel]: root, End: end }).flatMap(([name, cell]) =>
      cell === undefined ? [] : [[x[cell], y[cell], name]],
    );
    return {
      plot: {
        ...margins,
        height,
        x: scale(0),
        y: scale(1),
        marks: [
          Plot.frame({ strokeOpacity: 0.18 }),
          fieldMarks(grid, field, pixelsPerUnit, support),
          overlay?.marks(pixelsPerUnit),
          Plot.dot(landmarks, { symbol: "star", r: 8, fill: "white", stroke: "black" }),
          Plot.text(landmarks, {
            text: ([, , name]) => name,
            dy: -18,
            fill: ink,
            stroke: "var(--plot-background, white)",
            fontWeight: 600,
          }),
        ],
      },
      points: {
        x,
        y,
        cells: cells.index,
        onCellClick,
        colour,
        opacity: overlay?.keys ? 0.3 : grid && field !== "none" ? 0.6 : 0.9,
        describe: (cell) => (describe ? [describe(cell)] : []),
      },
      legend:
        "keys" in legend ? { keys: [...(overlay?.namesGroups ? [] : legend.keys), ...(overlay?.keys ?? [])] } : legend,
    };
  };

  return (
    <Figure
      {...figure}
      caption={
        support && grid && field !== "none" ? (
          <>
            Faint {field} have no directed signal behind them. {caption}
          </>
        ) : (
          caption
        )
      }
      inputs={[
        cells,
        map,
        grid,
        field,
        support,
        rootLabel,
        ...range(3).map((at) => Object.values(colouring?.columns ?? {})[at]),
        root,
        end,
        !onCellClick,
        !overlay,
        ...(overlay?.inputs ?? []),
      ]}
      draw={draw}
      table={() => overlay?.table?.() ?? table()}
    />
  );
}
