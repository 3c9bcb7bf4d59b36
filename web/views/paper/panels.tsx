// The panels that a paper's figure can have.
import type { JSX } from "preact";
import { type GeneStudy, leadingGenes, sampleNames } from "../../../wasm/api.js";
import { MainMap } from "../../figures/MainMap.js";
import { TransitionMap } from "../../figures/TransitionMap.js";
import type { Scene } from "../../state/context.js";
import { CoherenceByGroup } from "../coherence/CoherenceView.js";
import { ConditionMap, DifferenceFigure } from "../conditions/ConditionFigures.js";
import { LineageFigure } from "../direction/LineageFigure.js";
import { SignalFigure } from "../direction/SignalFigure.js";
import { BranchFigure } from "../fates/BranchFigure.js";
import { FateMap, GraphMap } from "../fates/FateMaps.js";
import { GeneTrend, TrendMap } from "../fates/TrendFigures.js";
import { Approaches } from "../genes/Approaches.js";
import { Portrait } from "../genes/Portrait.js";
import { RankIntervals } from "../pseudotime/Orderings.js";
import { ForecastFigure } from "../summary/Forecast.js";

export const usualPanels = ["transitions", "signal", "coherence", "ranks"];
export const genePanels = ["portrait", "gene interval"];

/** By name, those that the results allow. A gene's panels are null until its study has come. */
export function panelsOf({ results, method, data, gene }: Scene, study?: GeneStudy): [string, JSX.Element | null][] {
  const { map, flows, signal, coherence, pseudotime, lineage, forecast, fates, trends, conditions } = results.findings;
  const branching = fates && fates.fates.length > 1 ? fates : undefined;
  const [own, split, ahead] = [signal[method], coherence[method], forecast?.[method]];
  const trended = gene ?? trends?.genes[leadingGenes(trends)[0]] ?? -1;
  const all = {
    transitions: map && flows && <TransitionMap map={map} />,
    arrows: map && <MainMap colourBy="group" />,
    signal: own && own.genes > 0 && <SignalFigure signal={own} />,
    coherence: split && <CoherenceByGroup coherence={split} />,
    "coherence map": map && split && <MainMap colourBy="coherence" />,
    ranks: pseudotime?.spearman.length && (
      <RankIntervals id="rank-intervals" title="Each cell’s rank interval" stability={pseudotime} />
    ),
    lineage: lineage && (
      <LineageFigure lineage={lineage} samples={sampleNames(results, data?.engine.contents.columns)} />
    ),
    fates: branching && <FateMap fates={branching} />,
    "fates without velocity": branching && <GraphMap fates={branching} />,
    "branch point": branching && <BranchFigure fates={branching} />,
    trends: trends && leadingGenes(trends).length > 0 && <TrendMap trends={trends} />,
    "gene trend": trends?.curves.genes.includes(trended) && <GeneTrend trends={trends} gene={trended} />,
    ...Object.fromEntries(
      conditions?.each.map(({ name }, at) => [
        `map of ${name.replaceAll(",", " ")}`,
        map && <ConditionMap {...{ conditions, at, map }} />,
      ]) ?? [],
    ),
    "differences between conditions": conditions?.flows.some(({ p }) => p >= 0) && (
      <DifferenceFigure conditions={conditions} />
    ),
    forecast: ahead && <ForecastFigure forecast={ahead} measure="signal" />,
    portrait: data && (study ? <Portrait study={study} /> : null),
    "gene interval": data && (study ? <Approaches study={study} /> : null),
  };
  return Object.entries(all).filter(
    (entry): entry is [string, JSX.Element | null] => entry[1] === null || typeof entry[1] === "object",
  );
}
