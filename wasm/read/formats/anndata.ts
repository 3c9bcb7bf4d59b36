import { simulationKey } from "../../model/annotations.js";
import { reductionsIn } from "../reduction.js";
import { type Context, chooseLayers, conventionOf, requireNames, type SampleCounts } from "../sample.js";
import { embeddingsIn, readCellNames, readColumns, readGeneNames } from "./anndata-frames.js";
import { child, isGroup, type StoredGroup } from "./store.js";
import { stageLayers } from "./stored-layers.js";

/** X is read only if it is asked for by name, since nothing says that it is raw. */
export async function readAnnData(context: Context, file: StoredGroup, format: string): Promise<SampleCounts> {
  const parent = await child(file, "layers");
  const own = isGroup(parent) ? parent.keys() : [];
  const available = [...new Set([...own, ...file.keys().filter((key) => key === "X")])];
  const layers = chooseLayers(available, context.options);
  const shape = await stageLayers(context, layers, (name) => child(own.includes(name) ? parent : file, name), true);
  const names = { ...(await readCellNames(file)), ...(await readGeneNames(file)) };
  requireNames(names, shape);
  const isAlevinFry = (await child(file, "uns/quant_info")) !== undefined;
  return {
    format: isAlevinFry ? `alevin-fry ${format}` : format,
    layers,
    available,
    convention: isAlevinFry ? "spliced" : conventionOf(layers),
    ...names,
    columns: await readColumns(file, shape[0]),
    embeddings: await embeddingsIn(await child(file, "obsm"), shape[0]),
    ...(await reductionsIn(await child(file, "obsm"), shape[0], context.options.reduction)),
    simulated: (await child(file, `uns/${simulationKey}`)) !== undefined,
  };
}
