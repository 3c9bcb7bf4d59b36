import type { JSX } from "preact";
import {
  type Comparison,
  counted,
  diagnosticWords,
  type FractionRow,
  type ParameterRow,
  type RankMeasure,
  rootLabelOf,
  type TrajectoryComparison,
} from "../../../wasm/api.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { accent, byValue } from "../../figures/palette.js";
import { RefitStrips } from "../../figures/RefitStrips.js";
import { ValueGrid } from "../../figures/ValueGrid.js";
import { percent, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Pending, Table } from "../parts.js";
import { useMeasure } from "./MeasureChoice.js";
import { measureWords } from "./words.js";

function Fractions({ rows, measure }: { rows: FractionRow[]; measure: RankMeasure }): JSX.Element {
  return (
    <div class="figures">
      <RefitStrips
        id="fractions"
        title="Agreement by share of the cells"
        caption="Small subsamples can break a graph for lack of cells, and large ones are bound to resemble the full fit."
        axis={measureWords[measure].axis}
        best={measureWords[measure].best}
        strips={rows.map((row) => ({
          label: percent(row.fraction),
          colour: accent,
          values: row[measure],
          median: row[`${measure}Median`],
        }))}
      />
      <Table
        label="Diagnostics by fraction"
        head={["Cells", "Refits", "Failed", "Disconnected", "Reversed", "Root moved", "Branch gained, lost"]}
        rows={rows.map(({ fraction, refits, diagnostics: { branchGained, branchLost, ...others } }) => [
          percent(fraction),
          ...[refits, others.failed, others.disconnected, others.reversed, others.rootMoved].map(whole),
          `${branchGained}, ${branchLost}`,
        ])}
      />
    </div>
  );
}

function Parameters({ rows, measure }: { rows: ParameterRow[]; measure: RankMeasure }): JSX.Element {
  const squares = (value: RankMeasure | "treeJaccard") =>
    rows.map((row) => ({
      x: row.components,
      y: row.neighbours,
      value: row[value],
      notes: [row.failure ?? `${counted(row.shared, "shared cell")}, and ${whole(row.unreachable)} cut off`],
    }));
  const axes = { x: "Components", y: "Neighbours" };
  const { name, best } = measureWords[measure];
  const cutOff = rows.filter(({ unreachable }) => unreachable > 0).length;
  return (
    <div class="figures">
      <ValueGrid
        id="parameters"
        title="Order under other settings"
        caption={`Each square is one fit of all cells, against the full fit. ${cutOff > 0 ? `${cutOff} of them ${diagnosticWords.disconnected}.` : ""}`}
        axes={{ ...axes, value: name }}
        best={best}
        squares={squares(measure)}
      />
      <ValueGrid
        id="parameter-trees"
        title="Tree under other settings"
        axes={{ ...axes, value: "Jaccard index" }}
        best={1}
        squares={squares("treeJaccard")}
      />
    </div>
  );
}

function Trajectories({ found, measure }: { found: TrajectoryComparison; measure: RankMeasure }): JSX.Element {
  const { cells, map, pseudotime } = useScene().results.findings;
  const { name, best } = measureWords[measure];
  return (
    <div class="figures">
      <ValueGrid
        id="trajectories"
        title="Agreement between methods"
        caption="All have the same cells, preprocessing and root."
        axes={{ x: "Method", y: "Other method", value: name }}
        best={best}
        squares={found.pairs.map((pair) => ({
          x: pair.first,
          y: pair.second,
          value: pair[measure],
          notes: [counted(pair.shared, "shared cell")],
        }))}
      />
      <div class="figures two">
        {found.fits.map(({ trajectory, rank, failure }) =>
          rank && map ? (
            <MapFigure
              key={trajectory}
              id={`trajectory-${trajectory}`}
              title={trajectory[0].toUpperCase() + trajectory.slice(1)}
              cells={cells}
              map={map}
              colouring={byValue("Normalised rank", rank, [0, 1])}
              root={pseudotime?.root.cell}
              rootLabel={pseudotime && rootLabelOf(pseudotime)}
            />
          ) : (
            <p key={trajectory} class="pending">
              {trajectory}: {failure}
            </p>
          ),
        )}
      </div>
    </div>
  );
}

const questions: Record<Comparison, [title: string, question: string]> = {
  fractions: ["By subsampling fraction", "How few cells still give this order?"],
  parameters: ["By parameter", "With the cells fixed, how far does the order depend on neighbours and components?"],
  trajectories: ["Between trajectory methods", "Do the four methods order the cells alike?"],
};

export function Comparisons(): JSX.Element {
  const { results, options, data, store, reading } = useScene();
  const { fractions, parameters, trajectories } = results.findings.comparisons ?? {};
  const [measure, measureChoice] = useMeasure();
  const figures: Record<Comparison, JSX.Element | undefined> = {
    fractions: fractions && <Fractions rows={fractions} measure={measure} />,
    parameters: parameters && <Parameters rows={parameters} measure={measure} />,
    trajectories: trajectories && <Trajectories found={trajectories} measure={measure} />,
  };
  return (
    <>
      <p>Each varies one thing and answers its own question, so they are never pooled.</p>
      {results.findings.comparisons && <div class="toolbar">{measureChoice}</div>}
      {(Object.keys(questions) as Comparison[]).map((name) => {
        const asked = options.compare.includes(name);
        const compare = asked ? options.compare.filter((other) => other !== name) : [...options.compare, name];
        return (
          <div key={name} class="comparison" data-comparison={name}>
            <p class="row">
              <strong>{questions[name][0]}.</strong> {questions[name][1]}
              {data && (
                <button type="button" disabled={reading} onClick={() => store.change({ compare })}>
                  {asked ? "Remove" : "Compare"}
                </button>
              )}
              {!data && !asked && <span class="muted">This was not run.</span>}
            </p>
            {asked && (figures[name] ?? <Pending what="The comparison" />)}
          </div>
        );
      })}
    </>
  );
}
