import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Method, Options } from "../../wasm/analysis/options.js";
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
  /** Those of the analysis under way, else those of the results. */
  options: Options;
  method: Method;
  setMethod(method: Method): void;
  picked?: Picked;
  pickCells(cells: number[] | undefined): void;
  /** Picking the picked group again clears it. */
  pickGroup(group: number): void;
  /** A position in the file. */
  gene?: number;
  pickGene(gene: number): void;
}

export const SceneContext = createContext<Scene | undefined>(undefined);

export function useScene(): Scene {
  return useContext(SceneContext) as Scene;
}
