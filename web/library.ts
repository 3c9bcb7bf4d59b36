// The engine for a page of one's own, as the global `velosplit`.
import type { Watching } from "../wasm/analysis/analyze.js";
import { withDefaults } from "../wasm/analysis/option-table.js";
import { type Options, optionTable } from "../wasm/analysis/options.js";
import { simulationOptions } from "../wasm/analysis/simulation-options.js";
import type { SimulationOptions } from "../wasm/core/counts.js";
import { type ReadOptions, readOptionTable } from "../wasm/input/options.js";
import { locateAssets } from "./state/assets.js";
import { Engine } from "./state/engine.js";
import { chosenFiles } from "./state/intake.js";

locateAssets();

export async function open(
  input: Iterable<File> | { simulation: Partial<SimulationOptions> },
  reading: Partial<ReadOptions> = {},
) {
  const source =
    "simulation" in input
      ? { simulation: simulationOptions(input.simulation) }
      : { files: chosenFiles([...input].map((file) => ({ file }))), options: withDefaults(readOptionTable, reading) };
  const engine = await Engine.open(source, {});
  return {
    analyze: (options: Partial<Options> = {}, { signal, onUpdate }: Watching = {}) =>
      engine.call("analyze", [options], { signal, onUpdate: ({ results, progress }) => onUpdate?.(results, progress) }),
    gene: (name: string, options: Partial<Options> = {}) =>
      engine.call("gene", [name, withDefaults(optionTable, options)]),
    close: () => engine.close(),
  };
}
