import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import {
  type CellMap,
  type Conditions,
  type ConditionVerdict,
  columnsOf,
  comparedLabel,
  comparedRows,
  conditionVerdicts,
  isCalled,
  isChanged,
  positionsWhere,
  restrictedMap,
} from "../../../wasm/api.js";
import type { Drawing } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { grey, ink } from "../../figures/palette.js";
import { useScene } from "../../state/context.js";

/** One condition's cells and field, on the map of all cells. */
export function ConditionMap({
  conditions,
  at,
  map,
}: {
  conditions: Conditions;
  at: number;
  map: CellMap;
}): JSX.Element {
  const { findings, methods } = useScene().results;
  const { name, perGroup, fit, failure } = conditions.each[at];
  const own = useMemo(() => {
    const members = positionsWhere(conditions.ofCell, (condition) => condition === at);
    const [index, group] = [findings.cells.index, findings.cells.group].map((values) =>
      members.map((cell) => values[cell]),
    );
    return { cells: { index, group, perGroup }, map: restrictedMap(map, members) };
  }, [conditions, at, map]);
  return (
    <MapFigure
      id={`condition-${at + 1}`}
      title={name}
      colourKey="conditions"
      method={methods[0]}
      caption={failure ?? (fit && !isCalled(fit.signal.p) ? "These cells have no directed signal." : undefined)}
      within={map}
      grid={fit?.grid}
      support={fit?.support}
      {...own}
    />
  );
}

const keys = [
  { label: "Differs", colour: ink },
  { label: "No evidence", colour: grey },
];

export function DifferenceFigure({ conditions }: { conditions: Conditions }): JSX.Element | null {
  const { results } = useScene();
  const { each } = conditions;
  const rows = conditionVerdicts(results, conditions).filter(({ difference }) => !Number.isNaN(difference));
  const y = (row: ConditionVerdict): string => comparedLabel(conditions, row);
  const colour = { value: (row: ConditionVerdict) => keys[Number(!isChanged(row))].colour, scale: null };
  const draw = (width: number): Drawing => {
    const reach = Math.max(0.5, ...rows.flatMap(({ low, high }) => [-low, high]));
    const marginLeft = Math.min(0.55 * width, 16 + 6.6 * Math.max(...rows.map((row) => y(row).length)));
    return {
      plot: {
        height: 60 + 26 * rows.length,
        marginLeft,
        x: { label: `Net flow less ${each[0].name}’s`, domain: [-reach, reach], nice: true, grid: true, ticks: 5 },
        y: { label: null, domain: rows.map(y) },
        marks: [
          Plot.axisY({ tickSize: 0, lineWidth: marginLeft / 12.5, textOverflow: "ellipsis-middle", label: null }),
          Plot.ruleX([0]),
          Plot.ruleY(rows, { y, x1: "low", x2: "high", stroke: colour, strokeWidth: 2 }),
          Plot.dot(rows, { y, x: "difference", r: 4, fill: colour }),
        ],
      },
      legend: { keys },
    };
  };
  return rows.length > 0 ? (
    <Figure
      id="condition-differences"
      title={`Flows in ${each.length > 2 ? "each condition" : each[1].name}, against ${each[0].name}`}
      method={results.methods[0]}
      caption="Differences at matched depth and numbers of cells, with 95% intervals. Below zero, the flow is weaker."
      inputs={[conditions]}
      draw={draw}
      table={() => columnsOf(comparedRows(results, conditions))}
    />
  ) : null;
}
