// A method that another program ran on the files of `split`.

import { joined, range } from "../../arrays.js";
import type { Field, Velocities } from "../../core/fit.js";
import { InputError, listed } from "../../errors.js";
import type { InputFile } from "../../input/entries.js";
import type { FitParts, GeneRule, OutsideFit } from "../../input/outside-fit.js";
import { halfPath, wholePath } from "../../io/h5ad/split-mark.js";
import type { SeedResult } from "../coherence.js";
import { fewestVelocityGenes, wholeSample } from "../fit.js";
import { geneBlocks } from "../method-traits.js";
import type { CellMap } from "../results.js";
import { priority, type Run } from "../run.js";
import { twinCount } from "../signal/twins.js";
import { withGenes } from "../velocities.js";
import { type Aligned, aligned, comparedFits, requireTwoFits, withMissing } from "./aligned.js";
import { fileKey } from "./attachments.js";
import { type Contender, type WholeFit, WrongFit } from "./contenders.js";
import type { OutsideSummary } from "./results.js";

/** It becomes part of column names and keys. */
export function requireMethodName(name: string, taken: readonly string[]): void {
  if (!/^\p{L}[\p{L}\p{N}._+-]{0,39}$/u.test(name) || name in Object.prototype)
    throw new InputError(
      `An outside method cannot be named ${listed([name])}. Use up to 40 letters, digits and hyphens, starting with a letter.`,
    );
  if (taken.includes(name))
    throw new InputError(`The outside method ${listed([name])} has the name of one of --methods. Name it otherwise.`);
}

function requireMark(
  { engine, options, cut }: Run,
  { mark }: OutsideFit,
  { genes }: Aligned,
  path: string,
  file: InputFile,
): void {
  const wrong = (what: string): never => {
    throw new WrongFit(`${file.path}: ${what}`);
  };
  if (mark && mark.checksum !== engine.input.checksum)
    wrong("It was split from other counts. Give the same input, read the same way, as to split.");
  if (mark && mark.path !== path) wrong(`It is a fit of ${listed([mark.path])}, not of ${path}.`);
  if (mark && !path.startsWith("whole") && (mark.seed !== options.seed || mark.dispersion !== options.dispersion))
    wrong(
      `It was split with --seed ${Number(mark.seed)} and --dispersion ${listed([mark.dispersion])}. Analyse with the same.`,
    );
  const allowed = new Set(cut?.genes);
  if (cut && genes.some((gene) => !allowed.has(gene)))
    wrong(`Its genes are not this analysis's ${cut.subset} genes. Give split and analyze the same options.`);
}

/** Stands in for the Ms of a fit that has none. */
async function smoothedSpliced(run: Run, genes: Uint32Array): Promise<Float32Array> {
  const { preprocessed } = await wholeSample(run);
  const blocks = geneBlocks(genes, run.cells.index.length).map(async (block) => {
    const layers = await run.task(
      priority.checks,
      "blockLayers",
      run.selection,
      preprocessed,
      block,
      new Float32Array(block.length),
    );
    return layers.moments.spliced;
  });
  return joined(Float32Array, await Promise.all(blocks));
}

export async function onOurGraph(
  run: Run,
  fit: OutsideFit,
  { genes, lacking, velocities: read }: Aligned,
  name: string,
): Promise<WholeFit> {
  const velocities: Velocities =
    fit.ms && lacking.length === 0 ? read : { ...read, ms: await smoothedSpliced(run, read.genes) };
  const flagged = new Set(genes.filter((_, at) => fit.rule !== "finite" || (fit.flags?.[at] ?? 1) === 1));
  const drawn = withGenes(velocities, (gene) => flagged.has(gene));
  if (drawn.genes.length < fewestVelocityGenes)
    throw new InputError(
      `${name} has only ${drawn.genes.length} velocity genes, and a direction needs ${fewestVelocityGenes}.`,
    );
  // scVelo compares square roots for its stochastic model alone, and so does that model here.
  const conventions = run.method(fit.mode === "stochastic" ? "stochastic" : "steady-state");
  const { neighbours } = (await wholeSample(run)).preprocessed;
  return { velocities, directed: [drawn, neighbours, conventions], fitted: Uint32Array.from(genes).sort(), lacking };
}

