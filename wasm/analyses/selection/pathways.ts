// Genes ranked by how smoothly they change along a method's flow, and the gene sets that gather at the top.
import { joined, picked, positionsWhere, range } from "../../model/arrays.js";
import { InputError } from "../../model/errors.js";
import { geneFinder } from "../../model/gene-list.js";
import { groupNamed } from "../../model/groups.js";
import { geneBlocks } from "../../model/method-traits.js";
import type { Attached } from "../../model/recipe.js";
import { hasInformative } from "../../model/selection-options.js";
import { geneSetsOf, setNamed } from "../../pipeline/attachments.js";
import { asFailure, type Contender } from "../../pipeline/contenders.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import { priority, step, type Work } from "../../pipeline/step.js";
import type { GeneSet } from "../../read/gene-sets.js";
import type { Chain, Directed, Prepared } from "../../runtime/core.js";
import type { Advance } from "../analysis.js";
import { informativeOf } from "./informative.js";
import type { Enriched, Pathways } from "./results.js";

const setSizes = { least: 10, most: 500 };
const enrichmentTasks = 8;

export function scoredCells(run: Run): Uint32Array {
  const { pathwayGroup } = run.options;
  return pathwayGroup === undefined
    ? Uint32Array.from(run.cells.index.keys())
    : run.cellsOfGroup(groupNamed(run.groups, pathwayGroup));
}

interface Scoring {
  sample: Prepared;
  /** The fit that gives the transitions, and the cells that it is followed among. */
  fit: Directed;
  cells: Uint32Array;
  genes: Uint32Array;
  attached: Attached;
  seed: number;
}

async function rankedGenes(
  work: Work,
  { sample, genes: fitted }: Scoring,
  chain: Chain,
): Promise<Pick<Enriched, "genes" | "laplacian">> {
  const { spliced } = sample.preprocessed.depth;
  const blocks = geneBlocks(fitted, spliced.length).map((genes) =>
    work.task(priority.checks, "laplacianScores", sample.selection, spliced, genes, chain),
  );
  const scores = joined(Float32Array, await Promise.all(blocks));
  const order = positionsWhere(scores, (score) => score > 0).sort((a, b) => scores[a] - scores[b] || a - b);
  return { genes: order.map((at) => fitted[at]), laplacian: picked(scores, order) };
}

async function enrichment(
  work: Work,
  { genes, laplacian }: Pick<Enriched, "genes" | "laplacian">,
  sets: number[][],
  seed: number,
) {
  const rankOf = new Map(Array.from(genes, (gene, rank) => [gene, rank]));
  const tested = sets
    .map((members, set) => ({ set, ranks: Uint32Array.from(members.flatMap((gene) => rankOf.get(gene) ?? [])).sort() }))
    .filter(({ ranks: { length } }) => length >= setSizes.least && length <= setSizes.most && length < genes.length);
  if (tested.length === 0)
    throw new InputError(
      `No gene set has ${setSizes.least} to ${setSizes.most} of the ${genes.length} scored genes. Are the sets for this species, and named by symbol or id as the counts are?`,
    );
  // Sets of one size share their random sets. Sizes are dealt out in turn, since large ones take longest.
  const sizes = [...new Set(tested.map(({ ranks }) => ranks.length))].sort((a, b) => b - a);
  const shares = range(enrichmentTasks).map((task) =>
    sizes
      .filter((_, at) => at % enrichmentTasks === task)
      .map((size) => tested.filter(({ ranks }) => ranks.length === size)),
  );
  const weights = laplacian.map((score) => 1 / score);
  const found = await Promise.all(
    shares.map((share) =>
      work.task(
        priority.checks,
        "enrich",
        weights,
        share.map((ofSize) => ofSize.map(({ ranks }) => ranks)),
        seed,
      ),
    ),
  );
  const inOrder = shares.flat(2);
  const rows = found
    .flat()
    .map((row, at) => ({ ...row, ...inOrder[at] }))
    .sort((a, b) => a.p - b.p || b.normalised - a.normalised || a.set - b.set);
  let end = 0;
  return {
    set: Uint32Array.from(rows, ({ set }) => set),
    size: Uint32Array.from(rows, ({ ranks }) => ranks.length),
    score: Float32Array.from(rows, ({ score }) => score),
    normalised: Float32Array.from(rows, ({ normalised }) => normalised),
    p: Float32Array.from(rows, ({ p }) => p),
    adjusted: Float32Array.from(work.core.adjustedP(Float64Array.from(rows, ({ p }) => p))),
    leadingStart: Uint32Array.from([0, ...rows.map(({ leading }) => leading)], (length) => {
      end += length;
      return end;
    }),
    leadingGenes: joined(
      Uint32Array,
      rows.map(({ ranks, leading }) => ranks.subarray(0, leading).map((rank) => genes[rank])),
    ),
  };
}

const scoredPathways = step(async (work, scoring: Scoring): Promise<Omit<Enriched, "transitions">> => {
  const transitions = await work.task(priority.checks, "transitionMatrix", scoring.fit);
  const chain = await work.task(priority.checks, "chainAmong", transitions, scoring.cells);
  const ranked = await rankedGenes(work, scoring, chain);
  const find = geneFinder(work.shared.annotations);
  const sets = (await geneSetsOf(work, scoring.attached)).map(({ genes }) => [...new Set(genes.flatMap(find))]);
  const enriched = await enrichment(work, ranked, sets, scoring.seed);
  const { cells, effectiveCells, settled } = chain;
  return { cells: cells.length, effectiveCells, settled, ...ranked, ...enriched };
});

/** The transitions come from `directing`, and the genes to score from the ordinary fit. */
async function enriched(run: Run, directing: Run, contender: Contender, { geneSets }: Attached): Promise<Enriched> {
  const [ordinary, directed] = await Promise.all([contender.whole(run), contender.whole(directing)]);
  if (!ordinary || !directed)
    throw new InputError(`It has no fit on whole counts${ordinary ? " of the informative genes" : ""}.`);
  const lacking = new Set(directed.lacking);
  const found = await scoredPathways(run, {
    sample: await wholeSample(run),
    fit: directed.directed,
    cells: scoredCells(run).filter((cell) => !lacking.has(cell)),
    genes: ordinary.fitted,
    attached: { geneSets },
    seed: run.options.seed,
  });
  return { transitions: directing.scope.cut ? "informative" : "ordinary", ...found };
}

function markedSets({ options }: Run, sets: GeneSet[]): Pathways["sets"] {
  const marked: Pathways["sets"] = sets.map(({ name, id }) => ({ name, id }));
  for (const control of ["positive", "negative"] as const) {
    for (const set of (options[control] ?? []).map((wanted) => marked[setNamed(sets, wanted)])) {
      if (set.control && set.control !== control)
        throw new InputError(`"${set.name}" cannot be both a positive and a negative control.`);
      set.control = control;
    }
  }
  return marked;
}

export async function pathwaysStage(
  run: Run,
  contenders: Contender[],
  attached: Attached,
  advance: Advance,
): Promise<void> {
  const sets = markedSets(run, await geneSetsOf(run, attached));
  const directing = hasInformative(run.options)
    ? run.cutTo("informative", (await informativeOf(run, attached)).genes)
    : run;
  const found = await Promise.all(
    contenders.map(async (contender) => {
      const result = await enriched(run, directing, contender, attached).catch(asFailure);
      advance(0.99 / contenders.length);
      return [contender.name, result];
    }),
  );
  advance(0.01, (findings) => {
    findings.pathways = { sets, byMethod: Object.fromEntries(found) };
  });
}
