import { join } from "node:path";
import { fit } from "velosplit";
import { scratch } from "./files.js";

/** Runs a built-in method as an outside program would: once on each file of `split`. */
export async function fitsOf(folder, files, method) {
  const fits = scratch();
  for (const file of files)
    await fit(join(folder, file), { method, minDepth: 0, map: "pca", workers: 1, out: join(fits, file) });
  return fits;
}
