import * as Plot from "@observablehq/plot";
import type { ComponentChildren, JSX } from "preact";
import { columnsOf, type Distribution } from "../../wasm/api.js";
import { fixed, whole } from "../format.js";
import { useScene } from "../state/context.js";
import type { Drawing } from "./drawing.js";
import { Figure } from "./Figure.js";
import { groupColour, ink, paper } from "./palette.js";

export interface BoxSeries {
  label: string;
  values: Distribution;
  /** Drawn in each group's own colour if absent. */
  colour?: string;
  hollow?: boolean;
}

interface BoxesProps {
  id: string;
  title: string;
  caption?: ComponentChildren;
  axis: string;
  series: BoxSeries[];
  /** Makes the axis's extent from the ends of all whiskers. */
  domain(ends: number[]): [number, number];
  digits?: number;
  /** For each group; by default its analysed cells. */
  cells?: number[];
}

/**
 * A y axis of groups, with room for their names and any numbers of cells. Long names lose their middle, since they
 * often differ at the end.
 */
export function groupAxis(
  names: string[],
  groups: number[],
  longest = 22,
  cells?: ArrayLike<number>,
): { marginLeft: number; y: Plot.ScaleOptions } {
  const label = (group: number): string => {
    const name = names[group];
    const short = name.length > longest ? `${name.slice(0, longest / 2 - 1)}…${name.slice(-longest / 2)}` : name;
    return cells ? `${short} (${whole(cells[group])})` : short;
  };
  return {
    marginLeft: 16 + 6.8 * Math.max(...groups.map((group) => label(group).length)),
    y: { type: "band", domain: groups, tickFormat: label, tickSize: 0, label: null, padding: 0 },
  };
}

/** For each group, one box for each series. */
export function GroupBoxes({ axis, series, domain, digits = 2, cells, caption, ...figure }: BoxesProps): JSX.Element {
  const { results, picked, pickGroup } = useScene();
  const { names } = results.groups;
  const perGroup = cells ?? results.findings.cells.perGroup;
  const boxes = series.map(({ label, values }) =>
    values.byGroup
      .map(([p5, p25, median, p75, p95], group) => ({
        group,
        cells: perGroup[group],
        measure: label,
        p5,
        p25,
        median,
        p75,
        p95,
      }))
      .filter(({ median }) => !Number.isNaN(median)),
  );
  type Box = (typeof boxes)[0][0];

  const draw = (width: number): Drawing => {
    const groups = [...new Set(boxes.flat().map(({ group }) => group))].sort((a, b) => a - b);
    const thickness = series.length === 1 ? 18 : 12;
    const rowHeight = 14 + thickness * series.length;
    const opacity = ({ group }: Box): number => (picked?.group === undefined || picked.group === group ? 1 : 0.2);
    const marks = series.map(({ colour, hollow, label }, at) => {
      const tone = ({ group }: Box): string => colour ?? groupColour(group);
      const inset = (rowHeight - thickness) / 2 + 1;
      const common = { y: "group", dy: (at - (series.length - 1) / 2) * thickness, opacity } as const;
      const sized = { ...common, insetTop: inset, insetBottom: inset };
      return [
        Plot.ruleY(boxes[at], { ...common, x1: "p5", x2: "p95", stroke: tone }),
        Plot.barX(boxes[at], {
          ...sized,
          x1: "p25",
          x2: "p75",
          fill: hollow ? paper : tone,
          stroke: tone,
        }),
        Plot.tickX(boxes[at], { ...sized, x: "median", stroke: ink, strokeWidth: 2, ariaDescription: label }),
      ];
    });
    const describe = ({ group }: Box): string =>
      [
        names[group],
        ...boxes
          .flat()
          .filter((box) => box.group === group)
          .map(
            (box) =>
              `${box.measure}: ${fixed(box.median, digits)} (${fixed(box.p25, digits)} to ${fixed(box.p75, digits)})`,
          ),
      ].join("\n");
    return {
      plot: {
        ...groupAxis(names, groups, undefined, perGroup),
        height: 56 + rowHeight * groups.length,
        x: {
          label: axis,
          domain: domain(boxes.flat().flatMap(({ p5, p95 }) => [p5, p95])),
          grid: true,
          ticks: Math.min(6, width / 110),
        },
        color: { type: "identity" },
        opacity: { type: "identity" },
        marks: [
          Plot.ruleX([0], { strokeOpacity: 0.4 }),
          marks,
          Plot.tip(boxes[0], Plot.pointerY({ x: "median", y: "group", title: describe, lineWidth: 40 })),
        ],
      },
      legend:
        series.length > 1
          ? {
              keys: series.map(({ label, colour, hollow }) => ({
                label: colour ? label : `${label} (group colours)`,
                colour: colour ?? groupColour(0),
                shape: hollow ? "outline" : "box",
              })),
            }
          : undefined,
      onClick: ({ group }: Box) => pickGroup(group),
    };
  };

  return (
    <Figure
      {...figure}
      caption={<>{caption} Boxes show the median and the middle half of the cells; whiskers reach 5% and 95%.</>}
      inputs={series.map(({ values }) => values)}
      draw={draw}
      table={() =>
        columnsOf([
          ...boxes.flat().map((box) => ({ ...box, group: names[box.group] })),
          ...series.map(({ label, values }) => ({ group: "All cells", measure: label, median: values.median })),
        ])
      }
    />
  );
}
