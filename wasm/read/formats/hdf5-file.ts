import type { File, h5wasm } from "h5wasm";
import { InputError, throwShortage } from "../../model/errors.js";

export type Hdf5 = Pick<typeof h5wasm, "File" | "ready">;

export const typeClass = { integer: 0, float: 1, string: 3, compound: 6, enum: 8 };

/** Every HDF5 error inside is an exception. */
export async function withFile<Result>(
  library: Hdf5,
  path: string,
  mode: "r" | "w" | "a",
  use: (file: File) => Result | Promise<Result>,
): Promise<Result> {
  (await library.ready.catch(throwShortage)).activate_throwing_error_handler();
  const opened = async (): Promise<Result> => {
    const file = new library.File(path, mode);
    try {
      return await use(file);
    } finally {
      file.close();
    }
  };
  return opened().catch((error) => {
    if (mode === "r" || !String(error?.message).startsWith("HDF5-DIAG")) throw error;
    throw new InputError("Cannot write the .h5ad file. The disk is probably full.");
  });
}
