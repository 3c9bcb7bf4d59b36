import type { Answer, Call, Contents, Coordinator, EngineAssets, Updates } from "../../wasm/browser/protocol.js";
import { received } from "../../wasm/errors.js";
import type { Source } from "../../wasm/io/open.js";
import { loadAsset } from "./assets.js";

interface Listening<Update = unknown> {
  signal?: AbortSignal;
  onUpdate?(update: Update): void;
}

interface Waiting extends Listening {
  resolve(value: never): void;
  reject(error: unknown): void;
}

let assets: Promise<EngineAssets & { scriptUrl: string }> | undefined;

async function loadEngine(): Promise<EngineAssets & { scriptUrl: string }> {
  const [wasm, code] = await Promise.all([loadAsset("core.wasm"), loadAsset("engine.js")]);
  if (!WebAssembly.validate(wasm))
    throw new Error("This browser lacks WebAssembly SIMD. Use a current Chrome, Edge, Firefox or Safari.");
  const script = new Blob([code], { type: "text/javascript" });
  return {
    module: await WebAssembly.compile(wasm),
    script,
    scriptUrl: URL.createObjectURL(script),
    hdf5Url: new URL("hdf5.js", document.baseURI).href,
  };
}

/** The page's handle on one data set, which lives in a coordinator worker. */
export class Engine {
  contents: Contents = { cellNames: [], columns: [], maps: [] };
  private readonly waiting = new Map<number, Waiting>();
  private calls = 0;

  private constructor(private readonly worker: Worker) {
    worker.onmessage = ({ data: answer }: MessageEvent<Answer>) => {
      const call = this.waiting.get(answer.id);
      if ("update" in answer) return call?.onUpdate?.(answer.update);
      this.waiting.delete(answer.id);
      if ("error" in answer) call?.reject(received(answer.error));
      else call?.resolve(answer.value as never);
    };
    worker.onerror = () => this.close(new Error("The engine stopped unexpectedly, perhaps for lack of memory."));
  }

  static async open(source: Source, signal?: AbortSignal): Promise<Engine> {
    assets ??= loadEngine();
    const loaded = await assets.catch((error) => {
      assets = undefined;
      throw error;
    });
    const engine = new Engine(new Worker(loaded.scriptUrl));
    try {
      engine.contents = await engine.call("open", [loaded, source], { signal });
      return engine;
    } catch (error) {
      engine.close();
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
      signal?.addEventListener("abort", () => {
        this.waiting.delete(id);
        this.send({ id, cancel: true });
        reject(signal.reason);
      });
      this.waiting.set(id, { ...listening, resolve, reject });
      this.send({ id, method, args });
    });
  }

  /** The coordinator's own workers end with it. */
  close(reason: unknown = new DOMException("Closed", "AbortError")): void {
    this.worker.terminate();
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }

  private send(call: Call): void {
    this.worker.postMessage(call);
  }
}
