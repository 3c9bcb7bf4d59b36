import { open, simulate } from "velosplit";
import { scratch } from "./files.js";
import { cosine, median, range, spearman, sum } from "./numbers.js";

/** A simulated file, and a function that scores one method's fit of it against the truth. */
export async function withTruth(options) {
  const path = scratch("simulated.h5ad");
  await simulate({ ...options, out: path });
  const h5 = await import("h5wasm/node");
  await h5.ready;
  const file = new h5.File(path, "r");
  const [time, velocity] = ["obs/true_time", "layers/true_velocity"].map((name) => file.get(name).value);
  file.close();
  const data = await open(path);
  const score = async (method, more) => {
    const fit = await data.fit({ methods: [method], map: "pca", ...more });
    const [cells, own] = [fit.cells.length, []];
    for await (const block of fit.blocks()) {
      for (const row of range(block.velocity.length / cells))
        own.push(block.velocity.subarray(row * cells, (row + 1) * cells));
    }
    const used = range(own.length).filter((at) => fit.slopes.used[at]);
    const cosines = range(cells).map((cell) =>
      cosine(
        used.map((at) => own[at][cell]),
        used.map((at) => velocity[fit.cells[cell] * options.genes + fit.preprocessed.genes[at]]),
      ),
    );
    const trueTime = Array.from(fit.cells, (cell) => time[cell]);
    return {
      fit,
      cosines,
      trueTime,
      cosine: median(cosines),
      time: fit.latentTime && spearman(fit.latentTime, trueTime),
    };
  };
  /** The genes flagged as beyond rest; those of them that never move; and the others whose sign in that group is wrong. */
  const flagged = ({ cells, genes, geneExcess: { adjustedP, excess, group } }) => {
    const found = range(genes.fitted.length)
      .filter((at) => adjustedP[at] <= 0.05)
      .map((at) => {
        const own = Array.from(cells.index, (cell) => velocity[cell * options.genes + genes.fitted[at]]);
        return {
          moves: own.some(Boolean),
          isRight: excess[at] * sum(own.filter((_, cell) => cells.group[cell] === group[at])) > 0,
        };
      });
    return {
      all: found.length,
      resting: found.filter(({ moves }) => !moves).length,
      wrongSign: found.filter(({ moves, isRight }) => moves && !isRight).length,
    };
  };
  const moves = (gene) => range(time.length).some((cell) => velocity[cell * options.genes + gene] !== 0);
  return { data, score, flagged, moves };
}
