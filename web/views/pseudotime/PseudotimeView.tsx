import type { JSX } from "preact";
import { useState } from "preact/hooks";
import {
  counted,
  failureCauses,
  leastStable,
  type Options,
  type Pseudotime,
  referenceMethod,
  unorientedSentence,
} from "../../../wasm/api.js";
import { extent } from "../../figures/domains.js";
import { MainMap } from "../../figures/MainMap.js";
import { fixed, percent, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import { ClockOffer } from "../direction/ClockSection.js";
import { NotRun, Pending, Section, Settings } from "../parts.js";
import { Comparisons } from "./Comparisons.js";
import { Distributions, RankIntervals } from "./Orderings.js";
import { OwnTimes } from "./OwnTimes.js";
import { Paths } from "./Paths.js";
import { SingleRefit } from "./SingleRefit.js";
import { Within } from "./Within.js";
import { drawnWords, perturbationMethod, trajectoryMethods } from "./words.js";

function RootSentence({ pseudotime: { root, oriented } }: { pseudotime: Pseudotime }): JSX.Element | null {
  const { groups, options } = useScene().results;
  const group = <strong>{groups.names[root.group]}</strong>;
  if (!oriented) return null;
  if (root.rule === "group") return <>The root is the group {group}.</>;
  if (root.rule === "time") return <>The root is the earliest cells by “{options.time}”.</>;
  if (root.rule === "cell") return <>The root is a chosen cell{groups.column && <>, in {group}</>}.</>;
  return (
    <>
      The root {root.rule === "gene" ? `is where ${options.rootGene} is highest` : "was inferred from the velocities"}
      {root.redone && ", in every fit"}
      {groups.column && (
        <>
          : {percent(root.share)} of its region is {group}
        </>
      )}
      .
    </>
  );
}

function Lead({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element {
  const { options } = useScene().results;
  const { spearman, spearmanMedian, within, tree, betweenHalves } = pseudotime;
  const least = leastStable(within?.groups);
  return (
    <p class="lead">
      {!pseudotime.oriented && <strong>{unorientedSentence(pseudotime)} </strong>}
      {spearman.length > 0 && (
        <>
          Over {counted(spearman.length, "refit")} on {drawnWords(options)}
          {options.holdPreprocessing && ", with preprocessing held fixed"}, a cell moves by{" "}
          {percent(pseudotime.displacementMedian, 1)} of the order on average (median Spearman correlation{" "}
          {fixed(spearmanMedian, 3)} with the full fit
          {betweenHalves?.spearman.length
            ? `, and of ${fixed(betweenHalves.spearmanMedian, 3)} between two halves`
            : ""}
          ).{" "}
          {least && `The order is least stable within ${tree.names[least.node]} (${fixed(least.spearmanMedian, 3)}). `}
        </>
      )}
      {pseudotime.unreachable > 0 && `That leaves out ${counted(pseudotime.unreachable, "cell")} with no rank. `}
      <RootSentence pseudotime={pseudotime} />
    </p>
  );
}

function Troubles({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element | null {
  const { diagnostics, unreachable, components } = pseudotime;
  const { failed, reversed, disconnected } = diagnostics;
  const sentences = [
    unreachable > 0 &&
      `The neighbour graph is disconnected, in ${components} parts. It does not join ${counted(unreachable, "cell")} to the root, so they have no pseudotime and no rank.`,
    unreachable === 0 &&
      disconnected > 0 &&
      `The graph broke apart in ${counted(disconnected, "refit")}. There the cells cut off from the root have no rank, and the others spread over the whole ranking.`,
    reversed > 0 && `${counted(reversed, "refit")} ran in reverse. The figures count them as they are, unflipped.`,
    failed > 0 &&
      `${counted(failed, "refit")} failed and gave no ranks: ${failureCauses(pseudotime).slice(0, 3).join(" ")}`,
  ].filter(Boolean);
  return sentences.length > 0 ? <p class="notice">{sentences.join(" ")}</p> : null;
}

/** Only those that the other choices leave any use for. */
function PseudotimeSettings({ clustered }: { clustered: boolean }): JSX.Element {
  const { options, data } = useScene();
  const { trajectory, perturbation, root, rootCell, rootGene, time } = options;
  const used = (names: Partial<Record<keyof Options, boolean>>) =>
    (Object.keys(names) as (keyof Options)[]).filter((name) => names[name]);
  return (
    <>
      <Settings
        names={used({
          trajectory: true,
          end: trajectory === "velocity",
          clusters: clustered,
          perturbation: true,
          fraction: perturbation === "subsample",
          donors: Boolean(data?.engine.contents.columns.length),
          refits: true,
          holdPreprocessing: true,
        })}
      />
      <Settings
        names={used({
          root: true,
          rootGene: true,
          rootCell: true,
          redoRoot: !root && !rootCell && Boolean(rootGene || !time),
        })}
      />
    </>
  );
}

function RootMap(): JSX.Element {
  const { data, store } = useScene();
  const [choosing, setChoosing] = useState(false);
  const choose = (cell: number): void => {
    setChoosing(false);
    store.change({ rootCell: `#${cell + 1}` });
  };
  return (
    <MainMap colourBy="rank spread" showRoot onCellClick={choosing ? choose : undefined}>
      {data && (
        <button type="button" aria-pressed={choosing} onClick={() => setChoosing(!choosing)}>
          {choosing ? "Now click a cell" : "Pick a root cell"}
        </button>
      )}
    </MainMap>
  );
}

function HowComputed({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element {
  const { options } = useScene().results;
  const { root, shared } = pseudotime;
  const [fewest, most] = extent(shared);
  const found = root.redone
    ? "Each refit finds it again, so the refits test it too."
    : "It was found once, so the refits do not test it.";
  const rootRule = {
    group: "The root region is the chosen group, and the refits do not test that choice.",
    time: "The root region is the earliest time, and the refits do not test that choice.",
    cell: "A refit that lacks the root cell starts from the nearest cell that it has.",
    gene: `The root region is the 3% of cells where smoothed ${options.rootGene} is highest. ${found}`,
    inferred:
      `The root region is where a walk against the ${referenceMethod(options)} velocities spends most ` +
      "time. It orients the order only if the excess over a resting twin flows along it, nowhere against it " +
      `and in no cycle, and both halves of a split put the root at the same end. ${found}`,
  }[root.rule];
  return (
    <>
      <p>
        {trajectoryMethods[options.trajectory]} {rootRule}{" "}
        {root.rule !== "cell" && "Each fit starts from its own cell nearest to the middle of that region."}
      </p>
      <p>
        {perturbationMethod(options)}{" "}
        {options.holdPreprocessing
          ? "It keeps the full fit’s genes and principal components and finds only its neighbours again, so every figure is conditional on that preprocessing."
          : "It starts again from the gene filter."}{" "}
        It is compared with the full fit on the cells that have a time in both
        {shared.length > 0 && ` (${fewest === most ? whole(most) : `${whole(fewest)} to ${whole(most)}`} shared cells)`}
        , ranked from 0 to 1.
      </p>
      <p>
        The intervals show sensitivity to that perturbation; they are not confidence intervals for a true time. Cells on
        different branches share one ranking, so they can trade places while each branch keeps its order. A stable order
        need not be the correct one. Ranks are not time, and an edge’s frequency is not the probability that a
        transition is real. Resampling cells says nothing about other donors. Instability may only mean that a region
        was sparsely sampled.
      </p>
    </>
  );
}

export function PseudotimeView(): JSX.Element {
  const { results, data } = useScene();
  const { findings, options } = results;
  const { pseudotime } = findings;
  if (!options.only.includes("pseudotime")) return <NotRun analysis="pseudotime" />;
  if (findings.pseudotimeFailure)
    return (
      <>
        <p class="lead">{findings.pseudotimeFailure}</p>
        <Settings names={["trajectory"]} />
      </>
    );
  const refitted = pseudotime?.spearman.length ? pseudotime : undefined;
  return (
    <>
      {pseudotime ? (
        <Lead pseudotime={pseudotime} />
      ) : (
        <p class="lead">Which cells keep their place, and which branches survive, when the analysis is redone?</p>
      )}
      {pseudotime?.oriented === false && data && (
        <p class="notice">Where does the process start? Choose a root group, gene or cell below.</p>
      )}
      <ClockOffer />
      <PseudotimeSettings clustered={pseudotime?.tree.clustered ?? false} />
      {pseudotime && <Troubles pseudotime={pseudotime} />}
      <div class="figures">
        <RootMap />
        {refitted ? (
          <RankIntervals id="rank-intervals" title="Each cell’s rank interval" stability={refitted} />
        ) : pseudotime?.diagnostics.failed === options.refits ? (
          <p class="pending">Every refit failed, so there are no rank intervals.</p>
        ) : (
          <Pending what="Rank intervals" />
        )}
      </div>
      {refitted && (
        <>
          <Section title="Agreement in each refit">
            <Distributions pseudotime={refitted} />
          </Section>
          <Section title="Within groups and lineages">
            <Within pseudotime={refitted} />
          </Section>
          <Section title="Paths">
            <Paths pseudotime={refitted} />
          </Section>
          <Section title="Refit by refit">
            <SingleRefit pseudotime={refitted} />
          </Section>
        </>
      )}
      <OwnTimes />
      <Section title="Three comparisons" open={options.compare.length > 0}>
        <Comparisons />
      </Section>
      {pseudotime && (
        <Section title="How this is computed">
          <HowComputed pseudotime={pseudotime} />
        </Section>
      )}
    </>
  );
}
