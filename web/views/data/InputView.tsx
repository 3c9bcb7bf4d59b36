import type { JSX } from "preact";
import {
  ambiguousWords,
  counted,
  inWords,
  listed,
  type SimulationOptions,
  simulationOptionTable,
  wholeFitOf,
} from "../../../wasm/api.js";
import { MainMap } from "../../figures/MainMap.js";
import { percent, whole } from "../../format.js";
import { Fields } from "../../shell/Fields.js";
import { MemoryField } from "../../shell/MemoryField.js";
import { useScene } from "../../state/context.js";
import { Section, Settings } from "../parts.js";
import { Depths, KeptCells } from "./KeptCells.js";
import { Metadata } from "./Metadata.js";
import { ReadSettings, WhatWasRead } from "./WhatWasRead.js";

const scenarios: Record<SimulationOptions["scenario"], string> = {
  branching: "Progenitors mature along a trunk that branches into three fates.",
  lineage: "Progenitors mature along a single lineage.",
  bridge: "Progenitors mature along a single lineage, but only three cells were caught in its middle.",
  islands: "Progenitors mature along a single lineage, but no cell was caught in its middle.",
  stalled: "Progenitors mature along a single lineage in two conditions. In the knockout, young cells come to rest.",
  "no-dynamics":
    "The cells are one population at steady state. Every true velocity is zero, so the arrows are noise, however smooth they look.",
  "resting-states":
    "The cells differ along a continuum, but each is at steady state. Every true velocity is zero, yet a " +
    "model’s bias in each state is the same in both halves, and so beats the shuffled null.",
  "resting-types":
    "Eight cell types at steady state, with a few genes that hold much of their RNA. Every true velocity is zero, yet the arrows are orderly and coherent.",
  batches:
    "Three batches of the same lineage, each of which captures every gene with its own efficiency. Both halves share that, so coherence does not warn of it.",
  stages:
    "Three batches that are successive stages of one lineage. They share few cell states, and must not be forced together.",
  boost:
    "Progenitors mature along one lineage, and transcription jumps near its end. That misleads the steady-state slope, and the arrows run backwards, coherently.",
};

function SimulationSettings({ simulation }: { simulation: SimulationOptions }): JSX.Element {
  const { store } = useScene();
  const { replicate: _, sample: __, ...table } = simulationOptionTable;
  return (
    <Section title="The simulation" open>
      <p>These counts are simulated, not measured. {scenarios[simulation.scenario]}</p>
      <Fields<SimulationOptions> table={table} values={simulation} onChange={(changes) => store.simulate(changes)} />
    </Section>
  );
}

export function InputView(): JSX.Element {
  const { results, data, recipe, method, label, still } = useScene();
  const { input, options, findings, unmatchedGenes } = results;
  const { spliced, unspliced } = input.totals;
  const { genes } = findings;
  const reading = data?.engine.contents.reading;
  const fit = wholeFitOf(findings, method);
  return (
    <>
      <p class="lead">
        The data has {counted(input.cells, "cell")} and {counted(input.genes, "gene")};{" "}
        {percent(unspliced / (spliced + unspliced))} of its {whole(spliced + unspliced)} molecules are unspliced.{" "}
        {genes &&
          fit?.usedGenes !== undefined &&
          `Of the ${whole(genes.fitted.length)} genes that were fitted, ${whole(fit.usedGenes)} fit the ${label(method)} model well enough to be used.`}
      </p>
      <Settings names={["groups", "map"]} />
      {results.groups.column === undefined && (
        <p>No column of groups is chosen. One is chosen unasked only if it is named like cell types or clusters.</p>
      )}
      <div class="figures">
        {!still && <MainMap colourBy="group" />}
        <Depths />
      </div>
      {data?.source.simulation && <SimulationSettings simulation={data.source.simulation} />}
      {reading && (
        <Section title="What was read" open={reading.notes.length > 0}>
          <WhatWasRead reading={reading} />
        </Section>
      )}
      {data && recipe && !data.source.simulation && (
        <Section title="Samples and tables of cells">
          <Metadata recipe={recipe} contents={data.engine.contents} />
        </Section>
      )}
      <Section title="Which cells are analysed" open>
        <KeptCells />
        {data && <MemoryField />}
      </Section>
      <Section title="How the counts are prepared">
        <Settings
          names={["minSharedCounts", "topGenes", "components", "neighbours", "minR2", "seed", "genes", "batch"]}
        />
        {reading && reading.reductions.length > 0 && <ReadSettings names={["reduction"]} />}
        {unmatchedGenes.length > 0 && (
          <p class="notice">Listed genes that are not in the file: {listed(unmatchedGenes, 30)}.</p>
        )}
        <p>
          A cell is kept if each of its layers has at least {percent(options.minDepth)} of the typical depth in its own
          sample and group. A gene is kept if it has {options.minSharedCounts} molecules in cells that hold it in both
          layers
          {genes && `, which ${whole(genes.filtered)} do`}. Each layer is scaled to its median depth, and{" "}
          {options.genes ? "the listed genes" : `up to ${whole(options.topGenes)} of the most variable genes`} are
          fitted. Each cell’s {options.neighbours} neighbours are found in {genes?.components ?? options.components}{" "}
          {input.reduction ? `axes of ${input.reduction}` : "principal components of the log spliced values"}, and both
          layers are averaged over them. A velocity gene has a steady-state R² above {options.minR2}.
        </p>
        <p>
          Every half and, by default, every pseudotime refit repeats all of this from its own counts. Nothing computed
          earlier in the file is reused, apart from its groups and its map{input.reduction && ", and that reduction"}.
        </p>
        <p class="muted">
          Checksum of the counts: {input.checksum}. Random seed: {options.seed}.
          {input.ambiguous.length > 0 &&
            ` Ambiguous counts were ${inWords(input.ambiguous.map((rule) => ambiguousWords[rule]))}.`}
          {input.rounded && " Estimated counts were rounded."}
        </p>
      </Section>
    </>
  );
}
