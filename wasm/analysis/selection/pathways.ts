// Genes ranked by how smoothly they change along a method's flow, and the gene sets that gather at the top.
import { joined, picked, positionsWhere, range } from "../../arrays.js";
import type { Chain } from "../../core/selection.js";
import { InputError } from "../../errors.js";
import type { GeneSet } from "../../input/gene-sets.js";
import { geneFinder } from "../../io/gene-list.js";
import { wholeSample } from "../fit.js";
import { groupNamed } from "../groups.js";
import { geneBlocks } from "../method-traits.js";
import { priority, type Report, type Run } from "../run.js";
import { type Attached, fileKey, geneSetsOf, setNamed } from "./attachments.js";
import { asFailure, type Contender } from "./contenders.js";
import { informativeOf } from "./informative.js";
import { hasInformative } from "./options.js";
import type { Enriched, Pathways } from "./results.js";

const setSizes = { least: 10, most: 500 };
const enrichmentTasks = 8;

export function scoredCells(run: Run): Uint32Array {
  const { pathwayGroup } = run.options;
  return pathwayGroup === undefined
    ? Uint32Array.from(run.cells.index.keys())
    : run.cellsOfGroup(groupNamed(run.groups, pathwayGroup));
}

async function rankedGenes(
  run: Run,
  fitted: Uint32Array,
  chain: Chain,
): Promise<Pick<Enriched, "genes" | "laplacian">> {
  const { depth } = (await wholeSample(run)).preprocessed;
  const blocks = geneBlocks(fitted, run.cells.index.length).map((genes) =>
    run.task(priority.checks, "laplacianScores", run.selection, depth.spliced, genes, chain),
  );
  const scores = joined(Float32Array, await Promise.all(blocks));
  const order = positionsWhere(scores, (score) => score > 0).sort((a, b) => scores[a] - scores[b] || a - b);
  return { genes: order.map((at) => fitted[at]), laplacian: picked(scores, order) };
}

async function enrichment(run: Run, { genes, laplacian }: Pick<Enriched, "genes" | "laplacian">, sets: number[][]) {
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
      run.task(
        priority.checks,
        "enrich",
        weights,
        share.map((ofSize) => ofSize.map(({ ranks }) => ranks)),
        run.options.seed,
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
    adjusted: Float32Array.from(run.core.adjustedP(Float64Array.from(rows, ({ p }) => p))),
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

/** The transitions come from `directing`, and the genes to score from the ordinary fit. */
async function enriched(run: Run, directing: Run, contender: Contender, sets: number[][]): Promise<Enriched> {
  const [ordinary, directed] = await Promise.all([contender.whole(run), contender.whole(directing)]);
  if (!ordinary || !directed)
    throw new InputError(`It has no fit on whole counts${ordinary ? " of the informative genes" : ""}.`);
  const transitions = await run.task(priority.checks, "transitionMatrix", ...directed.directed);
  const lacking = new Set(directed.lacking);
  const chain = await run.task(
    priority.checks,
    "chainAmong",
    transitions,
    scoredCells(run).filter((cell) => !lacking.has(cell)),
  );
  const ranked = await rankedGenes(run, ordinary.fitted, chain);
  return {
    transitions: directing.cut ? "informative" : "ordinary",
    cells: chain.cells.length,
    effectiveCells: chain.effectiveCells,
    ...ranked,
    ...(await enrichment(run, ranked, sets)),
  };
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
  report: Report,
): Promise<void> {
  const { options, engine, groups } = run;
  const listed = await geneSetsOf(run, attached);
  const sets = markedSets(run, listed);
  const directing = hasInformative(options)
    ? run.cutTo("informative", (await informativeOf(run, attached)).genes)
    : run;
  const inputs = [attached.geneSets?.map(fileKey), groups.column, options.pathwayGroup, options.minR2, options.seed];
  let members: number[][] | undefined;
  const membersOf = (): number[][] => {
    const find = geneFinder(engine.annotations);
    return listed.map(({ genes }) => [...new Set(genes.flatMap(find))]);
  };
  const found = await Promise.all(
    contenders.map(async (contender) => {
      const result = await directing
        .cached(["pathways", contender.key(directing), inputs], () => {
          members ??= membersOf();
          return enriched(run, directing, contender, members);
        })
        .catch(asFailure);
      report(0.99 / contenders.length);
      return [contender.name, result];
    }),
  );
  report(0.01, (findings) => {
    findings.pathways = { sets, byMethod: Object.fromEntries(found) };
  });
}
