import createCore from "#core";
import type { ClassHandle, EmbindModule } from "../bindings/core.js";
import { InputError, OutOfMemory, throwShortage } from "../model/errors.js";

export type * from "../bindings/core.js";

export interface Core extends EmbindModule {
  getExceptionMessage(exception: unknown): [type: string, message: string];
  /** The core calls this with the loss curve of the model that it is training. */
  onLoss(loss: Float32Array): void;
}

/** The module is compiled once, and every worker makes its own instance of it. */
export function instantiate(module: WebAssembly.Module): Promise<Core> {
  return new Promise<Core>((resolve, reject) => {
    createCore<Core>({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports).then(receive, reject);
      },
    }).then(resolve, reject);
  }).catch((error) => (error instanceof RangeError ? throwShortage() : Promise.reject(error)));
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

/** A handle lives in Wasm memory until it is deleted. */
export function using<Held extends ClassHandle, Result>(handle: Held, use: (handle: Held) => Result): Result {
  try {
    return use(handle);
  } finally {
    handle.delete();
  }
}
