import { methodLabel } from "../../model/method-traits.js";
import { counted, geneList, percent } from "../../model/words.js";
import type { Findings, Results } from "../../pipeline/results.js";
import type { UnseenSpeed } from "../../runtime/core.js";

const coherenceSource = "“Quantifying stability via count splitting to guide model selection in RNA velocity analyses”";
export const coherenceDefinition = `Replicate coherence is the cosine between a cell’s velocities in the two halves, following ${coherenceSource}.`;

export function coherenceSentence({ options, findings }: Results, method: string): string | undefined {
  const [found, resting] = [findings.coherence[method], findings.restingCoherence[method]];
  return (
    found &&
    resting &&
    `Its median under the ${methodLabel(options, method)} method was ${found.replicate.median.toFixed(2)}, and ${resting.median.toFixed(2)} in a twin of the data with no velocity.`
  );
}

export function coherenceLine(results: Results, findings: Findings, method: string): string | undefined {
  const [found, outside] = [findings.coherence[method], findings.outside[method]];
  if (!found) return undefined;
  const nulls = {
    shuffled: found.shuffled,
    "within groups": results.groups.names.length > 1 ? found.shuffledWithinGroups : undefined,
    "at rest": findings.restingCoherence[method],
  };
  const beside = [
    ...Object.entries(nulls).flatMap(([name, value]) => (value ? [`${name} ${value.median.toFixed(3)}`] : [])),
    ...(outside ? [`genes: ${outside.rules.join(", ")}`] : []),
    ...(outside?.lackingCells ? [`${counted(outside.lackingCells, "cell")} not in every fit`] : []),
  ];
  return `Coherence, ${methodLabel(results.options, method)}: median ${found.replicate.median.toFixed(3)} (${beside.join("; ")})`;
}

/** Below this, a rare gene's count in a cell is what single molecules and their bursts give. */
const fewestReadsPerMolecule = 4;

export function looksLikeReads({ rareGeneCount = 1 }: { rareGeneCount?: number }): boolean {
  return rareGeneCount >= fewestReadsPerMolecule;
}

export function isMostlyUnseen({ share }: UnseenSpeed): boolean {
  return share > 0.5;
}

export function unseenSentence(results: Results, findings: Findings, method: string): string | undefined {
  const unseen = findings.unseenSpeed[method];
  if (!unseen || !isMostlyUnseen(unseen)) return undefined;
  return `${percent(unseen.share)} of the full fit’s speed lies in genes that the halves mostly do not use, chiefly ${geneList(results, unseen.genes)}. Coherence says nothing about that part.`;
}

export function readsSentence(findings: Findings): string | undefined {
  if (!looksLikeReads(findings)) return undefined;
  return (
    `These look like counts of reads, not of molecules (UMIs): where a rare gene is seen at all, it typically has ${Math.round(findings.rareGeneCount ?? 1)} counts and not 1. ` +
    "Copies of one molecule then land in both halves, so coherence and every other figure from the halves is too high."
  );
}
