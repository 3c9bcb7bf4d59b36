// What the resting twins add to the summary and to genes.csv.
import type { Findings, Results } from "../analysis/results.js";
import { isCalled, type MethodSignal, type UnseenSpeed } from "../analysis/signal/results.js";
import type { Signal } from "../core/direction.js";
import { byName, type Json, snakeKeys } from "./json.js";

function testSummary({ groups }: Results, { ratio, p, groups: byGroup }: Signal): Json {
  return { ratio, p, groups: byName(groups.names.map((name, group) => [name, snakeKeys(byGroup[group])])) };
}

function namesOf({ geneNames }: Results, genes: Uint32Array): string[] {
  return Array.from(genes, (gene) => geneNames[gene]);
}

export function signalSummary(results: Results, signal: MethodSignal): Json {
  return {
    ...testSummary(results, signal),
    genes: signal.genes,
    judged_by: signal.judgedBy,
    top_genes: namesOf(results, signal.topGenes),
    without_top_genes: testSummary(results, signal.withoutTopGenes),
  };
}

export function unseenSummary(results: Results, unseen?: UnseenSpeed): Json | undefined {
  return unseen && { share: unseen.share, genes: namesOf(results, unseen.genes) };
}

/** Values follow the fitted genes. */
export function excessColumns({ geneExcess }: Findings): Record<string, Float32Array | undefined> {
  return {
    beyond_rest: geneExcess?.adjustedP.map((p) => Number(isCalled(p))),
    excess_group: geneExcess?.group,
    excess: geneExcess?.excess,
    excess_low: geneExcess?.low,
    excess_high: geneExcess?.high,
    excess_p: geneExcess?.p,
    excess_adjusted_p: geneExcess?.adjustedP,
  };
}

/** The names that `excess_group` indexes. */
export function excessPlaces({ findings, groups }: Results): string[] {
  return findings.geneExcess?.clusters ?? groups.names;
}
