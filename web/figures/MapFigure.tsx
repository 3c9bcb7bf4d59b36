import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type ArrowGrid, type CellMap, type Columns, type Findings, type Region, range } from "../../wasm/api.js";
import { useAsked } from "../state/asking.js";
import { useLinked, useScene } from "../state/context.js";
import type { Data } from "../state/state.js";
import { ColourSearch } from "./ColourSearch.js";
import { useColours } from "./colours.js";
import { extent } from "./domains.js";
import { type Drawing, type Key, plotHeight } from "./drawing.js";
import { Figure, type FigureProps } from "./Figure.js";
import { type FieldStyle, fieldMarks } from "./field-marks.js";
import { closerGrid, resampled } from "./grids.js";
import { axesOf, mapTable } from "./map-table.js";
import { byGroup, type Colouring, ink, paper } from "./palette.js";
import { dotRadius } from "./points.js";
import { useZoom } from "./useZoom.js";
import { noZoom, viewOf } from "./zoom.js";

/** Marks over the cells, which fade if the marks have keys. */
export interface Overlay {
  marks(pixelsPerUnit: number, isInView: (cell: number) => boolean): Plot.Markish;
  /** Set if the marks name the groups, which then need no keys. */
  namesGroups?: boolean;
  /** What the marks depend on. */
  inputs: unknown[];
  keys?: Key[];
  /** Saved in place of the cells. */
  table?(): Columns;
}

