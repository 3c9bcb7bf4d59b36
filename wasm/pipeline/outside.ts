// A method that another program ran on the files of `split`.

import { joined, range } from "../model/arrays.js";
import { InputError, listed } from "../model/errors.js";
import { geneBlocks } from "../model/method-traits.js";
import type { Options } from "../model/options.js";
import type { InputFile } from "../model/recipe.js";
import type { GeneRule } from "../model/selection-options.js";
import { halfPath, wholePath } from "../model/split-mark.js";
import type { FitParts, OutsideFit } from "../read/outside-fit.js";
import type { Field, Prepared, Velocities } from "../runtime/core.js";
import { type Aligned, aligned, comparedFits, requireTwoFits, withMissing } from "./aligned.js";
import { type Contender, type WholeFit, WrongFit } from "./contenders.js";
import { directed, fewestVelocityGenes } from "./fit.js";
import { nullPairings, type SeedResult } from "./halves.js";
import { asPoints } from "./map.js";
import type { CellMap, OutsideSummary } from "./results.js";
import { type Cut, type Run, wholeSample } from "./run.js";
import { priority, step, type Work } from "./step.js";
import { twinCount } from "./twins.js";
import { withGenes } from "./velocities.js";

/** It becomes part of column names and keys. */
export function requireMethodName(name: string, taken: readonly string[]): void {
  if (!/^\p{L}[\p{L}\p{N}._+-]{0,39}$/u.test(name) || name in Object.prototype)
    throw new InputError(
      `An outside method cannot be named ${listed([name])}. Use up to 40 letters, digits and hyphens, starting with a letter.`,
    );
  if (taken.includes(name))
    throw new InputError(
      `The outside method ${listed([name])} has the name of a chosen built-in one (--methods). Name it otherwise.`,
    );
}

/** One file of an outside method, with what `split` must have made it from. */
interface FitFile {
  file: InputFile;
  /** Where `split` put its counts. */
  path: string;
  cells: Uint32Array;
  cut?: Cut;
  excludedGenes?: Uint32Array;
  options: Pick<Options, "externalGenes" | "seed" | "dispersion">;
}

function requireMark(
  { shared }: Work,
  { file, path, cut, excludedGenes, options }: FitFile,
  { mark }: OutsideFit,
  { genes }: Aligned,
): void {
  const wrong = (what: string): never => {
    throw new WrongFit(`${file.path}: ${what}`);
  };
  if (mark && mark.checksum !== shared.input.checksum)
    wrong("It was split from other counts. Give the same input, read the same way, as to split.");
  if (mark && mark.path !== path) wrong(`It is a fit of ${listed([mark.path])}, not of ${path}.`);
  if (mark && !path.startsWith("whole") && (mark.seed !== options.seed || mark.dispersion !== options.dispersion))
    wrong(
      `It was split with the random seed ${Number(mark.seed)} and the dispersion ${listed([mark.dispersion])}. Analyse with the same (--seed, --dispersion).`,
    );
  if (excludedGenes?.some((gene) => genes.includes(gene)))
    wrong("It has genes that this analysis excludes. Give split and analyze the same (--exclude-genes).");
  const allowed = new Set(cut?.genes);
  if (cut && genes.some((gene) => !allowed.has(gene)))
    wrong(`Its genes are not this analysis's ${cut.subset} genes. Give split and analyze the same options.`);
}

async function readFit(work: Work, source: FitFile, parts: FitParts = {}): Promise<Aligned & { fit: OutsideFit }> {
  const fit = await work.task(priority.checks, "readOutsideFit", source.file, source.options.externalGenes, parts);
  const found = aligned(work, source.cells, fit, source.file.path);
  requireMark(work, source, fit, found);
  return { ...found, fit };
}

/** Stands in for the Ms of a fit that has none. */
async function smoothedSpliced(work: Work, sample: Prepared, genes: Uint32Array, cells: number): Promise<Float32Array> {
  const blocks = geneBlocks(genes, cells).map(async (block) => {
    const { moments } = await work.task(priority.checks, "blockLayers", sample, block, new Float32Array(block.length));
    return moments.spliced;
  });
  return joined(Float32Array, await Promise.all(blocks));
}

export async function onOurGraph(
  work: Work,
  sample: Prepared,
  { fit, genes, rows, lacking, velocities: read }: Aligned & { fit: OutsideFit },
  name: string,
): Promise<WholeFit> {
  const velocities: Velocities =
    fit.ms && lacking.length === 0
      ? read
      : { ...read, ms: await smoothedSpliced(work, sample, read.genes, rows.length) };
  const flagged = new Set(genes.filter((_, at) => fit.rule !== "finite" || (fit.flags?.[at] ?? 1) === 1));
  const drawn = withGenes(velocities, (gene) => flagged.has(gene));
  if (drawn.genes.length < fewestVelocityGenes)
    throw new InputError(
      `${name} has only ${drawn.genes.length} velocity genes, and a direction needs ${fewestVelocityGenes}.`,
    );
  // scVelo compares square roots for its stochastic model alone, and so does that model here.
  const method = { name: fit.mode === "stochastic" ? "stochastic" : "steady-state", minR2: 0, training: undefined };
  return { velocities, directed: directed(sample, drawn, method), fitted: Uint32Array.from(genes).sort(), lacking };
}

