// What a report says of itself, from what was run.
import {
  boundaryNames,
  callRule,
  clockSentence,
  cycleSentences,
  flowsSentence,
} from "../../analysis/direction/words.js";
import { geneMethod, isTrained, methodLabel } from "../../analysis/method-traits.js";
import type { Method } from "../../analysis/options.js";
import { rootRuleOf, type Trajectory } from "../../analysis/pseudotime/options.js";
import { unorientedSentence, unorientedTimeSentence } from "../../analysis/pseudotime/reading.js";
import type { Results } from "../../analysis/results.js";
import { readsSentence, signalSentence } from "../../analysis/signal/words.js";
import { designInWords } from "../../study/sentence.js";
import { inWords } from "../../words.js";

const scVelo = "Bergen et al. 2020, Nature Biotechnology";
const veloVi = "Gayoso et al. 2024, Nature Methods";
const methodSources: Record<Method, string> = {
  "steady-state": "La Manno et al. 2018, Nature",
  stochastic: scVelo,
  dynamical: scVelo,
  unitvelo: "Gao et al. 2022, Nature Communications",
  velovi: veloVi,
  "velovi-raw": veloVi,
  sctour: "Li 2023, Genome Biology",
};
const trajectoryWords: Record<Trajectory, string> = {
  diffusion: "Diffusion pseudotime (Haghverdi et al. 2016, Nature Methods)",
  tree: "Pseudotime along a minimum spanning tree over groups",
  curves: "Pseudotime along principal curves (Hastie and Stuetzle 1989, JASA)",
  velocity: `Velocity pseudotime (${scVelo})`,
};
const coherenceSource = "“Quantifying stability via count splitting to guide model selection in RNA velocity analyses”";

function preprocessingSentences({ version, options, input, findings, leftOut }: Results): (string | false)[] {
  const { genes, cells } = findings;
  const byGroup = Object.entries({ "keeping only": options.keep, dropping: options.drop }).flatMap(([rule, names]) =>
    names?.length ? [`${rule} ${inWords(names)}`] : [],
  );
  const models = options.methods.map((name) => `the ${methodLabel(options, name)} model (${methodSources[name]})`);
  const axes = input.reduction ? `the supplied reduction ${input.reduction}, held fixed` : "principal components";
  return [
    `We analysed ${cells.index.length} of ${input.cells} cells with velosplit ${version} (random seed ${options.seed}; count checksum ${input.checksum}).`,
    leftOut.shallow > 0 &&
      `We left out ${leftOut.shallow} with under ${options.minDepth} of the typical depth in a layer.`,
    leftOut.byGroup > 0 && `We left out ${leftOut.byGroup} by ${inWords(byGroup)}.`,
    leftOut.undrawn > 0 && "The analysed cells are a random subsample.",
    input.rounded && "Estimated counts were rounded at random.",
    `Of the genes with at least ${options.minSharedCounts} shared counts, ` +
      `${options.genes ? `the ${genes?.fitted.length} listed ones` : `the ${genes?.fitted.length} most variable`} were fitted, after ` +
      `smoothing over ${options.neighbours} neighbours in ${genes?.components} dimensions of ${axes}${options.batch ? `, balanced over ${options.batch}` : ""}.`,
    `Velocities came from velosplit’s own implementation of ${inWords(models)}, with an R² cut of ${options.minR2}.`,
    options.methods.some(isTrained) && `Models that couple genes were trained on ${options.schedule} schedules.`,
    options.methods.includes("unitvelo") && `UniTVelo’s time rule was “${options.unitveloTime}”.`,
  ];
}

function pseudotimeSentence({ options }: Results): string {
  const root = {
    group: `the group ${options.root}`,
    cell: `cell ${options.rootCell}`,
    gene: `the cells highest in ${options.rootGene}`,
    time: `the earliest cells by ${options.time}`,
    inferred: `a region inferred from the ${geneMethod(options)} velocities`,
  }[rootRuleOf(options)];
  const draws = {
    subsample: `subsamples of ${Math.round(100 * options.fraction)}% of the cells`,
    bootstrap: "bootstrap resamples of the cells",
    donors: `resamples of whole ${options.donors} units`,
    halves: "count-split halves",
  }[options.perturbation];
  return `${trajectoryWords[options.trajectory]}, rooted in ${root}, was refitted on ${options.refits} ${draws}, with preprocessing ${options.holdPreprocessing ? "held fixed" : "redone"}.`;
}

