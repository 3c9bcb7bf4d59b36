import {
  type Contents,
  type Coordinator,
  type FromCoordinator,
  type Libraries,
  received,
  type Source,
  type ToCoordinator,
  type Updates,
  type WorkerStart,
} from "../../wasm/api.js";
import { loadAsset, loadLibraries } from "./assets.js";

export interface Listening<Update = unknown> {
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
  const unsupported = new Error(
    "velosplit needs WebAssembly with SIMD, which this browser lacks or has switched off. Use Chrome or Edge 120, Firefox 124, Safari 17.4, or a later version.",
  );
  if (!globalThis.WebAssembly) throw unsupported;
  const [wasm, code, libraries] = await Promise.all([bytesOf("core.wasm"), bytesOf("engine.js"), loadLibraries()]);
  if (!WebAssembly.validate(wasm)) throw unsupported;
  const script = new Blob([code], { type: "text/javascript" });
  return {
    module: await WebAssembly.compile(wasm),
    scriptUrl: URL.createObjectURL(script),
    libraries,
  };
}

export class EngineStopped extends Error {
  override message =
    "The engine stopped unexpectedly, perhaps for lack of memory. It starts again when it is needed, and your results are kept.";
}

/** A coordinator worker, and the compute workers that it asks for. */
export class Connection {
  /** In gigabytes, if the user has said. It changes no result, and so is no part of a recipe. */
  static memory?: number;
  onStopped?: (error: EngineStopped) => void;
  /** Why it takes no more calls. */
  closed?: Error;
  private readonly waiting = new Map<number, Waiting>();
  private calls = 0;
  private readonly worker: Worker;
  private readonly computing = new Map<number, Worker>();

  private constructor(private readonly assets: Assets) {
    this.worker = this.startWorker("coordinator");
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.onerror = () => this.stop();
  }

  static async started(): Promise<Connection> {
    assets ??= loadEngine();
    return new Connection(
      await assets.catch((error) => {
        assets = undefined;
        throw error;
      }),
    );
  }

  static async open(source: Source, listening?: Listening<Updates["open"]>): Promise<[Connection, Contents]> {
    const connection = await Connection.started();
    try {
      return [connection, await connection.call("open", [source], listening)];
    } catch (error) {
      connection.close();
      throw error;
    }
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
      if (this.closed) throw this.closed;
      signal?.addEventListener("abort", () => {
        this.waiting.delete(id);
        this.send({ id, cancel: true });
        reject(signal.reason);
      });
      this.waiting.set(id, { ...listening, resolve, reject });
      this.send({ id, method, args, memory: Connection.memory });
    });
  }

  close(reason: Error = new DOMException("Closed", "AbortError")): void {
    this.closed = reason;
    this.worker.onmessage = null;
    for (const worker of [this.worker, ...this.computing.values()]) worker.terminate();
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }

  private stop(): void {
    if (this.closed) return;
    const error = new EngineStopped();
    this.close(error);
    this.onStopped?.(error);
  }

  private receive(message: FromCoordinator): void {
    if ("start" in message) {
      const worker = this.startWorker("compute", message.port);
      worker.onerror = () => this.send({ died: message.start });
      this.computing.set(message.start, worker);
    } else if ("lock" in message) {
      void navigator.locks.request(message.lock, () => this.stop());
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

  private startWorker(name: string, port?: MessagePort): Worker {
    const { scriptUrl, ...start } = this.assets;
    const worker = new Worker(scriptUrl, { name });
    worker.postMessage({ ...start, port } satisfies WorkerStart, port ? [port] : []);
    return worker;
  }

  private send(call: ToCoordinator): void {
    this.worker.postMessage(call);
  }
}
