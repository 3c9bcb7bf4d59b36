import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { extent } from "../../figures/domains.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { accent, amber, grey, groupColour } from "../../figures/palette.js";
import { smallNumber } from "../../format.js";
import type { PathwayRow, Side } from "./pathway-rows.js";

const topSets = 12;
const sideColours = [accent, amber];
const controlKeys = {
  positive: { label: "Positive control", colour: groupColour(3) },
  negative: { label: "Negative control", colour: groupColour(4) },
};
const strength = (p: number): number => -Math.log10(p);

export function PathwayFigures({ sides, rows }: { sides: Side[]; rows: PathwayRow[] }): JSX.Element {
  const controls = (["positive", "negative"] as const).flatMap((kind) =>
    rows.filter(({ control }) => control === kind),
  );
  const barred = controls.length > 0 ? controls : rows.slice(0, topSets);
  const describe = ({ name, p }: PathwayRow): string[] => [
    name,
    ...sides.map((side, at) => `${side.name}: ${p[at] ? `p = ${smallNumber(p[at])}` : "not tested"}`),
  ];
  const tableOf = (some: PathwayRow[]) => () => ({
    set: some.map(({ name }) => name),
    control: some.map(({ control }) => control),
    ...Object.fromEntries(sides.map(({ name }, at) => [`p_${name}`, some.map(({ p }) => p[at])])),
  });
  const domainOf = (some: PathwayRow[]): [number, number] =>
    extent(
      some.flatMap(({ p }) => p.map(strength)),
      [0, 2],
    );

  const bars = (width: number): Drawing => {
    const labels = barred.map(
      ({ name, control }) =>
        `${control ? (control === "positive" ? "+ " : "− ") : ""}${name.toLowerCase().replaceAll("_", " ")}`,
    );
    const marginLeft = Math.round(width / 2);
    // Names are wrapped, never cut, so each row has room for the longest.
    const lines = Math.ceil((7 * Math.max(...labels.map(({ length }) => length))) / (marginLeft - 40));
    const rowHeight = Math.max(28, 13 * lines + 4);
    const thickness = (rowHeight - 8) / sides.length;
    const row = { y: (_: unknown, at: number) => at };
    return {
      plot: {
        marginLeft,
        height: 56 + rowHeight * barred.length,
        y: { type: "band", domain: [...barred.keys()], label: null, padding: 0 },
        x: { label: "−log₁₀ p", domain: domainOf(barred), nice: true, grid: true, ticks: 5 },
        marks: [
          Plot.axisY({ tickSize: 0, tickFormat: (at: number) => labels[at], lineWidth: (marginLeft - 12) / 12.5 }),
          sides.map((_, side) =>
            Plot.barX(barred, {
              ...row,
              x: ({ p }) => strength(p[side]),
              fill: sideColours[side],
              insetTop: 4 + side * thickness,
              insetBottom: 4 + (sides.length - 1 - side) * thickness,
            }),
          ),
          Plot.ruleX([strength(0.05)], { strokeDasharray: "4 3" }),
          Plot.tip(
            barred,
            Plot.pointerY({ ...row, x: () => 0, title: (set) => describe(set).join("\n"), lineWidth: 40 }),
          ),
        ],
      },
      legend: {
        keys: [
          ...sides.map(({ name }, side) => ({ label: name, colour: sideColours[side], shape: "box" as const })),
          { label: "p = 0.05", colour: "currentColor", shape: "dashed" },
        ],
      },
    };
  };
  const scatter = (width: number): Drawing => {
    const ordered = [...rows.filter(({ control }) => !control), ...controls];
    const [x, y] = [0, 1].map((side) => ordered.map(({ p }) => strength(p[side])));
    const domain = domainOf(rows);
    return {
      plot: {
        height: plotHeight(width, 0.7),
        x: { label: `−log₁₀ p, ${sides[0].name}`, domain, inset: 6, ticks: 5 },
        y: { label: `−log₁₀ p, ${sides[1].name}`, domain, inset: 6, ticks: 5 },
        marks: [
          Plot.frame({ strokeOpacity: 0.18 }),
          Plot.line(
            domain.map((end) => [end, end]),
            { strokeOpacity: 0.3 },
          ),
        ],
      },
      points: {
        x,
        y,
        radius: 3,
        opacity: 0.7,
        colour: (point) => {
          const { control } = ordered[point];
          return control ? controlKeys[control].colour : grey;
        },
        describe: (point) => describe(ordered[point]),
      },
      legend: { keys: [{ label: "Gene set", colour: grey }, ...Object.values(controlKeys)] },
    };
  };
  return (
    <div class="figures">
      <Figure
        id="pathway-bars"
        title={controls.length > 0 ? "The control pathways" : "The strongest pathways"}
        caption="These p-values are not adjusted, and stop at 1e-10. A set with no bar was not tested: it needs 10 to 500 scored genes."
        inputs={[rows]}
        draw={bars}
        table={tableOf(barred)}
      />
      {sides.length > 1 && (
        <Figure
          id="pathway-scatter"
          title="Every pathway under both methods"
          caption="Sets off the diagonal are found by one method more than by the other."
          inputs={[rows]}
          draw={scatter}
          table={tableOf(rows)}
        />
      )}
    </div>
  );
}
