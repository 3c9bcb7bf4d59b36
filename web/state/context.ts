import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ChosenCells, Options } from "../../wasm/api.js";
import type { Drawing } from "../figures/drawing.js";
import type { Picked } from "../figures/points.js";
import type { Link } from "./link.js";
import type { Shown } from "./state.js";
import type { Store } from "./store.js";

/** A figure as a part of a larger one. */
export interface Panel {
  title: string;
  /** Its model, and any gene. */
  subject: string;
  caption?: ComponentChildren;
  draw(width: number): Drawing;
}

/** What every view and figure can see. */
export interface Scene extends Shown {
  store: Store;
  link: Link;
  /** Set where figures are drawn once, for a page with no scripts. They are then made in this document. */
  still?: Document;
  /** Set while figures are gathered as panels, and not shown. */
  onPanel?(panel: Panel): void;
  /** Set where all figures are of one gene. */
  subject?: { gene: string; method: string };
  running: boolean;
  /** Whether other data is being read, so that options cannot be changed. */
  reading: boolean;
  /** Those of `recipe`, which here is the one under way if there is one. */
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
  explored: ChosenCells[];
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

/** State that the address holds, so that a link reproduces it. A value that is not among the choices is ignored. */
export function useLinked<Value extends string = string>(
  name: string,
  fallback: NoInfer<Value>,
  choices?: readonly Value[],
): [Value, (value: Value) => void] {
  const { link } = useScene();
  const value = link.get(name) as Value | undefined;
  const isValid = value !== undefined && (choices?.includes(value) ?? true);
  return [isValid ? value : fallback, (chosen) => link.set(name, chosen === fallback ? undefined : chosen)];
}
