import { chunks, picked, positionsWhere } from "../arrays.js";
import { wholeFit, wholeSample } from "./fit.js";
import { priority, type Report, type Run } from "./run.js";

const genesPerBootstrap = 48;
const fields = ["gammaLow", "gammaHigh", "rising", "falling"] as const;

/** Bootstraps every fitted gene under the first method, the velocity genes first. */
export async function intervalsStage(run: Run, report: Report): Promise<void> {
  const { core, options } = run;
  const { seed, resamples } = options;
  const method = run.method(options.methods[0]);
  const { preprocessed } = await wholeSample(run);
  const { used, gamma } = (await wholeFit(run, options.methods[0])).slopes;
  const blank = (): Float32Array => new Float32Array(used.length).fill(Number.NaN);
  const found = { gammaLow: blank(), gammaHigh: blank(), rising: blank(), falling: blank() };
  const usedPositions = positionsWhere(used, Boolean);
  const medianOverUsed = (values: Float32Array): number => core.quantile(picked(values, usedPositions), 0.5);

  const bootstrap = async (positions: Uint32Array, order: number): Promise<void> => {
    const genes = positions.map((at) => preprocessed.genes[at]);
    const block = await run.cached(["intervals", method, seed, resamples, genes[0]], () =>
      run.task(order, "bootstrap", run.selection, preprocessed, genes, method, { seed, resamples }, false),
    );
    for (const field of fields) {
      positions.forEach((position, at) => {
        found[field][position] = block[field][at];
      });
    }
    report(positions.length / used.length, (findings) => {
      findings.intervals = {
        ...found,
        medianRelativeWidth: medianOverUsed(
          gamma.map((slope, at) => (found.gammaHigh[at] - found.gammaLow[at]) / slope),
        ),
        medianSigned: medianOverUsed(found.rising.map((rising, at) => rising + found.falling[at])),
      };
    });
  };
  await Promise.all([
    ...chunks(usedPositions, genesPerBootstrap).map((positions) => bootstrap(positions, priority.intervals)),
    ...chunks(
      positionsWhere(used, (flag) => !flag),
      genesPerBootstrap,
    ).map((positions) => bootstrap(positions, priority.otherGenes)),
  ]);
}
