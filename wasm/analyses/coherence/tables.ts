import type { Method } from "../../model/options.js";
import { type Findings, type Results, wholeFitOf } from "../../pipeline/results.js";
import type { TestedCorrelation } from "../../runtime/core.js";
import type { Json } from "../../write/json.js";
import { groupMedians } from "../analysis.js";
import type { Coherence } from "./results.js";

export function coherenceSummary(results: Results, findings: Findings, coherence: Coherence, method: string): Json {
  const outside = findings.outside[method];
  const unseen = findings.unseenSpeed[method];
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
    unseen_speed: unseen && { share: unseen.share, genes: Array.from(unseen.genes, (gene) => results.geneNames[gene]) },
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
