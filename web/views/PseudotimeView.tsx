import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import type { Pseudotime } from "../../wasm/analysis/results.js";
import { type Drawing, Figure, plotHeight } from "../figures/Figure.js";
import { GroupBoxes } from "../figures/GroupBoxes.js";
import { Histogram } from "../figures/Histogram.js";
import { MainMap } from "../figures/MainMap.js";
import { accent, byGroup, extent } from "../figures/palette.js";
import { counted, fixed, inWords, percent } from "../format.js";
import { useScene } from "../state/context.js";
import { NotRun, Pending, Section, Settings } from "./parts.js";

function Lead({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element {
  const { groups, options } = useScene().results;
  const { root, spearman, spearmanMedian, displacementMedian } = pseudotime;
  const group = <strong>{groups.names[root.group]}</strong>;
  return (
    <p class="lead">
      {spearman.length > 0 && (
        <>
          Over {counted(spearman.length, "refit")} on {percent(options.fraction)} of the cells, the order has a median
          Spearman correlation of <strong>{fixed(spearmanMedian, 3)}</strong> with the full fit, and cells move by{" "}
          {percent(displacementMedian, 1)} of the ranking on average.{" "}
        </>
      )}
      {root.rule === "group" ? (
        <>The root is the group {group}.</>
      ) : (
        <>
          The root was inferred from the velocities
          {groups.column && (
            <>
              : {percent(root.share)} of its region is {group}
            </>
          )}
          .
        </>
      )}
    </p>
  );
}

function Troubles({ pseudotime: { failures, unreachable } }: { pseudotime: Pseudotime }): JSX.Element | null {
  if (failures.length === 0 && unreachable === 0) return null;
  return (
    <p class="notice">
      {unreachable > 0 &&
        `The neighbour graph does not join ${counted(unreachable, "cell")} to the root, so they have no pseudotime and no rank. `}
      {failures.length > 0 &&
        `${counted(failures.length, "refit")} failed and are not in the figures: ${inWords([...new Set(failures)])}`}
    </p>
  );
}

function RankIntervals({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element {
  const { findings, groups } = useScene().results;
  const { rank, rankLow, rankHigh, held } = pseudotime;
  const [low, high] = [rankLow, rankHigh].map((ends) => ends.map((end, cell) => end - rank[cell]));
  const draw = (width: number): Drawing => {
    const { colour, legend } = byGroup(groups.names, findings.cells.group);
    const reach = Math.max(0.01, ...extent(low, high).map(Math.abs));
    return {
      plot: {
        height: plotHeight(width, 0.78),
        x: { label: "Normalised rank in the full fit (0 is the root)", domain: [0, 1] },
        y: { label: "Change in normalised rank, 5–95% of refits", domain: [-reach, reach], grid: true, nice: true },
        marks: [Plot.ruleY([0], { strokeOpacity: 0.5 })],
      },
      points: {
        x: rank,
        y: low.map((end, cell) => (end + high[cell]) / 2),
        low,
        high,
        radius: 0.9,
        cells: findings.cells.index,
        colour,
        describe: (cell) => [
          `Rank ${fixed(rank[cell], 3)}`,
          `${fixed(rankLow[cell], 3)} to ${fixed(rankHigh[cell], 3)} in ${counted(held[cell], "refit")}`,
        ],
      },
      legend,
    };
  };
  return (
    <Figure
      id="rank-intervals"
      title="Each cell’s rank interval"
      caption="One vertical line for each cell, with a dot at its middle. Long lines mark cells whose place in the order depends on which other cells were sampled."
      inputs={[rank, rankLow, rankHigh]}
      draw={draw}
      table={() => ({
        cell: findings.cells.index.map((cell) => cell + 1),
        rank,
        rank_low: rankLow,
        rank_high: rankHigh,
        refits: held,
      })}
    />
  );
}

function Stability({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element {
  const { spearman, displacement, spread } = pseudotime;
  const series = (label: string, values: Float32Array) => [
    { label, values: [values], colour: accent, shape: "box" as const },
  ];
  return (
    <div class="figures three">
      <GroupBoxes
        id="rank-spread"
        title="Rank spread by group"
        axis="Width of the rank interval"
        series={[{ label: "Rank spread", values: spread }]}
        domain={(ends) => [0, extent(ends)[1]]}
        digits={3}
      />
      <Histogram
        id="spearman"
        title="Agreement of each refit"
        axis="Spearman correlation with the full fit"
        unit="refits"
        bins={16}
        series={series("Refits", spearman)}
        domain={[extent(spearman)[0], 1]}
        caption="A high overall correlation can hide a scrambled group."
      />
      <Histogram
        id="displacement"
        title="Displacement in each refit"
        axis="Mean change in normalised rank"
        unit="refits"
        bins={16}
        series={series("Refits", displacement)}
        domain={[0, extent(displacement)[1]]}
        caption="0 is the same order; a random order gives about 0.33."
      />
    </div>
  );
}

export function PseudotimeView(): JSX.Element {
  const { findings, options } = useScene().results;
  const { pseudotime } = findings;
  if (!options.only.includes("pseudotime")) return <NotRun analysis="pseudotime" />;
  const refitted = pseudotime?.spearman.length ? pseudotime : undefined;
  return (
    <>
      {pseudotime ? (
        <Lead pseudotime={pseudotime} />
      ) : (
        <p class="lead">How far does each cell’s place in the order move when the analysis is redone on a subsample?</p>
      )}
      <Settings names={["root", "refits", "fraction"]} />
      {pseudotime && <Troubles pseudotime={pseudotime} />}
      <div class="figures">
        <MainMap colourBy="rank spread" showRoot />
        {refitted ? (
          <RankIntervals pseudotime={refitted} />
        ) : pseudotime?.failures.length === options.refits ? (
          <p class="pending">Every refit failed, so there are no rank intervals.</p>
        ) : (
          <Pending what="Rank intervals" />
        )}
      </div>
      {refitted && <Stability pseudotime={refitted} />}
      <Section title="How this is computed">
        <p>
          Pseudotime is the distance from a root cell in ten diffusion components. Each refit draws{" "}
          {percent(options.fraction)} of the cells without replacement and starts again from the gene filter. It is
          compared with the full fit on the cells that both have, ranked from 0 to 1.
        </p>
        <p>
          {options.root === undefined
            ? `The root region is where a walk against the ${options.methods[0]} velocities spends most time. It ` +
              "was inferred once, so the refits do not test it, and it is only as good as those velocities."
            : "The root region is the group that you chose, and the refits do not test that choice."}{" "}
          Each fit starts from its own cell nearest to the middle of that region.
        </p>
        <p>
          The intervals show sensitivity to which cells were sampled; they are not confidence intervals for a true time.
          Cells on different branches share one ranking, so they can trade places while each branch keeps its order. A
          stable order need not be the correct one.
        </p>
      </Section>
    </>
  );
}
