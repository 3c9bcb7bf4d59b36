import type { File } from "h5wasm";
import { InputError } from "../../model/errors.js";
import type { Bytes, Files } from "../../read/entries.js";
import { type Hdf5, withFile } from "../../read/formats/hdf5-file.js";
import type { Libraries } from "./protocol.js";

/** Defined by hdf5.js. */
declare const h5wasm: Hdf5;
/** Defined by codecs.js. */
declare const zarrCodecs: Awaited<ReturnType<Files["zarrCodecs"]>>;

/** A browser may keep a Blob on disk, so unpacked bytes are handed over in parts of this size. */
const spooledBytes = 2 ** 25;

export interface BrowserFiles extends Files {
  /** Begins with a copy of `start`, if there is one. */
  hdf5Blob(fill: (file: File) => void | Promise<void>, start?: Uint8Array): Promise<Blob>;
}

export function browserFiles(libraries: Libraries): BrowserFiles {
  const loaded = new Map<string, unknown>();
  const once = <Value>(name: keyof Libraries, load: (url: string) => Value): Value => {
    const source = libraries[name];
    if (!loaded.has(name)) loaded.set(name, load(typeof source === "string" ? source : URL.createObjectURL(source)));
    return loaded.get(name) as Value;
  };
  let mounts = 0;
  const hdf5Blob: BrowserFiles["hdf5Blob"] = async (fill, start) => {
    once("hdf5.js", (url) => importScripts(url));
    const { FS } = await h5wasm.ready;
    const path = `/output-${mounts++}`;
    FS.writeFile(path, start ?? "");
    try {
      await withFile(h5wasm, path, start ? "a" : "w", fill);
      return new Blob([FS.readFile(path) as Bytes]);
    } finally {
      FS.unlink(path);
    }
  };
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
    writeHdf5: (_, fill) => hdf5Blob(fill),
    hdf5Blob,
    async zarrCodecs() {
      once("codecs.js", (url) => importScripts(url));
      return zarrCodecs;
    },
    hdf5Filter: (module, name) =>
      once(name as keyof Libraries, async (url) => {
        const response = await fetch(url);
        if (!response.ok) throw new InputError(`The page could not load its own ${name}, which this file needs.`);
        const [folder] = module.get_plugin_search_paths();
        module.FS.mkdirTree(folder);
        module.FS.writeFile(`${folder}/${name}`, new Uint8Array(await response.arrayBuffer()));
      }),
  };
}
