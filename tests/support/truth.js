import { open, simulate } from "velosplit";
import { scratch } from "./files.js";
import { cosine, median, range, spearman } from "./numbers.js";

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
  return { data, score };
}