interface Read {
  rules: GeneRule[];
  lackingCells: number;
}

export class OutsideMethod implements Contender {
  readonly cost = () => 0.2;
  readonly key: () => unknown;
  readonly twinSplits: number;

  constructor(
    readonly name: string,
    private readonly files: InputFile[],
    { options }: Run,
  ) {
    requireMethodName(name, options.methods);
    this.key = () => [files.map(fileKey), options.externalGenes, options.seed, options.dispersion];
    this.twinSplits = Number([0, 1].every((side) => this.fileAt(halfPath(0, side, undefined, 0))));
    const lacking = range(2 * options.seeds)
      .map((at) => halfPath(at >> 1, at % 2))
      .filter((path) => !this.fileAt(path));
    if (lacking.length > 0)
      throw new InputError(
        `The fits of ${listed([name])} lack ${listed(lacking, 2)}. Each of the ${options.seeds} seeds (--seeds) needs both halves, named as split names them.`,
      );
  }

  seed(run: Run, replicate: number): Promise<SeedResult & Read> {
    return run.cached(["outside seed", this.key(), replicate, run.groups.column], async () => {
      const paths = [0, 1].map((side) => halfPath(replicate, side, run.cut?.subset, run.selection.twin?.replicate));
      const halves = await Promise.all(paths.map((path) => this.read(run, path, {})));
      const fits = halves.map(({ fit }) => fit);
      requireTwoFits(
        fits,
        paths.map((path) => `${this.name}: ${path}`),
      );
      return {
        ...comparedFits(run, halves, replicate),
        rules: fits.map(({ rule }) => rule),
        lackingCells: Math.max(...halves.map(({ lacking }) => lacking.length)),
      };
    });
  }

  async whole(run: Run): Promise<(WholeFit & Read) | undefined> {
    const path = wholePath(run.cut?.subset);
    if (!this.fileAt(path)) return undefined;
    return run.cached(["outside fit", this.key()], async () => {
      const { fit, ...found } = await this.read(run, path, { ms: true });
      return {
        ...(await onOurGraph(run, fit, found, `${this.name}: ${path}`)),
        rules: [fit.rule],
        lackingCells: found.lacking.length,
      };
    });
  }

  async twins(run: Run): Promise<Velocities[] | undefined> {
    const paths = range(twinCount)
      .map((twin) => wholePath(undefined, twin))
      .filter((path) => this.fileAt(path));
    if (paths.length === 0) return undefined;
    return run.cached(["outside twins", this.key()], () =>
      Promise.all(paths.map(async (path) => (await this.read(run, path, {})).velocities)),
    );
  }

  async field(run: Run, map: Promise<CellMap>): Promise<Field | undefined> {
    const [whole, { name, coordinates }] = await Promise.all([this.whole(run), map]);
    if (!whole) return undefined;
    const [velocities, neighbours, method] = whole.directed;
    return run.cached(["outside field", this.key(), name], () =>
      run.task(priority.checks, "field", velocities, neighbours, { dimensions: 2, coordinates }, method, false),
    );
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

  private async read(run: Run, path: string, parts: FitParts): Promise<Aligned & { fit: OutsideFit }> {
    const file = this.fileAt(path);
    if (!file) throw new InputError(`Its fits lack ${path}.`);
    const fit = await run.task(priority.checks, "readOutsideFit", file, run.options.externalGenes, parts);
    const found = aligned(run, fit, file.path);
    requireMark(run, fit, found, path, file);
    return { ...found, fit };
  }
}
