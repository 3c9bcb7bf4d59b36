// What the comparison of methods adds to the summary and the tables.

import { range, scattered } from "../../model/arrays.js";
import { isCalled } from "../../pipeline/calls.js";
import type { Findings, Results } from "../../pipeline/results.js";
import { columnsOf, csv } from "../../write/csv.js";
import { byName, type Json } from "../../write/json.js";
import { type Enriched, leadingEdge, type MethodSelection, type Pathways, unlessFailed } from "./results.js";
import { verdictSentence } from "./words.js";

export function selectionSummary(selection: MethodSelection, results: Results): Json {
  const { informative, matching, scores, verdict } = selection;
  const methods = Object.entries(scores).map(([name, outcome]) => {
    const found = unlessFailed(outcome);
    const summary = found && {
      score: found.score,
      score_error: found.noise,
      difference: found.difference,
      beats_controls: found.beyondNoise,
      informative_means: [...found.means.informative],
      control_means: [...found.means.control],
      informative_genes_used: found.usedGenes.informative,
      control_genes_used: found.usedGenes.control,
    };
    return [name, summary ?? outcome] as const;
  });
  return {
    source: informative.source,
    chosen_on_same_data: informative.source === "markers",
    informative_genes: informative.genes.length,
    unmatched_genes: informative.unmatched,
    seeds: matching.controls.length,
    controls_in_own_bin: matching.controls.map(({ exact, genes }) => exact / genes.length),
    methods: byName(methods),
    recommended: verdict?.best ?? null,
    any_beats_controls: verdict?.anyBeatsControls,
    within_noise: verdict?.rivals,
    sentence: verdictSentence(selection, results),
  };
}

export function pathwaysSummary({ sets, byMethod }: Pathways): Json {
  const summary = ({ transitions, cells, effectiveCells, settled, genes, set, p, adjusted }: Enriched): Json => ({
    transitions,
    cells,
    effective_cells: effectiveCells,
    settled,
    genes: genes.length,
    sets_tested: set.length,
    sets_significant: adjusted.filter(isCalled).length,
    controls: sets.flatMap(({ name, control }, number) => {
      const at = set.indexOf(number);
      return control ? [{ set: name, control, p: p[at] ?? null, adjusted_p: adjusted[at] ?? null }] : [];
    }),
  });
  return byName(
    Object.entries(byMethod).map(([name, found]) => [name, found && "genes" in found ? summary(found) : found]),
  );
}

export function pathwaysCsv({ methods, geneNames }: Results, { sets, byMethod }: Pathways): string {
  const rows = methods.flatMap((method) => {
    const found = unlessFailed(byMethod[method]);
    if (!found) return [];
    return range(found.set.length).map((at) => {
      const { name, id, control } = sets[found.set[at]];
      return {
        method,
        set: name,
        id,
        control,
        size: found.size[at],
        enrichment_score: found.score[at],
        normalised_score: found.normalised[at],
        p: found.p[at],
        adjusted_p: found.adjusted[at],
        leading_edge: leadingEdge(found, at, geneNames).join(" "),
      };
    });
  });
  return csv(columnsOf(rows));
}

export function angleColumns({ angles = [] }: Findings): Record<string, Float32Array> {
  return Object.fromEntries(angles.map(({ methods, cell }) => [`angle_${methods.join("_")}`, cell]));
}

export function selectionGeneColumns({
  findings: { selection, pathways },
  input,
}: Results): Record<string, Float32Array> {
  const timesIn = (lists: Uint32Array[]): Float32Array => {
    const times = new Float32Array(input.genes);
    for (const genes of lists) for (const gene of genes) times[gene]++;
    return times;
  };
  const scores = Object.entries(pathways?.byMethod ?? {}).flatMap(([name, outcome]) => {
    const found = unlessFailed(outcome);
    return found ? [[`laplacian_${name}`, scattered(found.laplacian, found.genes, input.genes)]] : [];
  });
  return {
    ...(selection && {
      informative: timesIn([selection.informative.genes]),
      control_in_seeds: timesIn(selection.matching.controls.map(({ genes }) => genes)),
    }),
    ...Object.fromEntries(scores),
  };
}
