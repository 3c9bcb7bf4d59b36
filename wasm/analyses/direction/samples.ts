// What splitting cannot see: how far the samples keep to themselves.
import { picked, positionsWhere, range } from "../../model/arrays.js";
import { InputError, listed } from "../../model/errors.js";
import { cellsPerGroup, chooseGroups, type Groups, sampleGroups } from "../../model/groups.js";
import type { Contender } from "../../pipeline/contenders.js";
import { boxProbabilities } from "../../pipeline/results.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import type { Balancing, Samples } from "./results.js";

/** `codes` follows the analysed cells. Nothing unless those come from at least two samples. */
export function samplesOf({
  options,
  shared,
  cells,
}: Run): (Groups & { column: string; present: number[] }) | undefined {
  const found = sampleGroups(shared.annotations, options, cells.index);
  if (found) {
    const codes = cells.index.map((cell) => found.codes[cell]);
    return { ...found, column: found.column ?? "", codes, present: [...new Set(codes)].sort((a, b) => a - b) };
  }
  if (options.samples !== undefined)
    throw new InputError(`All analysed cells have the same ${listed([options.samples])} (--samples).`);
  return undefined;
}

export async function sampleChecks(run: Run, contenders: Contender[]): Promise<Samples | undefined> {
  const { core, options } = run;
  const samples = samplesOf(run);
  if (!samples) return undefined;
  const { column, codes, names } = samples;
  const share = core.sameLabelShare((await wholeSample(run)).preprocessed.neighbours, codes);
  const cells = cellsPerGroup(codes, names.length);
  const coherence = contenders.map(async (contender) => {
    const seeds = await Promise.all(range(options.seeds).map((replicate) => contender.seed(run, replicate)));
    const boxes = seeds.map(({ cell }) => core.quantilesByGroup(cell, codes, names.length, boxProbabilities));
    const median = core.mean(seeds.map(({ cell }) => core.quantile(cell, 0.5)));
    return [
      contender.name,
      { median, byGroup: names.map((_, sample) => core.meanByPosition(boxes.map((box) => box[sample]))) },
    ];
  });
  return {
    column,
    cells,
    sameSample: Float32Array.from(names, (_, sample) =>
      core.mean(
        picked(
          share,
          positionsWhere(codes, (code) => code === sample),
        ),
      ),
    ),
    sameSampleMean: core.mean(share),
    sameSampleExpected: core.mean(Float32Array.from(codes, (code) => (cells[code] - 1) / (codes.length - 1))),
    coherence: Object.fromEntries(await Promise.all(coherence)),
  };
}

export async function balancingOf(run: Run): Promise<Balancing> {
  const { ofCell, overlap } = (await wholeSample(run)).preprocessed.batches;
  const present = [...new Set(ofCell)];
  const shares = present.flatMap((a, at) => present.slice(0, at).map((b) => Math.max(overlap[a][b], overlap[b][a])));
  return {
    column: chooseGroups(run.shared.annotations, run.options.batch).column ?? "",
    balanced: run.core.mean(Float32Array.from(ofCell, (batch) => overlap[batch][batch])),
    pairs: shares.length,
    apart: shares.filter((share) => share < 0.5).length,
  };
}
