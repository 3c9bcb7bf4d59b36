// The informative genes and their controls.
import { chunks, joined, joinedFields, picked, positionsWhere, range } from "../../arrays.js";
import { featureNames, type GeneFeatures } from "../../core/selection.js";
import { InputError } from "../../errors.js";
import { matchGenes } from "../../io/gene-list.js";
import { wholeSample } from "../fit.js";
import { priority, type Run } from "../run.js";
import { type Attached, geneSetsOf, setNamed } from "./attachments.js";
import type { Informative, Matching } from "./results.js";

const genesPerTask = 2048;

function geneBlocks({ engine }: Run): Uint32Array[] {
  return chunks(Uint32Array.from(engine.annotations.genes.keys()), genesPerTask);
}

async function markersOf(run: Run, most: number): Promise<Uint32Array> {
  const { cells, groups } = run;
  const marked = range(groups.names.length).filter((group) => group !== groups.ungrouped && cells.perGroup[group] > 0);
  if (marked.length < 2)
    throw new InputError(
      "Markers (--markers) need cells of at least two groups. Choose a column (--groups), or list the genes.",
    );
  const scores = await run.cached(["wilcoxon", groups.column], async () => {
    const { depth } = (await wholeSample(run)).preprocessed;
    return Promise.all(
      geneBlocks(run).map((genes) =>
        run.task(
          priority.checks,
          "wilcoxonScores",
          run.selection,
          depth.spliced,
          genes,
          cells.group,
          groups.names.length,
        ),
      ),
    );
  });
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

export async function informativeOf(run: Run, attached: Attached): Promise<Informative> {
  const { informative, informativeSet, markers } = run.options;
  if ([informative?.length, informativeSet, markers].filter(Boolean).length > 1)
    throw new InputError("Choose the informative genes in one way: --informative, --informative-set or --markers.");
  if (markers !== undefined) return { source: "markers", genes: await markersOf(run, markers), unmatched: [] };
  if (informativeSet === undefined) return { source: "list", ...matchGenes(informative ?? [], run.engine.annotations) };
  const sets = await geneSetsOf(run, attached);
  return { source: "set", ...matchGenes(sets[setNamed(sets, informativeSet)].genes, run.engine.annotations) };
}

/** With no gene filtered or chosen, so that the graph favours neither set. */
function featuresOf(filtered: Run): Promise<GeneFeatures> {
  const run = filtered.with({
    minSharedCounts: 0,
    genes: undefined,
    topGenes: filtered.engine.annotations.genes.length,
  });
  return run.cached(["gene features"], async () => {
    const { preprocessed } = await wholeSample(run);
    const blocks = geneBlocks(run).map((genes) =>
      run.task(priority.checks, "geneFeatures", run.selection, preprocessed, genes),
    );
    return joinedFields(await Promise.all(blocks), featureNames);
  });
}

export async function matchingOf(run: Run, informative: Uint32Array): Promise<Matching> {
  const features = await featuresOf(run);
  const of = (genes: Uint32Array): GeneFeatures => ({
    spliced: picked(features.spliced, genes),
    unspliced: picked(features.unspliced, genes),
    r2: picked(features.r2, genes),
  });
  const { seed, seeds } = run.options;
  const controls = await Promise.all(
    range(seeds).map((replicate) =>
      run.task(priority.checks, "matchedControls", features, informative, seed, replicate),
    ),
  );
  return {
    informative: of(informative),
    controls: controls.map((drawn) => {
      const genes = joined(Uint32Array, drawn.sets);
      return { ...drawn, genes, ...of(genes) };
    }),
  };
}