interface Read {
  rules: GeneRule[];
  lackingCells: number;
}

const outsideHalves = step(
  async (
    work,
    { name, files, pairings }: { name: string; files: FitFile[]; pairings: Uint32Array[] },
  ): Promise<SeedResult & Read> => {
    const halves = await Promise.all(files.map((file) => readFit(work, file)));
    const fits = halves.map(({ fit }) => fit);
    const paths = files.map(({ path }) => `${name}: ${path}`);
    requireTwoFits(fits, paths);
    return {
      ...comparedFits(work.core, halves, pairings),
      rules: fits.map(({ rule }) => rule),
      lackingCells: Math.max(...halves.map(({ lacking }) => lacking.length)),
    };
  },
);

const outsideWhole = step(
  async (work, { name, file, sample }: { name: string; file: FitFile; sample: Prepared }): Promise<WholeFit & Read> => {
    const found = await readFit(work, file, { ms: true });
    const whole = await onOurGraph(work, sample, found, `${name}: ${file.path}`);
    return { ...whole, rules: [found.fit.rule], lackingCells: found.lacking.length };
  },
);

const outsideTwin = step(async (work, file: FitFile) => (await readFit(work, file)).velocities);

export class OutsideMethod implements Contender {
  readonly cost = () => 0.2;
  readonly twinSplits: number;

  constructor(
    readonly name: string,
    private readonly files: InputFile[],
    { options }: Run,
  ) {
    requireMethodName(name, options.methods);
    this.twinSplits = Number([0, 1].every((side) => this.fileAt(halfPath(0, side, undefined, 0))));
    const lacking = range(2 * options.seeds)
      .map((at) => halfPath(at >> 1, at % 2))
      .filter((path) => !this.fileAt(path));
    if (lacking.length > 0)
      throw new InputError(
        `The fits of ${listed([name])} lack ${listed(lacking, 2)}. Each of the ${options.seeds} seeds (--seeds) needs both halves, named as split names them.`,
      );
  }

  async seed(run: Run, replicate: number): Promise<SeedResult & Read> {
    const { cut, twin } = run.scope;
    const files = [0, 1].map((side) => this.fitFile(run, halfPath(replicate, side, cut?.subset, twin?.replicate)));
    const pairings = nullPairings(run.core, run.cells.group, run.options.seed, replicate);
    return outsideHalves(run, { name: this.name, files, pairings });
  }

  async whole(run: Run): Promise<(WholeFit & Read) | undefined> {
    const path = wholePath(run.scope.cut?.subset);
    if (!this.fileAt(path)) return undefined;
    return outsideWhole(run, { name: this.name, file: this.fitFile(run, path), sample: await wholeSample(run) });
  }

  async twins(run: Run): Promise<Velocities[] | undefined> {
    const paths = range(twinCount)
      .map((twin) => wholePath(undefined, twin))
      .filter((path) => this.fileAt(path));
    return paths.length > 0 ? Promise.all(paths.map((path) => outsideTwin(run, this.fitFile(run, path)))) : undefined;
  }

  async field(run: Run, map: Promise<CellMap>): Promise<Field | undefined> {
    const [whole, shown] = await Promise.all([this.whole(run), map]);
    return whole && run.cachedTask(priority.checks, "field", whole.directed, asPoints(shown), false);
  }

  async summary(run: Run, map: Promise<CellMap>): Promise<OutsideSummary> {
    const [whole, ...seeds] = await Promise.all([
      this.whole(run),
      ...range(run.options.seeds).map((replicate) => this.seed(run, replicate)),
    ]);
    const all = [...seeds, ...(whole ? [whole] : [])];
    const read = {
      rules: [...new Set(all.flatMap(({ rules }) => rules))],
      lackingCells: Math.max(...all.map(({ lackingCells }) => lackingCells)),
    };
    const field = await this.field(run, map);
    if (!whole || !field) return read;
    const { grid, localCoherence } = field;
    return {
      ...read,
      usedGenes: whole.velocities.genes.length,
      grid,
      local: run.measure(withMissing(localCoherence, whole.lacking)),
    };
  }

  private fileAt(path: string): InputFile | undefined {
    const found = this.files.filter((file) => `/${file.path}`.endsWith(`/${path}`));
    if (found.length > 1)
      throw new WrongFit(
        `${listed(
          found.map((file) => file.path),
          2,
        )} could each be a fit of ${listed([this.name])}. Give the folder of one method.`,
      );
    return found[0];
  }

  private fitFile(
    { cells, scope, excluded, options: { externalGenes, seed, dispersion } }: Run,
    path: string,
  ): FitFile {
    const file = this.fileAt(path);
    if (!file) throw new InputError(`Its fits lack ${path}.`);
    return {
      file,
      path,
      cells: cells.index,
      cut: scope.cut,
      excludedGenes: excluded?.genes,
      options: { externalGenes, seed, dispersion },
    };
  }
}
