import { openAsBlob } from "node:fs";
import { resolve } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { answerer } from "../pool/worker.js";

const answer = answerer(workerData, {
  blob: (file) => openAsBlob(String(file)),
  hdf5: async (file) => ({ library: await import("h5wasm/node"), path: resolve(String(file)) }),
});

parentPort?.on("message", async (request) => parentPort?.postMessage(await answer(request)));