function coherenceSentence({ options, findings }: Results, method: string): string | undefined {
  const [found, resting] = [findings.coherence[method], findings.restingCoherence[method]];
  return (
    found &&
    resting &&
    `Its median under the ${methodLabel(options, method)} method was ${found.replicate.median.toFixed(2)}, and ${resting.median.toFixed(2)} in a twin of the data with no velocity.`
  );
}

export function methodsParagraph(results: Results): string {
  const { options, findings, methods, version } = results;
  const { intervals, pseudotime, flows, lineage, clock, geneExcess, selection, pathways } = findings;
  const cosine = `Replicate coherence is the cosine between a cell’s velocities in the two halves, following ${coherenceSource}.`;
  if (results.fitsOnly) return `We compared two outside fits with velosplit ${version}. ${cosine}`;
  const outside = methods.filter((name) => findings.outside[name]);
  return [
    ...preprocessingSentences(results),
    outside.length > 0 && `Fits by ${inWords(outside)} were made with other programs.`,
    Object.keys(findings.coherence).length > 0 &&
      `Every count was divided into two halves with ${options.dispersion} dispersions, ${options.seeds === 1 ? "once" : `${options.seeds} times`}, ` +
        `and each half was preprocessed and fitted alone. ${cosine}`,
    ...methods.map((method) => coherenceSentence(results, method)),
    readsSentence(findings),
    Object.keys(findings.signal).length > 0 &&
      "Velocities were also fitted on resting twins of the data, which keep every cell’s total of every gene and have no velocity. " +
        "The directed signal is how much more the genes’ excess over those fits agrees on a cell’s next step than it does with random signs. " +
        "Its p-value is for a signal over all cells or in any group, after an allowance for the twins’ imperfection, with Westfall and Young’s adjustment.",
    ...methods.map((method) => signalSentence(results, findings, method)),
    geneExcess &&
      "A gene was flagged as beyond rest if its excess differed from zero in a group with a directed signal, at a false discovery rate of 0.05.",
    intervals &&
      `Intervals for the ${geneMethod(options)} model’s slopes and velocities are from ${designInWords(intervals.design)}.`,
    pseudotime && pseudotimeSentence(results),
    pseudotime && unorientedSentence(pseudotime),
    findings.pseudotimeFailure,
    ...methods.map((method) => unorientedTimeSentence(findings, method)),
    (flows || clock) && callRule(results),
    flows && flowsSentence(results),
    ...cycleSentences(results),
    ...methods.map((method) => clock && clockSentence(results, clock, method)),
    lineage &&
      `The direction of ${boundaryNames(results, lineage).join(", ")} was tested in refits on halves, subsamples, other settings and other methods.`,
    selection &&
      `The signal-to-random score compared ${selection.informative.genes.length} informative genes with matched controls.`,
    pathways &&
      "Gene sets were tested by preranked enrichment (Subramanian et al. 2005, PNAS), with Benjamini-Hochberg correction.",
    options.leaveOut?.length && `The analysis was repeated without ${inWords(options.leaveOut)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** All that the file holds, whichever views it shows. */
export function reportContents({ groups, findings, geneNames }: Results, withCounts: boolean): string[] {
  return [
    `For each of ${findings.cells.index.length} cells: its place on the map, its group, and its measures and ranks`,
    groups.column === undefined
      ? ""
      : `The column name “${groups.column}”, and its groups: ${groups.names.filter((_, group) => withCounts || findings.cells.perGroup[group] > 0).join(", ")}`,
    findings.clock ? `The times in “${findings.clock.column}”: ${findings.clock.points.join(", ")}` : "",
    `The names of ${geneNames.length} genes, the gene table, and binned phase portraits of up to 50`,
    "The options, with any names in them, and the total and checksum of the counts",
    "The velosplit engine",
    withCounts
      ? "The counts, the barcodes, every column of groups and every embedding"
      : "No counts, expression, depths, neighbour graph, barcodes or file names",
  ].filter(Boolean);
}
