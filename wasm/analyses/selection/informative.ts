// The informative genes and their controls.

import { chunks, joined, joinedFields, picked, positionsIn, positionsWhere, range } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import { matchGenes } from "../../model/gene-list.js";
import { geneBlocks } from "../../model/method-traits.js";
import type { Attached } from "../../model/recipe.js";
import { geneSetsOf, setNamed } from "../../pipeline/attachments.js";
import { hasFigures } from "../../pipeline/results.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { priority } from "../../pipeline/step.js";
import type { GeneFeatures } from "../../runtime/core.js";
import { featureNames, type Informative, type Matching } from "./results.js";

const genesPerTask = 2048;

function allGenes({ shared }: Run): Uint32Array[] {
  return chunks(Uint32Array.from(shared.annotations.genes.keys()), genesPerTask);
}

async function markersOf(run: Run, most: number): Promise<Uint32Array> {
  const { cells, groups } = run;
  const marked = range(groups.names.length).filter((group) => group !== groups.ungrouped && hasFigures(cells, group));
  if (marked.length < 2)
    throw new InputError(
      "Markers (--markers) need cells of at least two groups. Choose a column (--groups), or list the genes.",
    );
  const { selection, preprocessed } = await wholeSample(run);
  const grouping = [cells.group, groups.names.length] as const;
  const scores = await Promise.all(
    allGenes(run).map((genes) =>
      run.cachedTask(priority.checks, "wilcoxonScores", selection, preprocessed.depth.spliced, genes, ...grouping),
    ),
  );
  const tops = marked.flatMap((group) => {
    const z = joined(
      Float32Array,
      scores.map((block) => block[group]),
    );
    return [
      ...positionsWhere(z, (value) => value > 0)
        .sort((a, b) => z[b] - z[a] || a - b)
        .subarray(0, most),
    ];
  });
  return Uint32Array.from(new Set(tops)).sort();
}

function listedGenes(run: Run, entries: string[]): Omit<Informative, "source"> {
  const { genes, unmatched } = matchGenes(entries, run.shared.annotations);
  const included = genes.filter((gene) => !run.excluded?.genes.includes(gene));
  if (included.length === 0) throw new InputError("Every informative gene is excluded (--exclude-genes).");
  return { genes: included, unmatched };
}

export async function informativeOf(run: Run, attached: Attached): Promise<Informative> {
  const { informative, informativeSet, markers } = run.options;
  if ([informative?.length, informativeSet, markers].filter(Boolean).length > 1)
    throw new InputError(
      "Choose the informative genes in one way: a list, a gene set or markers (--informative, --informative-set or --markers).",
    );
  if (markers !== undefined) return { source: "markers", genes: await markersOf(run, markers), unmatched: [] };
  if (informativeSet === undefined) return { source: "list", ...listedGenes(run, informative ?? []) };
  const sets = await geneSetsOf(run, attached);
  return { source: "set", ...listedGenes(run, sets[setNamed(sets, informativeSet)].genes) };
}

/** With no gene filtered or chosen, so that the graph favours neither set. */
async function featuresOf(run: Run): Promise<GeneFeatures> {
  const sample = await wholeSample(
    run.with({ minSharedCounts: 0, genes: undefined, topGenes: run.shared.input.genes }),
  );
  const blocks = allGenes(run)
    .flatMap((genes) => geneBlocks(genes, run.cells.index.length))
    .map((genes) => run.cachedTask(priority.checks, "geneFeatures", sample, genes));
  return joinedFields(await Promise.all(blocks), featureNames);
}

export async function matchingOf(run: Run, informative: Uint32Array): Promise<Matching> {
  const features = await featuresOf(run);
  const of = (genes: Uint32Array): GeneFeatures => ({
    spliced: picked(features.spliced, genes),
    unspliced: picked(features.unspliced, genes),
    r2: picked(features.r2, genes),
  });
  const { seed, seeds } = run.options;
  const included = run.includedGenes;
  const controls = await Promise.all(
    range(seeds).map(async (replicate) => {
      const among = [of(included), positionsIn(included, informative)] as const;
      const drawn = await run.task(priority.checks, "matchedControls", ...among, seed, replicate);
      return { ...drawn, sets: drawn.sets.map((set) => set.map((at) => included[at])) };
    }),
  );
  return {
    informative: of(informative),
    controls: controls.map((drawn) => {
      const genes = joined(Uint32Array, drawn.sets);
      return { ...drawn, genes, ...of(genes) };
    }),
  };
}
