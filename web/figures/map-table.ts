import type { ArrowGrid, CellMap, Columns, Findings } from "../../wasm/api.js";
import { type FieldNode, fieldNodes } from "./field-marks.js";
import type { Colouring } from "./palette.js";

interface Mapped {
  cells: Findings["cells"];
  map: CellMap;
  grid?: ArrowGrid;
  support?: Float32Array;
  colouring?: Colouring;
}

export function axesOf({ coordinates }: CellMap): Float32Array[] {
  return [0, 1].map((axis) => coordinates.filter((_, at) => at % 2 === axis));
}

/** A row for each cell, and then one for each node of the field. */
export function mapTable({ cells, map, grid, support, colouring }: Mapped, groups: string[]): Columns {
  const [x, y] = axesOf(map);
  const nodes = grid ? fieldNodes(grid, support) : [];
  const rows = (ofCells: Columns[string] | undefined, ofNode?: (node: FieldNode) => number | string) => [
    ...Array.from(cells.index, (_, cell) => ofCells?.[cell]),
    ...nodes.map((node) => ofNode?.(node)),
  ];
  const own = {
    cell: rows(cells.index.map((cell) => cell + 1)),
    group: rows(Array.from(cells.group, (group) => groups[group])),
    x: rows(x, (node) => node.x),
    y: rows(y, (node) => node.y),
  };
  const colours = Object.entries(colouring?.columns ?? {}).map(([name, values]) => [
    name in own ? `colour_${name}` : name,
    rows(values),
  ]);
  return {
    ...own,
    ...Object.fromEntries(colours),
    ...(nodes.length > 0 && {
      velocity_x: rows(undefined, ({ dx }) => dx),
      velocity_y: rows(undefined, ({ dy }) => dy),
      ...(support && { has_signal: rows(undefined, ({ isSupported }) => Number(isSupported)) }),
    }),
  };
}
