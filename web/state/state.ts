import type {
  Contents,
  Portraits,
  Progress,
  Recipe,
  Remedy,
  Results,
  Source,
  StoredReport,
  Studies,
  Verification,
} from "../../wasm/api.js";
import type { Engine } from "./engine.js";

export interface Data {
  /** Tells apart files that were opened one after another. */
  number: number;
  source: Source;
  engine: Engine;
  /** The files that these took the place of, which the user may have meant to add to, and the first of them as it was read. */
  replaced?: { recipe: Recipe; contents?: Contents };
}

export interface Shown {
  results: Results;
  /** What gave the results. Absent for two fits that were scored with no counts, which have `cellNames`. */
  recipe?: Recipe;
  cellNames?: string[];
  /** A report without counts has only its binned portraits. */
  data?: Data;
  portraits?: Portraits;
  studies?: Studies;
  /** The saved analysis that these results are, or were reached from by changing options. */
  report?: StoredReport;
}

export interface Failed {
  message: string;
  /** What could not be read, with what might mend that, or was read as `data` but could not be analysed. */
  recipe?: Recipe;
  remedy?: Remedy;
  data?: Data;
}

export type ShownProgress = Omit<Progress, "fraction"> & { fraction?: number };

/** What is on screen, and what Undo and Redo lead to, the nearest last. */
interface Timeline {
  shown?: Shown;
  past: Shown[];
  future: Shown[];
}

export interface State extends Timeline {
  /** It has `data` once its recipe's source has been read. */
  running?: { progress?: ShownProgress; recipe?: Recipe; data?: Data };
  /** An export or a verification, which runs beside any analysis. */
  aside?: ShownProgress;
  failure?: Failed;
  verified?: { report: StoredReport; verification: Verification };
  /** A change that would train models for long, and waits for the user's word. */
  proposal?: { recipe: Recipe; seconds?: number };
}
