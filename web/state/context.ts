import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Options } from "../../wasm/analysis/options.js";
import type { ChosenCells } from "../../wasm/study/results.js";
import type { Shown, Store } from "./store.js";

/** The cells picked in any figure, which all figures then pick out. */
export interface Picked {
  /** 1 for each picked cell of the file. */
  cells: Uint8Array;
  count: number;
  /** Set if they were picked as a group. */
  group?: number;
}

/** What every view and figure can see. */
export interface Scene extends Shown {
  store: Store;
  running: boolean;
  /** Whether other data is being read, so that options cannot be changed. */
  reading: boolean;
  /** Those of the analysis under way, else those of the results. */
  options: Options;
  method: string;
  setMethod(method: string): void;
  /** A method's name as it is shown, with its schedule if that is the quick one. */
  label(method: string): string;
  picked?: Picked;
  pickCells(cells: number[] | undefined): void;
  /** Picking the picked group again clears it. */
  pickGroup(group: number): void;
  /** The subsets that the user has refitted without. None is ever taken off the list. */
  tried: ChosenCells[];
  tryWithoutPicked(): void;
  /** The cell at which a gene is studied, and the gene; both are positions in the file. */
  cell?: number;
  pickCell(cell: number | undefined): void;
  gene?: number;
  pickGene(gene: number): void;
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export function useScene(): Scene {
  return useContext(SceneContext) as Scene;
}
