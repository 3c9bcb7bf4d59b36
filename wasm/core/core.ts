import createCore from "#core";
import { InputError, OutOfMemory, rethrowShortage } from "../errors.js";
import type { CoherenceBindings } from "./coherence.js";
import type { CountsBindings } from "./counts.js";
import type { DirectionBindings } from "./direction.js";
import type { FitBindings } from "./fit.js";
import type { GeneBindings } from "./genes.js";
import type { PseudotimeBindings } from "./pseudotime.js";
import type { ReadingBindings } from "./reading.js";
import type { SelectionBindings } from "./selection.js";

export interface Core
  extends CountsBindings,
    FitBindings,
    CoherenceBindings,
    DirectionBindings,
    GeneBindings,
    PseudotimeBindings,
    ReadingBindings,
    SelectionBindings {
  getExceptionMessage(exception: unknown): [type: string, message: string];
}

/** The module is compiled once, and every worker makes its own instance of it. */
export function instantiate(module: WebAssembly.Module): Promise<Core> {
  return new Promise<Core>((resolve, reject) => {
    createCore<Core>({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports).then(receive, reject);
      },
    }).then(resolve, reject);
  }).catch(rethrowShortage);
}

/** A C++ exception reaches JavaScript as an opaque object; this gives it back its kind and message. */
export function explained(core: Core, thrown: unknown): unknown {
  if (Object.prototype.toString.call(thrown) !== "[object WebAssembly.Exception]") return thrown;
  const [type, message] = core.getExceptionMessage(thrown);
  if (type === "velosplit::InputError") return new InputError(message);
  if (type === "std::bad_alloc" || type === "std::length_error") {
    return new OutOfMemory(
      "The analysis needs more memory than a worker could get; 4 GB is the most. Use fewer cells or genes.",
    );
  }
  return new Error(message);
}
