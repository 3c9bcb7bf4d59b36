import type { JSX } from "preact";
import { type Coherence, counted, signalSentence, unseenSentence, wholeFitOf } from "../../../wasm/api.js";
import { cosineDomain } from "../../figures/domains.js";
import { type BoxSeries, GroupBoxes } from "../../figures/GroupBoxes.js";
import { Histogram } from "../../figures/Histogram.js";
import { MainMap } from "../../figures/MainMap.js";
import { MedianDots, measureKeys } from "../../figures/MedianDots.js";
import { grey } from "../../figures/palette.js";
import { fixed } from "../../format.js";
import { useScene } from "../../state/context.js";
import { outsideSentence } from "../methods/words.js";
import { MethodChoice, NotRun, Pending, Section, Settings, Warnings } from "../parts.js";
import { BySample } from "./BySample.js";
import { CarryingGenes } from "./CarryingGenes.js";
import { Halves } from "./Halves.js";
import { MissingStates } from "./MissingStates.js";
import { OwnFit } from "./OwnFit.js";
import { Seeds } from "./Seeds.js";
import { SplitChecks } from "./SplitChecks.js";
import { Uncertainty } from "./Uncertainty.js";

function Lead({ coherence }: { coherence: Coherence }): JSX.Element {
  const { results, method } = useScene();
  const { groups, findings } = results;
  const resting = findings.restingCoherence[method];
  const { replicate, shuffled } = coherence;
  const ranked = replicate.byGroup
    .map((box, group) => ({ median: box[2], name: groups.names[group] }))
    .filter(({ median }) => !Number.isNaN(median))
    .sort((a, b) => a.median - b.median);
  const [lowest, highest] = [ranked[0], ranked[ranked.length - 1]];
  return (
    <>
      <p class="lead">
        Fitted on two halves of the counts, a cell’s two velocities agree with a median cosine of{" "}
        <strong>{fixed(replicate.median)}</strong>, against {fixed(shuffled.median)} for shuffled cells; 1 is identical.
        {ranked.length > 1 &&
          ` They agree least in ${lowest.name} (${fixed(lowest.median)}) and most in ${highest.name} (${fixed(highest.median)}).`}
      </p>
      <p>
        {resting &&
          `A twin of the data with no velocity gives ${fixed(resting.median)}, since a method’s bias repeats too. `}
        {signalSentence(results, findings, method) ?? "This shows that the arrows repeat, not that the cells move."}
      </p>
    </>
  );
}

export function CoherenceByGroup({ coherence }: { coherence: Coherence }): JSX.Element {
  const { results, method } = useScene();
  const resting = results.findings.restingCoherence[method];
  const series: BoxSeries[] = [
    { label: measureKeys.replicate.label, values: coherence.replicate },
    ...(resting ? [{ ...measureKeys.resting, values: resting, hollow: true }] : []),
    {
      label: measureKeys.shuffledWithinGroups.label,
      values: coherence.shuffledWithinGroups,
      colour: grey,
      hollow: true,
    },
    { ...measureKeys.shuffled, values: coherence.shuffled },
  ];
  const caption =
    `Averaged over ${counted(coherence.replicate.seeds.length, "split")}. The lead over cells shuffled ` +
    "within the group is agreement beyond what the cell type gives." +
    (resting ? " The twin has no velocity, so its coherence is the model’s bias repeating." : "");
  return (
    <GroupBoxes
      id="coherence-by-group"
      title="Coherence by group, against the nulls"
      axis="Cosine between the halves’ velocities"
      series={series}
      domain={cosineDomain}
      caption={caption}
    />
  );
}

function Distributions({ coherence }: { coherence: Coherence }): JSX.Element {
  const { results, method } = useScene();
  const local = wholeFitOf(results.findings, method)?.local?.cell;
  const pooled = (measure: "replicate" | "shuffled" | "shuffledWithinGroups") => ({
    ...measureKeys[measure],
    values: coherence[measure].seeds.map(({ cell }) => cell),
  });
  const rows = coherence.replicate.seeds.map(({ median }, seed) => ({
    label: `Split ${seed + 1}`,
    medians: {
      replicate: median,
      shuffled: coherence.shuffled.seeds[seed].median,
      shuffledWithinGroups: coherence.shuffledWithinGroups.seeds[seed].median,
    },
  }));
  return (
    <div class="figures">
      <Histogram
        id="coherence-distribution"
        title="Coherence over all cells"
        axis="Cosine"
        unit="cells"
        domain={[-1, 1]}
        series={[
          { ...pooled("replicate"), shape: "box" },
          { ...pooled("shuffledWithinGroups"), shape: "line" },
          { ...pooled("shuffled"), shape: "box" },
          { ...measureKeys.local, values: local ? [local] : [], shape: "dashed" },
        ]}
        caption={
          "Splits are pooled. Local coherence, the usual “velocity confidence”, compares neighbours that were " +
          "smoothed together, so it is high by construction."
        }
      />
      <MedianDots
        id="coherence-by-seed"
        title="Coherence in each split"
        rows={rows}
        caption="Each split is another random halving of the same counts."
      />
    </div>
  );
}

export function CoherenceView(): JSX.Element {
  const { results, method } = useScene();
  const coherence = results.findings.coherence[method];
  const outside = results.findings.outside[method];
  if (!coherence && !results.options.only.includes("coherence"))
    return (
      <>
        <OwnFit />
        <NotRun analysis="coherence" />
      </>
    );
  return (
    <>
      <OwnFit />
      {coherence ? (
        <Lead coherence={coherence} />
      ) : (
        <p class="lead">If each cell were measured twice, would its two velocities agree?</p>
      )}
      <Warnings sentences={[unseenSentence(results, results.findings, method)]} />
      {outside && <p>{outsideSentence(method, outside)}</p>}
      <div class="toolbar">
        <MethodChoice />
        <Settings names={["seeds", "dispersion"]} />
      </div>
      <div class="figures">
        <MainMap colourBy="coherence" />
        {coherence ? <CoherenceByGroup coherence={coherence} /> : <Pending what="Coherence by group" />}
      </div>
      {coherence && (
        <>
          <Section title="Over all cells, and in each split">
            <Distributions coherence={coherence} />
          </Section>
          <Uncertainty />
          <BySample />
          {!outside && (
            <Section title="The two halves, side by side">
              <Halves />
            </Section>
          )}
          <CarryingGenes coherence={coherence} />
          {!results.fitsOnly && <Seeds coherence={coherence} />}
          {!outside && (
            <Section title="The split and its dispersion">
              <SplitChecks coherence={coherence} />
            </Section>
          )}
        </>
      )}
      {!outside && <MissingStates />}
      <Section title="How this is computed">
        <p>
          Every count is divided at random into two parts, by a Dirichlet-multinomial draw that makes them independent
          if the gene’s dispersion is right. Each half is filtered, normalised, smoothed and fitted on its own. A cell’s
          replicate coherence is the cosine between its two velocity vectors over the velocity genes; a gene that only
          one half uses counts as zero in the other. The nulls pair each cell with a random cell of the other half, from
          anywhere or from its own group.
        </p>
        <p>
          Splitting sees counting noise only. Whatever both halves share, such as a batch effect, ambient RNA or a
          misspecified model, raises coherence as real dynamics do. The twin shows what the method’s own bias gives.
          Each half has half the depth, so coherence understates the stability of the full fit.
        </p>
      </Section>
    </>
  );
}
