// The one worker script. It computes if it is given a port, and otherwise coordinates.
import { answerer } from "../../pipeline/worker.js";
import { coordinate } from "./coordinator.js";
import { browserFiles } from "./files.js";
import type { WorkerStart } from "./protocol.js";

self.onmessage = ({ data: start }: MessageEvent<WorkerStart>) => {
  const { module, port, libraries } = start;
  if (port) {
    const answer = answerer(module, browserFiles(libraries), (reply) => port.postMessage(reply));
    port.onmessage = ({ data }) => answer(data);
    return;
  }
  const handle = coordinate(start, (message, transfer = []) => self.postMessage(message, transfer));
  self.onmessage = ({ data }) => handle(data);
  // A browser may end a worker without a word. This lock is then freed, which the page waits for.
  const lock = `velosplit ${Math.random()}`;
  navigator.locks?.request(lock, () => new Promise(() => self.postMessage({ lock }))).catch(() => undefined);
};
