import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import {
  counted,
  type Diagnostics,
  diagnosticWords,
  type FittedRefit,
  fittedRefits,
  inWords,
  type Pseudotime,
  type Refit,
} from "../../../wasm/api.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { byGroup, byValue } from "../../figures/palette.js";
import { fixed, whole } from "../../format.js";
import { useLinked, useScene } from "../../state/context.js";
import { Choice } from "../parts.js";
import { plainTreeOverlay } from "./tree-marks.js";

function remarks(refit: FittedRefit, { tree }: Pseudotime): string[] {
  const tips = (nodes: number[]): string => inWords(nodes.map((node) => tree.names[node]));
  return [
    refit.reversed && "reversed",
    refit.rootMoved && `root in ${tree.names[tree.group[refit.root]] ?? "no group"}`,
    refit.unreachable > 0 && `${counted(refit.unreachable, "cell")} cut off`,
    refit.gained.length > 0 && `gained a branch to ${tips(refit.gained)}`,
    refit.lost.length > 0 && `lost the branch to ${tips(refit.lost)}`,
  ].filter((remark) => remark !== false);
}

function RankScatter({ refit, rank }: { refit: FittedRefit; rank: Float32Array }): JSX.Element {
  const { findings, groups } = useScene().results;
  const { index, group } = findings.cells;
  const draw = (width: number): Drawing => ({
    plot: {
      height: plotHeight(width, 0.78),
      x: { label: "Normalised rank in the full fit", domain: [0, 1], ticks: 5 },
      y: { label: "Normalised rank in the refit", domain: [0, 1], ticks: 5 },
      marks: [Plot.frame({ strokeOpacity: 0.18 })],
    },
    points: {
      x: rank,
      y: refit.rank,
      cells: index,
      colour: byGroup(groups.names, group).colour,
      describe: (cell) => [`Rank ${fixed(rank[cell], 3)}, and ${fixed(refit.rank[cell], 3)} in the refit`],
    },
    legend: byGroup(groups.names, group).legend,
  });
  return (
    <Figure
      id="refit-ranks"
      title="The two ranks"
      inputs={[rank, refit.rank]}
      draw={draw}
      table={() => ({ cell: index.map((cell) => cell + 1), rank, refit_rank: refit.rank })}
    />
  );
}

function Beside({ refit, pseudotime }: { refit: FittedRefit; pseudotime: Pseudotime }): JSX.Element | null {
  const { cells, map } = useScene().results.findings;
  const { tree, rank, root, end } = pseudotime;
  if (!map) return null;
  const [from, to] = [tree.edges.from, tree.edges.to].map((ends) => ends.filter((_, at) => tree.edges.inReference[at]));
  const said = remarks(refit, pseudotime).join("; ");
  return (
    <>
      <p>
        Refit {refit.number} drew {counted(refit.drawn, "cell")} and shares <strong>{whole(refit.shared)}</strong>{" "}
        ranked cells with the full fit. On those, Spearman is {fixed(refit.spearman, 3)}, displacement{" "}
        {fixed(refit.displacement, 3)} and pairwise agreement {fixed(refit.pairwise, 3)}. Its root has rank{" "}
        {fixed(refit.rootRank, 3)} in the full fit.{said && ` Of note: ${said}.`}
      </p>
      <div class="figures three">
        <MapFigure
          id="full-fit"
          title="The full fit"
          cells={cells}
          map={map}
          colouring={byValue("Normalised rank", rank, [0, 1])}
          root={root.cell}
          end={end}
          overlay={plainTreeOverlay(tree, from, to)}
        />
        <MapFigure
          id="refit"
          title={`Refit ${refit.number}`}
          caption="Grey cells were not drawn, or have no rank."
          cells={cells}
          map={map}
          colouring={byValue("Normalised rank", refit.rank, [0, 1])}
          root={refit.root}
          end={refit.end}
          overlay={plainTreeOverlay(tree, refit.edges.from, refit.edges.to)}
        />
        <RankScatter refit={refit} rank={rank} />
      </div>
    </>
  );
}

/** The diagnostics over all refits, then any one of them beside the full fit. It opens on the least like it. */
export function SingleRefit({ pseudotime }: { pseudotime: Pseudotime }): JSX.Element {
  const { refits, diagnostics } = pseudotime;
  const [wanted, setWanted] = useLinked<string>("refit", "");
  const byAgreement = [
    ...fittedRefits(refits).sort((a, b) => a.spearman - b.spearman),
    ...refits.filter((refit) => "failure" in refit),
  ];
  const find = (number?: string): Refit =>
    byAgreement.find((refit) => String(refit.number) === number) ?? byAgreement[0];
  const label = (refit: Refit): string =>
    `${refit.number}: ${"failure" in refit ? "failed" : [fixed(refit.spearman, 3), ...remarks(refit, pseudotime)].join(", ")}`;
  const refit = find(wanted);
  return (
    <>
      <dl class="tallies" aria-label="Diagnostics">
        {(Object.keys(diagnosticWords) as (keyof Diagnostics)[]).map((name) => (
          <div key={name} data-any={diagnostics[name] > 0}>
            <dt>
              {diagnostics[name]} of {refits.length}
            </dt>
            <dd>{diagnosticWords[name]}</dd>
          </div>
        ))}
      </dl>
      <div class="toolbar">
        <Choice
          label="Refit, by Spearman"
          value={String(refit.number)}
          choices={byAgreement.map(({ number }) => String(number))}
          named={(number) => label(find(number))}
          onChange={setWanted}
        />
      </div>
      {"failure" in refit ? (
        <p class="notice">
          Refit {refit.number} drew {counted(refit.drawn, "cell")} and failed. {refit.failure}
        </p>
      ) : (
        <Beside refit={refit} pseudotime={pseudotime} />
      )}
    </>
  );
}
