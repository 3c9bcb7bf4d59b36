import { InputError } from "../errors.js";
import type { Bytes, Files } from "../input/entries.js";
import type { Hdf5 } from "../input/formats/hdf5.js";
import { withFile } from "../io/h5ad/file.js";

/** Defined by hdf5.js. */
declare const h5wasm: Hdf5;

/** A browser may keep a Blob on disk, so unpacked bytes are handed over in parts of this size. */
const spooledBytes = 2 ** 25;

export function browserFiles(pageUrl: string): Files {
  const loaded = new Map<string, unknown>();
  const once = <Value>(name: string, load: (url: string) => Value): Value => {
    if (!loaded.has(name)) loaded.set(name, load(new URL(name, pageUrl).href));
    return loaded.get(name) as Value;
  };
  let mounts = 0;
  return {
    async read(stored, start, end) {
      const buffer = await (stored as Blob)
        .slice(start, end)
        .arrayBuffer()
        .catch(() => undefined);
      if (!buffer) throw new InputError("It can no longer be read. It may have been changed or moved; open it again.");
      return new Uint8Array(buffer);
    },
    async spool(pieces) {
      const parts: Blob[] = [];
      let [waiting, length] = [[] as Bytes[], 0];
      for await (const piece of pieces) {
        waiting.push(piece);
        length += piece.length;
        if (length < spooledBytes) continue;
        parts.push(new Blob(waiting));
        [waiting, length] = [[], 0];
      }
      return new Blob([...parts, ...waiting]);
    },
    async hdf5(stored) {
      once("hdf5.js", (url) => importScripts(url));
      const { FS } = await h5wasm.ready;
      // WORKERFS reads from the Blob as HDF5 asks, so the file is never in memory whole.
      const folder = `/input-${mounts++}`;
      FS.mkdir(folder);
      FS.mount(FS.filesystems.WORKERFS, { blobs: [{ name: "counts", data: stored }] }, folder);
      return { library: h5wasm, path: `${folder}/counts` };
    },
    async writeHdf5(_, fill) {
      once("hdf5.js", (url) => importScripts(url));
      const { FS } = await h5wasm.ready;
      await withFile(h5wasm, "/output", "w", fill);
      const blob = new Blob([FS.readFile("/output") as Bytes]);
      FS.unlink("/output");
      return blob;
    },
    hdf5Filter: (module, name) =>
      once(name, async (url) => {
        const response = await fetch(url);
        if (!response.ok) throw new InputError(`The page could not load its own ${name}, which this file needs.`);
        const [folder] = module.get_plugin_search_paths();
        module.FS.mkdirTree(folder);
        module.FS.writeFile(`${folder}/${name}`, new Uint8Array(await response.arrayBuffer()));
      }),
  };
}
