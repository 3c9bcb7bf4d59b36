import type { Options } from "./options.js";
import type { ReadOptions } from "./read-options.js";
import type { SimulationOptions } from "./simulation-options.js";

/** A path under Node, and a Blob in a browser. */
export type Stored = string | Blob;

export interface InputFile {
  /** With forward slashes. Its folders tell samples apart. */
  path: string;
  stored: Stored;
  size: number;
  /** How many folders deep it was found; 0 if the user gave the file itself. */
  depth: number;
  use?: "metadata" | "embedding" | "fit";
  /** When it was last changed, so that an edited file is not taken from the cache. */
  changed?: number;
}

/** The files that an analysis may use besides its counts. Under Node each is a path. */
export interface Attachments<Where = string | InputFile[]> {
  /** A GMT file. */
  geneSets?: Where;
  /** For each outside method, a folder of its fits, laid out as `split` laid out the counts. */
  external?: Record<string, Where>;
}

export type Attached = Attachments<InputFile[]>;

/** A sample or table of a source, or a column or map that a .velosplit file keeps of its tables. */
export interface SourcePart {
  kind: "sample" | "table" | "column" | "map";
  id: string;
  name: string;
  /** The paths of the files that hold this part and no other. */
  files: string[];
}

/** By a part's id: its new name, or null to leave it out. */
export type Edits = Record<string, string | null>;

/** Where the counts come from, and how they are read. Any change means reading them again. */
export interface Source {
  files: InputFile[];
  /** Takes the place of the files. */
  simulation?: SimulationOptions;
  reading: Partial<ReadOptions>;
  edits?: Edits;
}

/** Everything that a result depends on. Options that it leaves out have their defaults. */
export interface Recipe {
  source: Source;
  attached: Attached;
  options: Partial<Options>;
}
