import type { Names } from "../analyses/analysis.js";
import { looksLikeReads } from "../analyses/coherence/words.js";
import { analysesOf } from "../analyses/list.js";
import { type Method, type Options, optionTable } from "../model/options.js";
import { isCalled } from "../pipeline/calls.js";
import type { Findings, Results } from "../pipeline/results.js";
import { byName, type Json, jsonText, mapValues, snakeCase, snakeKeys, unlessEmpty } from "../write/json.js";

function findingsSummary(results: Results, findings: Findings, names: Names): Json {
  const { cells, genes, fits, losses, rareGeneCount } = findings;
  const training = mapValues(losses, (loss, method) => {
    const { intrinsic, extrinsic, orientation } = fits[method as Method] ?? {};
    return {
      schedule: results.options.schedule,
      final_loss: loss.at(-1),
      intrinsic_median: intrinsic?.median,
      extrinsic_median: extrinsic?.median,
      orientation: orientation && snakeKeys(orientation),
    };
  });
  const ofFit = {
    cells: cells.index.length,
    genes: {
      filtered: genes?.filtered,
      fitted: genes?.fitted.length,
      velocity: mapValues(fits, ({ usedGenes }) => usedGenes),
      beyond_rest: findings.geneExcess?.adjustedP.filter(isCalled).length,
    },
    components: genes?.components,
    training: unlessEmpty(training),
    rare_gene_count: rareGeneCount,
    looks_like_reads: rareGeneCount === undefined ? undefined : looksLikeReads(findings),
  };
  return Object.assign(ofFit, ...analysesOf(results, findings).map(({ summary }) => summary(results, findings, names)));
}

function inputSummary({ cells, genes, totals, ...rest }: Results["input"]): Json {
  return { cells, genes, spliced_total: totals.spliced, unspliced_total: totals.unspliced, ...rest };
}

export function summaryJson(results: Results, names: Names = {}): string {
  const { version, options, input, groups, findings, without, unmatchedGenes } = results;
  const summary = {
    version,
    options: results.fitsOnly
      ? { methods: results.methods, external_genes: options.externalGenes, seed: options.seed }
      : Object.fromEntries(
          Object.keys(optionTable).map((name) => [snakeCase(name), options[name as keyof Options] ?? null]),
        ),
    input: inputSummary(input),
    dropped_cells: results.leftOut.byGroup,
    shallow_cells: results.leftOut.shallow,
    shallow_cells_from: results.leftOut.shallowFrom?.map(({ isSample, name, lost, of }) => ({
      [isSample ? "sample" : "group"]: name,
      lost,
      of,
    })),
    unplaced_cells: results.leftOut.unplaced,
    undrawn_cells: results.leftOut.undrawn,
    group_column: groups.column ?? null,
    group_cells: byName(groups.names.map((name, group) => [name, findings.cells.perGroup[group]])),
    groups_set_aside: findings.cells.setAside?.map((group) => groups.names[group]).sort(),
    map: findings.map?.name,
    unmatched_genes: options.genes && unmatchedGenes,
    ...findingsSummary(results, findings, names),
    without: without && {
      ...findingsSummary(results, without.findings, names),
      velocity_cosine_median: mapValues(without.velocityCosine, ({ median }) => median),
      pseudotime_spearman: without.pseudotimeSpearman,
    },
  };
  return jsonText(summary);
}
