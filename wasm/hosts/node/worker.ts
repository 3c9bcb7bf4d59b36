import { randomUUID } from "node:crypto";
import { mkdir, open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parentPort, workerData } from "node:worker_threads";
import { answerer } from "../../pipeline/worker.js";
import type { Files } from "../../read/entries.js";
import { withFile } from "../../read/formats/hdf5-file.js";
import { onDisk } from "./files.js";
import { pageFolder } from "./platform.js";

const files: Files = {
  async read(stored, start, end) {
    const file = await onDisk("read", String(stored), open(String(stored)));
    try {
      const bytes = new Uint8Array(end - start);
      const { bytesRead } = await onDisk("read", String(stored), file.read(bytes, 0, bytes.length, start));
      return bytes.subarray(0, bytesRead);
    } finally {
      await file.close();
    }
  },
  async spool(pieces, scratch = "") {
    const path = join(scratch, randomUUID());
    await onDisk("create", scratch, mkdir(scratch, { recursive: true, mode: 0o700 }));
    await onDisk("unpack into", scratch, writeFile(path, pieces));
    return path;
  },
  hdf5: async (stored) => ({ library: await import("h5wasm/node"), path: String(stored) }),
  async writeHdf5(path, fill) {
    await withFile(await import("h5wasm/node"), path, "w", fill);
    return path;
  },
  zarrCodecs: () => import("../../read/formats/zarr-codecs.js"),
  async hdf5Filter(module) {
    const folder = fileURLToPath(pageFolder);
    if (!module.get_plugin_search_paths().includes(folder)) module.insert_plugin_search_path(folder, 0);
  },
};

const answer = answerer(workerData, files, (reply) => parentPort?.postMessage(reply));
parentPort?.on("message", answer);
