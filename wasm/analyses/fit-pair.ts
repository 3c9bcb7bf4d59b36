// The coherence of two outside fits, with no counts at hand.
import { type Annotations, restricted } from "../model/annotations.js";
import { picked, positionsWhere } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { perLayer } from "../model/layers.js";
import { chooseMap } from "../model/maps.js";
import { withDefaults } from "../model/option-table.js";
import { type Options, optionTable } from "../model/options.js";
import type { InputFile } from "../model/recipe.js";
import { aligned, comparedFits, requireTwoFits } from "../pipeline/aligned.js";
import { nullPairings } from "../pipeline/halves.js";
import { restrictedMap } from "../pipeline/map.js";
import { requireMethodName } from "../pipeline/outside.js";
import type { Results } from "../pipeline/results.js";
import { Run } from "../pipeline/run.js";
import { priority } from "../pipeline/step.js";
import type { Tasks } from "../pipeline/tasks.js";
import type { OutsideFit } from "../read/outside-fit.js";
import { Cache } from "../runtime/cache.js";
import { instantiate } from "../runtime/core.js";
import { type Platform, Pool } from "../runtime/pool.js";
import { combined } from "./coherence/seeds.js";
import { noFindings } from "./list.js";

export interface PairOptions extends Partial<Pick<Options, "externalGenes" | "groups" | "seed">> {
  name?: string;
}

export interface ScoredPair {
  results: Results;
  /** The cells that both fits have, in the order of the first. */
  cellNames: string[];
}

function requireHalves([first, second]: OutsideFit[], paths: string[]): void {
  if (!first.mark || !second.mark) return;
  const [a, b] = [first.mark, second.mark].map((mark) =>
    JSON.stringify({ ...mark, path: mark.path.replace(/half-\d/, "") }),
  );
  if (a !== b || first.mark.path === second.mark.path)
    throw new InputError(
      `${listed(paths)} are fits of ${listed([first.mark.path, second.mark.path])}, which are not the two halves of one split.`,
    );
}

function sharedAnnotations([first, second]: OutsideFit[], paths: string[]): Annotations {
  const inSecond = new Set(second.cells);
  const cells = positionsWhere(
    first.cells.map((name) => Number(inSecond.has(name))),
    Boolean,
  );
  if (2 * cells.length < Math.min(first.cells.length, second.cells.length))
    throw new InputError(
      `${listed(paths)} share only ${cells.length} cells, by name: one has ${listed(first.cells.slice(0, 2))}, the other ${listed(second.cells.slice(0, 2))}.`,
    );
  const genes = [...new Set([...first.genes, ...second.genes])];
  if (genes.length === first.genes.length + second.genes.length)
    throw new InputError(
      `${listed(paths)} share no gene, by name: one has ${listed(first.genes.slice(0, 2))}, the other ${listed(second.genes.slice(0, 2))}.`,
    );
  return restricted({ ...first, genes, simulated: false }, cells, Uint32Array.from(genes.keys()));
}

function resultsOf(run: Run, name: string, fits: OutsideFit[], paths: string[]): Results {
  const { core, shared, cells } = run;
  const { annotations, input } = shared;
  const halves = fits.map((fit, side) => aligned(run, cells.index, fit, paths[side]));
  const locals = fits.flatMap(({ values, neighbours }, side) =>
    neighbours ? [picked(core.localCoherence(values, neighbours), halves[side].rows)] : [],
  );
  const embedding = annotations.embeddings.find((own) => own.name === chooseMap(annotations, undefined));
  return {
    version: VELOSPLIT_VERSION,
    options: run.options,
    methods: [name],
    fitsOnly: true,
    input,
    geneNames: annotations.genes,
    unmatchedGenes: [],
    groups: run.groups,
    leftOut: run.leftOut,
    findings: {
      ...noFindings(cells),
      map: embedding && restrictedMap(embedding, cells.index),
      coherence: {
        [name]: combined(run, [comparedFits(core, halves, nullPairings(core, cells.group, run.options.seed, 0))]),
      },
      outside: {
        [name]: {
          rules: [...new Set(fits.map(({ rule }) => rule))],
          lackingCells: fits[0].cells.length + fits[1].cells.length - 2 * input.cells,
          local: locals.length > 0 ? run.measure(core.meanByPosition(locals)) : undefined,
        },
      },
    },
    complete: true,
  };
}

export async function scoreFitPair(
  platform: Platform,
  files: InputFile[],
  { name = "external", ...given }: PairOptions,
  signal = new AbortController().signal,
): Promise<ScoredPair> {
  requireMethodName(name, []);
  const options = withDefaults(optionTable, { ...given, only: ["coherence"], seeds: 1, minDepth: 0 });
  if (files.length !== 2) throw new InputError(`Coherence needs two .h5ad files, not ${files.length}.`);
  const [pool, stop] = [new Pool<Tasks>(platform, 2), new AbortController()];
  try {
    const urgency = { priority: priority.request, signal: AbortSignal.any([signal, stop.signal]) };
    const [core, ...fits] = await Promise.all([
      instantiate(platform.module),
      ...files.map((file) => pool.run(urgency, "readOutsideFit", file, options.externalGenes, { context: true })),
    ]);
    const paths = files.map(({ path }) => path);
    requireHalves(fits, paths);
    requireTwoFits(fits, paths);
    const annotations = sharedAnnotations(fits, paths);
    const [cells, genes] = [annotations.cells.length, annotations.genes.length];
    const input = {
      cells,
      genes,
      totals: perLayer(() => Number.NaN),
      checksum: fits[0].mark?.checksum ?? "",
      simulated: false,
      ambiguous: [],
      rounded: false,
    };
    const shared = {
      core,
      pool,
      memory: platform.memory,
      cache: new Cache(core.hashOf, 0),
      input,
      annotations,
      depth: perLayer(() => new Float32Array(cells).fill(1)),
    };
    return { results: resultsOf(new Run(shared, options, signal), name, fits, paths), cellNames: annotations.cells };
  } finally {
    stop.abort();
    pool.close();
  }
}
