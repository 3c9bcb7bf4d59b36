import { geneMethod } from "../analysis/method-traits.js";
import { type Method, type Options, optionTable } from "../analysis/options.js";
import { type Coherence, type Distribution, type Findings, type Results, wholeFitOf } from "../analysis/results.js";
import { isCalled, looksLikeReads } from "../analysis/signal/results.js";
import type { TestedCorrelation } from "../core/coherence.js";
import { perLayer } from "../core/counts.js";
import { directionSummary } from "./direction-files.js";
import { byName, type Json, jsonText, snakeCase, snakeKeys } from "./json.js";
import { pseudotimeSummary } from "./pseudotime-files.js";
import { pathwaysSummary, selectionSummary } from "./selection-files.js";
import { signalSummary, unseenSummary } from "./signal-files.js";

function mapValues<Value>(
  record: Partial<Record<string, Value>>,
  convert: (value: Value, key: string) => unknown,
): Json {
  const present = Object.entries(record).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, convert(value, key)] as const],
  );
  return byName(present);
}

function groupMedians({ groups }: Results, measures: Record<string, Distribution | undefined>): Json {
  return byName(groups.names.map((name, group) => [name, mapValues(measures, ({ byGroup }) => byGroup[group][2])]));
}

function coherenceSummary(results: Results, findings: Findings, coherence: Coherence, method: string): Json {
  const outside = findings.outside[method];
  const resting = findings.restingCoherence[method];
  const { replicate, shuffled, shuffledWithinGroups, geneCounts, genes, seedAgreement } = coherence;
  const tested = ({ value, log10P, significant }: TestedCorrelation): Json => ({ value, log10_p: log10P, significant });
  return {
    schedule: findings.losses[method as Method] && results.options.schedule,
    median: replicate.median,
    shuffled_median: shuffled.median,
    shuffled_within_groups_median: shuffledWithinGroups.median,
    resting_median: resting?.median,
    local_median: wholeFitOf(findings, method)?.local?.median ?? null,
    outside: outside && { gene_rules: outside.rules, lacking_cells: outside.lackingCells },
    seeds: replicate.seeds.map(({ median }, seed) => ({
      median,
      shuffled_median: shuffled.seeds[seed].median,
      shuffled_within_groups_median: shuffledWithinGroups.seeds[seed].median,
      genes_both: geneCounts[seed].both,
      genes_either: geneCounts[seed].either,
    })),
    groups: groupMedians(results, {
      median: replicate,
      shuffled_median: shuffled,
      shuffled_within_groups_median: shuffledWithinGroups,
      resting_median: resting,
    }),
    genes_carrying_half: genes.carryingHalf,
    unseen_speed: unseenSummary(results, findings.unseenSpeed[method]),
    seed_agreement: {
      ...seedAgreement,
      pairs: seedAgreement.pairs.map(({ first, second, pearson, uncentred }) => ({
        seeds: [first + 1, second + 1],
        pearson: tested(pearson),
        uncentred: tested(uncentred),
      })),
    },
  };
}

function findingsSummary(results: Results, findings: Findings): Json {
  const { cells, genes, fits, otherDispersion, split, intervals, pseudotime } = findings;
  const byMethod = (coherence: Findings["coherence"], beside = findings): Json =>
    mapValues(coherence, (found, method) => coherenceSummary(results, beside, found, method));
  return {
    cells: cells.index.length,
    genes: {
      filtered: genes?.filtered,
      fitted: genes?.fitted.length,
      velocity: mapValues(fits, ({ usedGenes }) => usedGenes),
      beyond_rest: findings.geneExcess?.adjustedP.filter(isCalled).length,
    },
    components: genes?.components,
    training:
      Object.keys(findings.losses).length === 0
        ? undefined
        : mapValues(findings.losses, (loss, method) => {
            const { intrinsic, extrinsic, orientation } = fits[method as Method] ?? {};
            return {
              schedule: results.options.schedule,
              final_loss: loss.at(-1),
              intrinsic_median: intrinsic?.median,
              extrinsic_median: extrinsic?.median,
              orientation: orientation && snakeKeys(orientation),
            };
          }),
    coherence: Object.keys(findings.coherence).length > 0 ? byMethod(findings.coherence) : undefined,
    signal:
      Object.keys(findings.signal).length > 0
        ? mapValues(findings.signal, (signal) => signalSummary(results, signal))
        : undefined,
    rare_gene_count: findings.rareGeneCount,
    looks_like_reads: findings.rareGeneCount === undefined ? undefined : looksLikeReads(findings),
    other_dispersion: otherDispersion && {
      dispersion: otherDispersion.dispersion,
      coherence: byMethod(otherDispersion.coherence, { ...findings, restingCoherence: {}, unseenSpeed: {} }),
    },
    half_correlation_median: split && perLayer((layer) => split[layer].medianCorrelation),
    intervals: intervals && {
      method: geneMethod(results.options),
      design: snakeKeys(intervals.design),
      relative_width_median: intervals.medianRelativeWidth,
      signed_cells_median: intervals.medianSigned,
    },
    pseudotime: pseudotime
      ? pseudotimeSummary(results, findings, pseudotime)
      : findings.pseudotimeFailure && { oriented: false, failure: findings.pseudotimeFailure },
    latent_time_oriented:
      Object.keys(findings.orientedTimes).length > 0 ? mapValues(findings.orientedTimes, Boolean) : undefined,
    selection: findings.selection && selectionSummary(findings.selection, results),
    angles: findings.angles?.map((angles) => ({
      methods: angles.methods,
      genes: angles.genes,
      median: angles.median,
      groups: groupMedians(results, { median: angles }),
    })),
    pathways: findings.pathways && pathwaysSummary(findings.pathways),
  };
}

function inputSummary({ cells, genes, totals, ...rest }: Results["input"]): Json {
  return { cells, genes, spliced_total: totals.spliced, unspliced_total: totals.unspliced, ...rest };
}

export function summaryJson(results: Results, sampleNames?: string[]): string {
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
    undrawn_cells: results.leftOut.undrawn,
    group_column: groups.column ?? null,
    map: findings.map?.name,
    unmatched_genes: options.genes && unmatchedGenes,
    ...findingsSummary(results, findings),
    ...directionSummary(results, sampleNames),
    without: without && {
      ...findingsSummary(results, without.findings),
      velocity_cosine_median: mapValues(without.velocityCosine, ({ median }) => median),
      pseudotime_spearman: without.pseudotimeSpearman,
    },
  };
  return jsonText(summary);
}
