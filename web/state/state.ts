import type { Options } from "../../wasm/analysis/options.js";
import type { Portraits } from "../../wasm/analysis/portraits.js";
import type { Progress } from "../../wasm/analysis/progress.js";
import type { Results } from "../../wasm/analysis/results.js";
import type { Attached } from "../../wasm/analysis/selection/attachments.js";
import type { Verdict } from "../../wasm/analysis/verify.js";
import type { SimulationOptions } from "../../wasm/core/counts.js";
import type { Remedy } from "../../wasm/input/reading.js";
import type { Engine } from "./engine.js";
import type { Intake } from "./intake.js";

export interface Data {
  /** Tells apart files that were opened one after another. */
  number: number;
  name: string;
  engine: Engine;
  simulation?: SimulationOptions;
  intake?: Intake;
  /** The files that these took the place of, which the user may have meant to add to. */
  replaced?: Intake;
}

export interface Shown {
  results: Results;
  /** A report without counts has only its binned portraits. */
  data?: Data;
  portraits?: Portraits;
  attached?: Attached;
  /** Of two fits that were scored with no counts. */
  cellNames?: string[];
}

export interface Failed {
  message: string;
  /** If new data was read but could not be analysed, it is kept, to be tried with other options. */
  retry?: { data: Data; options: Options };
  /** Files that could not be read are kept too, with what might mend that. */
  intake?: Intake;
  remedy?: Remedy;
}

export interface State {
  shown?: Shown;
  running?: {
    progress?: Omit<Progress, "fraction"> & { fraction?: number };
    options?: Options;
    data?: Data;
    attached?: Attached;
  };
  failure?: Failed;
  verdict?: Verdict;
  /** A change that would train models for long, and waits for the user's word. */
  proposal?: { options: Options; attached: Attached; seconds?: number };
}
