// The engine for a page of one's own, as the global `velosplit`.
import {
  type Options,
  optionTable,
  type ReadOptions,
  type SimulationOptions,
  simulationOptions,
  type Watching,
  withDefaults,
} from "../wasm/api.js";
import { locateAssets } from "./state/assets.js";
import { Connection } from "./state/connection.js";
import { chosenFiles } from "./state/intake.js";

locateAssets();

export async function open(
  input: Iterable<File> | { simulation: Partial<SimulationOptions> },
  reading: Partial<ReadOptions> = {},
) {
  const files = "simulation" in input ? [] : chosenFiles([...input].map((file) => ({ file })));
  const [engine] = await Connection.open({
    files,
    reading,
    simulation: "simulation" in input ? simulationOptions(input.simulation) : undefined,
  });
  return {
    analyze: (options: Partial<Options> = {}, { signal, onUpdate }: Watching = {}) =>
      engine.call("analyze", [options], { signal, onUpdate: ({ results, progress }) => onUpdate?.(results, progress) }),
    gene: (name: string, options: Partial<Options> = {}) =>
      engine.call("gene", [name, withDefaults(optionTable, options)]),
    close: () => engine.close(),
  };
}
