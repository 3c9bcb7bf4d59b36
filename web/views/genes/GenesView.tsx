import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import {
  counted,
  designInWords,
  type GeneStudy,
  geneMethod,
  geneMethods,
  inWords,
  type Method,
  type Options,
  referenceMethod,
  shiftedIntervalSentence,
  signsDisagree,
  signsDisagreeFlag,
  traits,
} from "../../../wasm/api.js";
import { whole } from "../../format.js";
import { SceneContext, useScene } from "../../state/context.js";
import { Choice, NotRun, Pending, Section, Settings } from "../parts.js";
import { Exclusions } from "./Exclusions.js";
import { GeneTable } from "./GeneTable.js";
import { BinnedPortraitFigure, Portrait } from "./Portrait.js";
import { type GeneRow, geneRows, unfittedRow } from "./rows.js";
import { StudyPanel } from "./StudyPanel.js";
import { useStudy } from "./useStudy.js";

function Lead({ rows }: { rows: GeneRow[] }): JSX.Element {
  const { findings, options } = useScene().results;
  const method = geneMethod(options);
  const fit = findings.fits[method];
  if (!fit || !findings.geneExcess) return <p class="lead">Which genes move, and in which cells?</p>;
  const moving = rows.filter((row) => row.value("beyond_rest") === 1).map(({ name, symbol }) => symbol ?? name);
  const genes = counted(fit.usedGenes, "gene");
  return (
    <p class="lead">
      {moving.length === 0 ? (
        `None of the ${genes} behind the arrows can be told from rest, so any one gene’s velocity may be the model’s bias.`
      ) : (
        <>
          <strong>{whole(moving.length)}</strong> of the {genes} behind the arrows can be told from rest, led by{" "}
          {inWords(moving.slice(0, 3))}. The others’ velocities may be the model’s bias.
        </>
      )}
      {traits[method].slow && ` The ${method} model is slow, so only the genes that you pick get intervals.`}
    </p>
  );
}

function PortraitPanel({ row, study, failure }: { row: GeneRow; study?: GeneStudy; failure?: string }): JSX.Element {
  const { data, portraits } = useScene();
  if (study && data) return <Portrait study={study} />;
  if (portraits?.[row.gene]) return <BinnedPortraitFigure row={row} portrait={portraits[row.gene]} />;
  const absent =
    `This report holds no counts, and has portraits of only ${Object.keys(portraits ?? {}).length} ` +
    "genes: those that lead the table, and any that its author picked.";
  return <p class="pending tall">{failure ?? (data ? `Fitting ${row.name}…` : absent)}</p>;
}

function ModelChoice(): JSX.Element | null {
  const { data, options, store } = useScene();
  if (!data) return null;
  const choose = (method: Method): void =>
    store.change({ geneModel: method === referenceMethod(options) ? "auto" : (method as Options["geneModel"]) });
  return <Choice label="Model" value={geneMethod(options)} choices={geneMethods} onChange={choose} />;
}

function HowComputed(): JSX.Element {
  const { findings, options } = useScene().results;
  const design = findings.intervals?.design;
  return (
    <Section title="How this is computed">
      <p>
        Velocity here is u − γs at the smoothed state, with γ the {geneMethod(options)} model’s slope, so that every
        model and approach has one unit.
        {traits[geneMethod(options)].hasTime &&
          " The model’s arrows use another velocity, read from its curve, which can differ from this one in size and sign."}
        {design && ` The bootstrap refits that model in each of ${designInWords(design)}.`}
        {design?.isRange &&
          " That is too few for a 95% interval, which needs 100 resamples and, with donors, 5 of them; the lowest and highest refits are shown instead."}{" "}
        A cell’s own interval has a small floor, for neighbourhoods that hold no molecule. In the table, a gene’s
        velocity is its mean in one group. Unless you choose the group, it is the one where the velocity is largest,
        which flatters the estimate a little. {shiftedIntervalSentence}
      </p>
      <p>
        A gene’s excess is its mean velocity in a group’s own cells, less the same in two twins of the data that have no
        velocity. It is beyond rest if that differs from zero, at a false discovery rate of 5%, in a group with a
        directed signal. A gene that is merely spliced at another rate in that group passes too.
      </p>
      <p>
        Where a group’s cells also set the slope, the two errors partly cancel, so including the state can narrow the
        curvature’s interval. The intervals are conditional on the model and the choice of genes
        {design?.redone ? "" : ", and on the neighbour graph"}.
        {design?.unit === "donors"
          ? " Curvature still treats cells as independent."
          : " They treat cells as independent; if the cells come from several donors or batches, resample those."}{" "}
        They cover what each estimator would give on average, which is the biological rate only if the model is right.
      </p>
    </Section>
  );
}

export function GenesView(): JSX.Element {
  const scene = useScene();
  const { results, gene, link, studies } = scene;
  const { options } = results;
  const rows = useMemo(() => geneRows(results), [results]);
  const row =
    rows.find((candidate) => candidate.gene === gene) ??
    (rows.length > 0 ? (unfittedRow(results, gene) ?? rows.find((own) => studies?.[own.gene]) ?? rows[0]) : undefined);
  const { study = scene.data ? undefined : studies?.[row?.gene ?? -1], failure, stopped, toggle } = useStudy(row?.name);
  const disputed = study && signsDisagree(study) ? study.gene : undefined;
  const flagged = rows.map((own) =>
    own.name === disputed ? { ...own, flags: [...new Set([signsDisagreeFlag, ...own.flags])] } : own,
  );
  return (
    <>
      <Lead rows={rows} />
      <div class="toolbar">
        <ModelChoice />
        <Settings names={["at"]} />
      </div>
      {results.findings.geneExcess && (
        <p class="muted">
          A gene’s excess is its velocity less that in a twin with none. Its interval does not allow for testing many
          genes and groups, so it can exclude zero beside a “no”.
        </p>
      )}
      {!options.only.includes("intervals") && <NotRun analysis="intervals" />}
      {gene === -1 && <p class="notice">The data has no gene named “{link.get("gene")}”.</p>}
      {row ? (
        <SceneContext.Provider value={{ ...scene, subject: { gene: row.name, method: geneMethod(options) } }}>
          <div class="figures wide-first">
            <GeneTable rows={flagged} current={row.gene} />
            <PortraitPanel row={row} study={study} failure={failure} />
          </div>
          {!row.used && (
            <p class="notice">
              {row.name} is not a velocity gene:{" "}
              {row.place < 0 ? "it is not among the genes that were chosen for fitting" : "the model fits it poorly"},
              so it takes no part in the arrows.
            </p>
          )}
          {disputed && (
            <p class="notice">
              The bootstrap and the curvature disagree on the sign of {disputed}’s velocity, so its direction is not
              established.
            </p>
          )}
          {study && <StudyPanel study={study} stopped={stopped} onToggle={toggle} />}
        </SceneContext.Provider>
      ) : (
        <Pending what="The gene table" />
      )}
      <Exclusions />
      {scene.data && (
        <Section title="How the cells are resampled">
          <Settings names={["resamples", "strata", "donors", "redoPreprocessing"]} />
        </Section>
      )}
      <HowComputed />
    </>
  );
}
