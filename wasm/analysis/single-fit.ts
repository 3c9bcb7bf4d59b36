import { chunks } from "../arrays.js";
import type { Field, FitLayers, Graph, Preprocessed } from "../core/fit.js";
import { genesPerFit, wholeField, wholeSample } from "./fit.js";
import { cellMap, chooseMap } from "./map.js";
import type { CellMap } from "./results.js";
import { priority, type Run } from "./run.js";

/** One method on all counts, with everything that went into it. */
export interface SingleFit {
  preprocessed: Preprocessed;
  connectivities: Graph;
  map: CellMap;
  field: Field;
  /** The matrices, a block of `preprocessed.genes` at a time, since together they may not fit in memory. */
  blocks(): AsyncGenerator<FitLayers>;
}

export async function singleFit(run: Run): Promise<SingleFit> {
  const [name] = run.options.methods;
  const mapName = chooseMap(run.engine.annotations, run.options.map);
  const { preprocessed } = await wholeSample(run);
  const map = await cellMap(run, mapName);
  return {
    preprocessed,
    connectivities: run.core.connectivities(preprocessed.neighbours),
    map,
    field: await wholeField(run, name, Promise.resolve(map)),
    async *blocks() {
      for (const genes of chunks(preprocessed.genes, genesPerFit)) {
        yield await run.task(priority.fit, "fitLayers", run.selection, preprocessed, genes, run.method(name));
      }
    },
  };
}
