// The one worker script. Its name says whether it coordinates or computes.
import type { Hdf5 } from "../io/h5ad/hdf5.js";
import type { Files } from "../io/open.js";
import { answerer } from "../pool/worker.js";
import { coordinate } from "./coordinator.js";
import type { ComputeStart } from "./protocol.js";

/** Defined by hdf5.js. */
declare const h5wasm: Hdf5;

function browserFiles(hdf5Url: string): Files {
  return {
    blob: async (file) => file as Blob,
    async hdf5(file) {
      importScripts(hdf5Url);
      const { FS } = await h5wasm.ready;
      // WORKERFS reads from the Blob as HDF5 asks, so the file is never in memory whole.
      FS.mkdir("/input");
      FS.mount(FS.filesystems.WORKERFS, { blobs: [{ name: "counts", data: file }] }, "/input");
      return { library: h5wasm, path: "/input/counts" };
    },
  };
}

if (self.name === "compute") {
  self.onmessage = ({ data: { module, port, hdf5Url } }: MessageEvent<ComputeStart>) => {
    const answer = answerer(module, browserFiles(hdf5Url));
    port.onmessage = async ({ data }) => port.postMessage(await answer(data));
  };
} else {
  const handle = coordinate((message, transfer = []) => self.postMessage(message, transfer));
  self.onmessage = ({ data }) => handle(data);
}
