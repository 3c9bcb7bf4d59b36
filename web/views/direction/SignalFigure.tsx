import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { columnsOf, isCalled, type MethodSignal, pText } from "../../../wasm/api.js";
import type { Drawing } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { groupAxis } from "../../figures/GroupBoxes.js";
import { grey, groupColour, ink, paper } from "../../figures/palette.js";
import { fixed } from "../../format.js";
import { useScene } from "../../state/context.js";

export function SignalFigure({ signal }: { signal: MethodSignal }): JSX.Element {
  const { results, pickGroup } = useScene();
  const { names } = results.groups;
  const rows = signal.groups
    .map((found, group) => ({
      group,
      cells: results.findings.cells.perGroup[group],
      ...found,
      withoutTopGenes: signal.withoutTopGenes.groups[group].ratio,
    }))
    .filter(({ ratio }) => !Number.isNaN(ratio));
  type Row = (typeof rows)[0];
  const hasSignal = ({ adjustedP }: Row): boolean => isCalled(adjustedP);
  const ends = rows.map(({ ratio, withoutTopGenes }) => Math.max(1, ratio, withoutTopGenes || 0));
  const draw = (): Drawing => ({
    plot: {
      ...groupAxis(
        names,
        rows.map(({ group }) => group),
        undefined,
        results.findings.cells.perGroup,
      ),
      marginRight: 104,
      height: 56 + 32 * rows.length,
      x: { label: "Directed signal (1 is none)", domain: [0, Math.max(4, ...ends)], grid: true, ticks: 5 },
      color: { type: "identity" },
      marks: [
        Plot.barX(rows, {
          x: "ratio",
          y: "group",
          fill: (row: Row) => (hasSignal(row) ? groupColour(row.group) : paper),
          stroke: (row: Row) => (hasSignal(row) ? groupColour(row.group) : grey),
          insetTop: 7,
          insetBottom: 7,
        }),
        Plot.ruleX([1], { strokeDasharray: "4 4" }),
        Plot.dot(rows, { x: "withoutTopGenes", y: "group", dy: 12, r: 2.5, fill: ink }),
        Plot.text(rows, {
          x: (row: Row) => Math.max(1, row.ratio || 0),
          y: "group",
          text: (row: Row) => `${fixed(row.ratio, 1)}${hasSignal(row) ? "" : ", no signal"}`,
          dx: 8,
          textAnchor: "start",
        }),
        Plot.tip(
          rows,
          Plot.pointerY({
            x: "ratio",
            y: "group",
            title: (row: Row) => `${names[row.group]}: ${fixed(row.ratio, 1)}, adjusted ${pText(row.adjustedP)}`,
          }),
        ),
      ],
    },
    legend: {
      keys: [
        { label: "Signal (group colours)", colour: groupColour(rows.find(hasSignal)?.group ?? 0), shape: "box" },
        { label: "No signal", colour: grey, shape: "outline" },
        { label: "Without the top genes", colour: ink },
      ],
    },
    onClick: ({ group }: Row) => pickGroup(group),
  });
  return (
    <Figure
      id="signal"
      title="Directed signal in each group"
      caption={
        "How much more the genes agree on a cell’s next step than they would by chance, once what the method draws at rest is taken away. " +
        "The dashed line is no signal, and the top genes are the few that exceed rest most."
      }
      inputs={[signal]}
      draw={draw}
      table={() =>
        columnsOf([
          ...rows.map(({ group, cells, ratio, p, adjustedP, withoutTopGenes }) => ({
            group: names[group],
            cells,
            signal: ratio,
            p,
            adjusted_p: adjustedP,
            signal_without_top_genes: withoutTopGenes,
          })),
          {
            group: "All cells",
            signal: signal.ratio,
            adjusted_p: signal.p,
            signal_without_top_genes: signal.withoutTopGenes.ratio,
          },
        ])
      }
    />
  );
}
