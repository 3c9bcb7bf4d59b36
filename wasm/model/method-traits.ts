import { chunks } from "./arrays.js";
import type { OptionTable } from "./option-table.js";
import { defaultMethod, type Method, methodOption, methods, type Options } from "./options.js";

/** What planning needs to know of a method. Results must not depend on the number of workers, so no size here may. */
interface Traits {
  /** Unused for a trained model, which takes all. */
  genesPerTask: number;
  /** Of one fit, in operations of a matrix product that would take as long. */
  operations(cells: number, genes: number, published: boolean): number;
  /** Too slow to bootstrap for every gene. */
  slow: boolean;
  hasTime: boolean;
  /** It couples all genes in one model, which has a quick and a published schedule. */
  trained: boolean;
  /** All genes follow one time, and so agree on a direction in any data. */
  sharesTime?: true;
  /** Set if the fit itself gives a time, directed by the root: by any rule, or only by one that the user names. */
  root?: "any" | "named";
}

/** For each cell. */
export const preprocessingOperations = 2.5e6;

const linear: Traits = {
  genesPerTask: 320,
  operations: (cells) => cells * preprocessingOperations,
  slow: false,
  hasTime: false,
  trained: false,
};
const trained = { genesPerTask: Number.MAX_SAFE_INTEGER, slow: true, hasTime: true, trained: true };

/** Of the fitted genes, about this share pass a model's own choice. */
const chosenShare = 0.4;

const velovi = (cells: number, genes: number, published: boolean): number =>
  genes * (published ? 400 * cells * 14_000 : 5.4e8 + cells * 5e4);

export const traits: Record<Method, Traits> = {
  "steady-state": linear,
  stochastic: linear,
  dynamical: {
    ...linear,
    genesPerTask: 24,
    operations: (cells) => 100 * cells * preprocessingOperations,
    slow: true,
    hasTime: true,
  },
  unitvelo: {
    ...trained,
    sharesTime: true,
    root: "any",
    operations: (cells, genes, published) => chosenShare * genes * (published ? cells * 1e6 : 1.2e8 + cells * 6e4),
  },
  velovi: { ...trained, operations: (cells, genes, published) => velovi(cells, chosenShare * genes, published) },
  "velovi-raw": { ...trained, operations: velovi },
  sctour: {
    ...trained,
    sharesTime: true,
    root: "named",
    operations: (cells, genes, published) =>
      genes * (published ? Math.min(4e6, 360 * cells) * 3000 : 2.8e8 + cells * 4000),
  },
};

/** A worker holds about ten copies of a block of genes in all cells. */
const mostValuesPerBlock = 10e6;

/** Genes in the blocks that a worker can hold. Without a method, for work that fits no model. */
export function geneBlocks(genes: Uint32Array, cells: number, name: Method = defaultMethod): Uint32Array[] {
  return chunks(genes, Math.min(traits[name].genesPerTask, 16 * Math.ceil(mostValuesPerBlock / cells / 16)));
}

/** The blocks of each task, for tasks that would otherwise spend much of their time on copying and arranging a graph. */
export function blocksByTask(genes: Uint32Array, cells: number, name: Method = defaultMethod): Uint32Array[][] {
  return chunks(genes, traits[name].genesPerTask).map((own) => geneBlocks(own, cells, name));
}

/** The first method that fits gene by gene. It infers the root, and its excess judges methods that share one time. */
export function referenceMethod({ methods }: Pick<Options, "methods">): Method {
  return methods.find((name) => !traits[name].trained) ?? defaultMethod;
}

/** The method of the gene table, the intervals and a gene's study. Earlier reports have no `geneModel`. */
export function geneMethod({ geneModel = "auto", methods }: Pick<Options, "methods" | "geneModel">): Method {
  return geneModel === "auto" ? referenceMethod({ methods }) : geneModel;
}

export function isTrained(name: string): boolean {
  return Object.hasOwn(traits, name) && traits[name as Method].trained;
}

/** How a built-in or outside method is named wherever its results are shown. */
export function methodLabel({ methods, schedule }: Pick<Options, "methods" | "schedule">, name: string): string {
  return schedule === "quick" && isTrained(name) && methods.includes(name as Method) ? `${name} (quick)` : name;
}

export const geneMethods = methods.filter((name) => !traits[name].trained);

/** `gene` takes one method, which must fit gene by gene. */
export const geneMethodOption: OptionTable<{ method: Method }> = {
  method: { ...methodOption.method, kind: "choice", default: defaultMethod, choices: geneMethods },
};
