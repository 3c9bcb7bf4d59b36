import type { Core } from "../../core/core.js";
import { InputError, listed } from "../../errors.js";
import { uniqueNames } from "../annotations.js";
import { packMatrices } from "../matrix.js";
import { readColumns, readEmbeddings, readNames } from "./frames.js";
import { child, type Hdf5, withFile } from "./hdf5.js";
import { readLayer } from "./layers.js";

/** The entry of uns that marks a file from `velosplit simulate`. */
export const simulationKey = "velosplit_simulation";

export function packH5ad(core: Core, { library, path }: { library: Hdf5; path: string }): Promise<Uint8Array> {
  return withFile(library, path, "r", (file) => {
    if (!child(file, "obs")) {
      throw new InputError(
        `The file is HDF5 but not .h5ad (it holds ${listed(file.keys())}). ` +
          "velosplit needs an .h5ad file with a spliced and an unspliced layer.",
      );
    }
    const unspliced = readLayer(file, "unspliced");
    return packMatrices(core, { spliced: readLayer(file, "spliced"), unspliced }, () => ({
      cells: readNames(file, "obs"),
      genes: uniqueNames(readNames(file, "var")),
      columns: readColumns(file, unspliced.cells),
      embeddings: readEmbeddings(file, unspliced.cells),
      simulated: child(child(file, "uns"), simulationKey) !== undefined,
    }));
  });
}