interface MapProps extends Omit<FigureProps, "title" | "inputs" | "draw" | "onDrawn" | "table"> {
  /** A function is given what the cells are coloured by. */
  title: string | ((colours: string) => string);
  cells: Findings["cells"];
  map: CellMap;
  /** The map of all analysed cells, if these are only some. It sets the axes, and a lasso selects among its cells. */
  within?: CellMap;
  grid?: ArrowGrid;
  /** Gets a grid with more detail, for a region that is zoomed in on. */
  finer?(data: Data, region: Region, signal: AbortSignal): Promise<ArrowGrid | undefined>;
  field?: FieldStyle;
  /** Mutes the field where there is no signal. */
  support?: Float32Array;
  /** By group if absent. */
  colouring?: Colouring;
  /** A choice of `useColours`, in place of that. */
  colourBy?: string;
  /** Maps with one key are coloured alike. It is the id unless given. */
  colourKey?: string;
  /** With no zoom and no choice of colours. */
  isFixed?: boolean;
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

function landmarkMarks(landmarks: (string | number)[][]): Plot.Markish {
  const halo = { fill: ink, stroke: paper, fontWeight: 600 };
  return [
    Plot.dot(landmarks, { symbol: "star", r: 8, fill: "white", stroke: "black" }),
    Plot.text(landmarks, { text: ([, , name]) => name, dy: -18, ...halo }),
  ];
}

export function MapFigure(props: MapProps): JSX.Element {
  const {
    id,
    cells,
    map,
    within = map,
    field = "arrows",
    support,
    root,
    end,
    rootLabel = "Root",
    overlay,
    onCellClick,
  } = props;
  const grid = field === "none" ? undefined : props.grid;
  const { results, onPanel } = useScene();
  const isFixed = props.isFixed || onPanel !== undefined;
  const [linkedZoom, setZoom] = useZoom();
  const zoom = isFixed ? noZoom : linkedZoom;
  const [choice, setChoice] = useLinked(`${props.colourKey ?? id}.colour`, "");
  const chosen = useColours(choice && !props.isFixed ? choice : undefined, cells);
  const usual = useColours(props.colourBy, cells);
  const colouring = chosen.subject ? chosen.colouring : (props.colouring ?? usual.colouring);
  const [x, y] = useMemo(() => axesOf(map), [map]);
  const spanned = useMemo((): Region => {
    const [across, up] = axesOf(within);
    return { x: extent(across), y: extent(up) };
  }, [within]);

  const [drawnRegion, setDrawnRegion] = useState("");
  const request = useMemo(() => grid && props.finer && drawnRegion && { drawnRegion }, [grid, drawnRegion]);
  const finer = useAsked(request, async (data, signal) => ({
    drawnRegion,
    grid: await props.finer?.(data, JSON.parse(drawnRegion), signal),
  }));

  const draw = (width: number): Drawing => {
    const height = plotHeight(width, 0.78);
    const { marginLeft: left, marginTop: top, marginRight, marginBottom } = margins;
    const frame = { left, top, width: width - left - marginRight, height: height - top - marginBottom };
    const { pixelsPerUnit, region, moved, shows, pixelsOf } = viewOf(spanned, frame, zoom);
    const isInView = (cell: number): boolean => shows(x[cell], y[cell]);
    // A group drawn on one condition's map must be the same region in the others, or they could not be compared.
    const hidden = () =>
      [...results.findings.cells.index].flatMap((cell, at) => {
        const [across, up] = within.coordinates.subarray(2 * at, 2 * at + 2);
        return shows(across, up) ? [{ ...pixelsOf(across, up), cell }] : [];
      });
    const seenX = x.map((value, cell) => (isInView(cell) ? value : Number.NaN));
    const isZoomed = zoom !== noZoom;
    const closer =
      grid && isZoomed
        ? (finer?.drawnRegion === JSON.stringify(region) && finer.grid) || closerGrid(grid, region, seenX, y)
        : undefined;
    const scale = (domain: number[], axis: number): Plot.ScaleOptions => ({
      domain,
      label: `${axisName(map)} ${axis} (arbitrary units)`,
      labelOffset: 20,
      ticks: [],
    });
    const { colour, describe, legend } = colouring ?? byGroup(results.groups.names, cells.group);
    const landmarks = Object.entries({ [rootLabel]: root, End: end }).flatMap(([name, cell]) =>
      cell === undefined ? [] : [[x[cell], y[cell], name]],
    );
    const keys = [...(overlay?.namesGroups && !colouring ? [] : (legend.keys ?? [])), ...(overlay?.keys ?? [])];
    return {
      plot: {
        ...margins,
        height,
        clip: isZoomed,
        x: scale(region.x, 1),
        y: scale(region.y, 2),
        marks: [
          Plot.frame({ strokeOpacity: 0.18, clip: false }),
          fieldMarks(
            closer ?? grid,
            field,
            pixelsPerUnit,
            grid && closer && support ? resampled(grid, support, closer) : support,
          ),
          overlay?.marks(pixelsPerUnit, isInView),
          landmarkMarks(landmarks),
        ],
      },
      points: {
        x: seenX,
        y,
        cells: cells.index,
        hidden: props.within && hidden,
        onCellClick,
        colour,
        radius: dotRadius(width, within.coordinates.length / 2 / zoom.factor ** 2),
        opacity: overlay?.keys && !chosen.colouring ? 0.3 : grid ? 0.6 : 0.9,
        describe: (cell) => (describe ? [describe(cell)] : []),
      },
      legend: { ...legend, keys },
      zooming: isFixed ? undefined : { factor: zoom.factor, region, onMove: (move) => setZoom(moved(move)) },
    };
  };

  // A title and caption that speak of the map's own colours no longer hold under others.
  const isRecoloured = chosen.subject !== undefined && props.colouring !== undefined;
  const title =
    typeof props.title !== "string"
      ? props.title(chosen.subject ?? usual.subject ?? "group")
      : isRecoloured
        ? `Cells by ${chosen.subject}`
        : props.title + (chosen.colouring ? `, with cells by ${chosen.subject}` : "");
  const notes = [chosen.note, support && grid && `Faint ${field} have no directed signal behind them.`]
    .filter(Boolean)
    .join(" ");
  const ownCaption = isRecoloured ? undefined : props.caption;
  return (
    <Figure
      {...{ id, title, method: props.method, gene: props.gene }}
      controls={
        props.isFixed ? undefined : (
          <>
            <ColourSearch choice={choice} onChange={setChoice} />
            {props.controls}
          </>
        )
      }
      caption={
        notes ? (
          <>
            {notes} {ownCaption}
          </>
        ) : (
          ownCaption
        )
      }
      inputs={[
        ...[cells, map, within, grid, finer, field, support, rootLabel, root, end, !onCellClick, !overlay],
        ...[zoom.factor, zoom.x, zoom.y, ...range(3).map((at) => Object.values(colouring?.columns ?? {})[at])],
        ...(overlay?.inputs ?? []),
      ]}
      draw={draw}
      onDrawn={({ zooming }) => setDrawnRegion(zooming && zooming.factor > 1 ? JSON.stringify(zooming.region) : "")}
      table={() =>
        (!chosen.colouring && overlay?.table?.()) ||
        mapTable({ cells, map, grid, support, colouring }, results.groups.names)
      }
    />
  );
}
