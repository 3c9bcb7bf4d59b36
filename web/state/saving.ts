import { download } from "../download.js";
import type { Listening } from "./connection.js";
import type { Store } from "./store.js";

export type Make = (listening: Required<Listening<number>>) => string | Promise<string | Blob>;

/** Makes a file with progress and Cancel, and downloads it. */
export function save(store: Store, name: string, make: Make): Promise<void> {
  return store.jobs.beside(`Saving ${name}`, async (listening) => {
    // Lets the progress bar appear before work that holds up the page.
    await new Promise((resolve) => setTimeout(resolve, 30));
    const contents = await make(listening);
    if (!listening.signal.aborted) download(name, contents);
  });
}
