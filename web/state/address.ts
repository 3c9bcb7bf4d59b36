// A recipe in the address. Files cannot be there, so it has the example, the reading options and the options.
import {
  type Options,
  optionTable,
  type ReadOptions,
  type Recipe,
  readOptionTable,
  type SimulationOptions,
  simulationOptions,
  simulationOptionTable,
  withDefaults,
} from "../../wasm/api.js";
import type { Link } from "./link.js";

const examplePrefix = "example.";

/** `base` has the options that the address need not name. */
export function writeAddress(link: Link, { source, options }: Recipe, base: Partial<Options>): void {
  const usual = simulationOptions({});
  const [reading, usualReading] = [source.reading, {}].map((given) => withDefaults(readOptionTable, given));
  link.setOptions(optionTable, withDefaults(optionTable, options), withDefaults(optionTable, base));
  link.setOptions(readOptionTable, reading, usualReading);
  link.setOptions(simulationOptionTable, source.simulation ?? usual, usual, examplePrefix);
  link.set("example", source.simulation && "");
}

/** Equal for reading options that mean the same. */
export function readingText(reading: Partial<ReadOptions>): string {
  return JSON.stringify(
    Object.entries(readOptionTable).map(([name, spec]) => reading[name as keyof ReadOptions] ?? spec.default),
  );
}

/** Its values are checked when they are used. */
export function recipeInAddress(link: Link): Recipe {
  const simulation = {
    ...simulationOptions({}),
    ...link.options<SimulationOptions>(simulationOptionTable, examplePrefix),
  };
  const source = { files: [], reading: link.options<ReadOptions>(readOptionTable) };
  const options = link.options<Options>(optionTable);
  return { source: link.get("example") === undefined ? source : { ...source, simulation }, attached: {}, options };
}

/** Back and Forward change only the view. An address that is typed, pasted or linked to may also describe an analysis. */
export function followAddress(link: Link, onRecipe: () => void): void {
  let isRevisit = false;
  // `showInAddress` marks every entry of the history that the page has been at.
  window.onpopstate = ({ state }) => {
    isRevisit = state !== null;
  };
  // From the event, since a running analysis may have rewritten the address meanwhile.
  window.onhashchange = ({ newURL }) => {
    if (link.follow(new URL(newURL).hash, isRevisit)) onRecipe();
    scrollTo(0, 0);
  };
  history.replaceState("visited", "");
}

export function showInAddress(fragment: string): void {
  history.replaceState("visited", "", location.href.split("#")[0] + fragment);
}
