// The one worker script. Its name says whether it coordinates or computes.
import { answerer } from "../pool/worker.js";
import { coordinate } from "./coordinator.js";
import { browserFiles } from "./files.js";
import type { ComputeStart } from "./protocol.js";

if (self.name === "compute") {
  self.onmessage = ({ data: { module, port, libraries } }: MessageEvent<ComputeStart>) => {
    const answer = answerer(module, browserFiles(libraries), (reply) => port.postMessage(reply));
    port.onmessage = ({ data }) => answer(data);
  };
} else {
  const handle = coordinate((message, transfer = []) => self.postMessage(message, transfer));
  self.onmessage = ({ data }) => handle(data);
}
