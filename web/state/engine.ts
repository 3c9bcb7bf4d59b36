import type { ScoredPair } from "../../wasm/analysis/selection/fit-pair.js";
import type {
  ComputeStart,
  Contents,
  Coordinator,
  FromCoordinator,
  Libraries,
  ToCoordinator,
  Updates,
} from "../../wasm/browser/protocol.js";
import { received } from "../../wasm/errors.js";
import type { InputFile } from "../../wasm/input/entries.js";
import type { Source } from "../../wasm/input/open.js";
import { loadAsset, loadLibraries } from "./assets.js";

interface Listening<Update = unknown> {
  signal?: AbortSignal;
  onUpdate?(update: Update): void;
}

interface Waiting extends Listening {
  resolve(value: never): void;
  reject(error: unknown): void;
}

interface Assets {
  module: WebAssembly.Module;
  scriptUrl: string;
  libraries: Libraries;
}

let assets: Promise<Assets> | undefined;

async function loadEngine(): Promise<Assets> {
  const bytesOf = async (name: string): Promise<ArrayBuffer> => (await loadAsset(name)).arrayBuffer();
  const [wasm, code, libraries] = await Promise.all([bytesOf("core.wasm"), bytesOf("engine.js"), loadLibraries()]);
  if (!globalThis.WebAssembly?.validate(wasm))
    throw new Error(
      "velosplit needs WebAssembly with SIMD, which this browser lacks or has switched off. Use Chrome or Edge 120, Firefox 124, Safari 17.4, or a later version.",
    );
  const script = new Blob([code], { type: "text/javascript" });
  return {
    module: await WebAssembly.compile(wasm),
    scriptUrl: URL.createObjectURL(script),
    libraries,
  };
}

/** The page's handle on one data set, which lives in a coordinator worker. */
export class Engine {
  contents: Contents = { checksum: "", cellNames: [], columns: [], maps: [] };
  private readonly waiting = new Map<number, Waiting>();
  private calls = 0;

  private readonly worker: Worker;
  private readonly computing = new Map<number, Worker>();

  private constructor(readonly assets: Assets) {
    this.worker = new Worker(assets.scriptUrl);
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.onerror = () => this.close(new Error("The engine stopped unexpectedly, perhaps for lack of memory."));
  }

  static async started(): Promise<Engine> {
    assets ??= loadEngine();
    return new Engine(
      await assets.catch((error) => {
        assets = undefined;
        throw error;
      }),
    );
  }

  static async open(source: Source, listening: Listening<Updates["open"]>): Promise<Engine> {
    const engine = await Engine.started();
    try {
      engine.contents = await engine.call("open", [engine.assets.module, source], listening);
      return engine;
    } catch (error) {
      engine.close();
      throw error;
    }
  }

  static async scoreFitPair(files: InputFile[], signal: AbortSignal): Promise<ScoredPair> {
    const engine = await Engine.started();
    return engine.call("scoreFitPair", [engine.assets.module, files], { signal }).finally(() => engine.close());
  }

  call<Method extends keyof Coordinator>(
    method: Method,
    args: Parameters<Coordinator[Method]>,
    listening: Listening<Updates[Method]> = {},
  ): Promise<Awaited<ReturnType<Coordinator[Method]>>> {
    const id = this.calls++;
    return new Promise((resolve, reject) => {
      const { signal } = listening;
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => {
        this.waiting.delete(id);
        this.send({ id, cancel: true });
        reject(signal.reason);
      });
      this.waiting.set(id, { ...listening, resolve, reject });
      this.send({ id, method, args });
    });
  }

  close(reason: unknown = new DOMException("Closed", "AbortError")): void {
    this.worker.onmessage = null;
    for (const worker of [this.worker, ...this.computing.values()]) worker.terminate();
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }

  private receive(message: FromCoordinator): void {
    if ("start" in message) {
      this.startCompute(message.start, message.port);
    } else if ("end" in message) {
      this.computing.get(message.end)?.terminate();
      this.computing.delete(message.end);
    } else if ("update" in message) {
      this.waiting.get(message.id)?.onUpdate?.(message.update);
    } else {
      const call = this.waiting.get(message.id);
      this.waiting.delete(message.id);
      if ("error" in message) call?.reject(received(message.error));
      else call?.resolve(message.value as never);
    }
  }

  private startCompute(number: number, port: MessagePort): void {
    const worker = new Worker(this.assets.scriptUrl, { name: "compute" });
    const start: ComputeStart = {
      module: this.assets.module,
      port,
      libraries: this.assets.libraries,
    };
    worker.postMessage(start, [port]);
    worker.onerror = () => this.send({ died: number });
    this.computing.set(number, worker);
  }

  private send(call: ToCoordinator): void {
    this.worker.postMessage(call);
  }
}
