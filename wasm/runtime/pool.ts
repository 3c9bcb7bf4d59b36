import { received, type SentError } from "../model/errors.js";
import type { InputFile } from "../model/recipe.js";
import type { Progress } from "./progress.js";

export interface TaskRequest {
  task: string;
  args: unknown[];
  /** Comes once, with the first request after the counts are read. */
  counts?: Uint8Array;
}

export type TaskProgress = Progress | { loss: Float32Array };

/** Any number of reports of progress, and then a value or an error. */
export type Reply = { progress: TaskProgress } | { value: unknown } | { error: SentError };

export interface Thread {
  post(request: TaskRequest): void;
  terminate(): void;
}

/** What differs between Node and a browser. */
export interface Platform {
  module: WebAssembly.Module;
  cores: number;
  /** In bytes. */
  memory: number;
  /** A thread that dies must reply with an error. */
  spawn(onReply: (reply: Reply) => void): Thread;
  /** The same bytes, in memory that all workers see. A page has none. */
  share?(bytes: Uint8Array): Uint8Array;
  /** The file at a path, or those under it. A browser has no paths. */
  filesAt?(path: string): Promise<InputFile[]>;
}

export interface Urgency {
  /** Lower goes first; equals go in the order asked. */
  priority: number;
  signal: AbortSignal;
  onProgress?(progress: TaskProgress): void;
  /** Wasm memory never shrinks, so a task that needs much of it can have its worker replaced. */
  endsWorker?: boolean;
}

interface Job extends Urgency {
  request: TaskRequest;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

interface Slot {
  thread: Thread;
  holdsCounts: boolean;
  job?: Job;
  started: number;
}

/** Runs tasks on disposable workers. Without shared memory, the only way to stop a task is to end its worker. */
export class Pool<Tasks extends Record<keyof Tasks, (...args: never[]) => unknown>> {
  /** Each worker is handed these bytes once. */
  counts?: Uint8Array;
  size: number;
  /** The seconds that workers have spent on each kind of task. */
  readonly seconds: Record<string, number> = {};
  private queue: Job[] = [];
  private readonly slots = new Set<Slot>();
  /** A signal with a listener is never collected, so one is watched only while it has jobs. */
  private readonly watched = new Map<AbortSignal, { jobs: number; onAbort(): void }>();

  constructor(
    private readonly platform: Platform,
    private readonly most: number,
  ) {
    this.size = most;
  }

  /** Workers beyond a lowered size end as they fall idle, and give their memory back. */
  limit(workers: number): void {
    this.size = Math.min(this.most, workers);
    this.dispatch();
  }

  run<Name extends keyof Tasks & string>(
    urgency: Urgency,
    task: Name,
    ...args: Parameters<Tasks[Name]>
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    const { signal, priority } = urgency;
    if (signal.aborted) return Promise.reject(signal.reason);
    this.watch(signal);
    return new Promise<Awaited<ReturnType<Tasks[Name]>>>((resolve, reject) => {
      const before = this.queue.findLastIndex((job) => job.priority <= priority);
      this.queue.splice(before + 1, 0, { request: { task, args }, ...urgency, resolve, reject });
      this.dispatch();
    }).finally(() => this.unwatch(signal));
  }

  /** Ends the idle workers. Busy ones are stopped through their tasks' signals. */
  close(): void {
    for (const slot of this.slots) this.remove(slot);
  }

  private watch(signal: AbortSignal): void {
    const watching = this.watched.get(signal) ?? { jobs: 0, onAbort: () => this.cancel(signal) };
    this.watched.set(signal, watching);
    if (watching.jobs++ === 0) signal.addEventListener("abort", watching.onAbort);
  }

  private unwatch(signal: AbortSignal): void {
    const watching = this.watched.get(signal);
    if (!watching || --watching.jobs > 0) return;
    signal.removeEventListener("abort", watching.onAbort);
    this.watched.delete(signal);
  }

  private cancel(signal: AbortSignal): void {
    for (const job of this.queue) if (job.signal.aborted) job.reject(job.signal.reason);
    this.queue = this.queue.filter((job) => !job.signal.aborted);
    for (const slot of this.slots) {
      if (slot.job?.signal !== signal) continue;
      slot.job.reject(signal.reason);
      this.remove(slot);
    }
    this.dispatch();
  }

  private dispatch(): void {
    for (const slot of this.slots) if (!slot.job && this.slots.size > this.size) this.remove(slot);
    while (this.queue.length > 0) {
      const slot = [...this.slots].find(({ job }) => !job) ?? (this.slots.size < this.size ? this.add() : undefined);
      if (!slot) return;
      [slot.job] = this.queue.splice(0, 1);
      slot.started = performance.now();
      slot.thread.post({
        ...slot.job.request,
        counts: slot.holdsCounts ? undefined : this.counts,
      });
      slot.holdsCounts = this.counts !== undefined;
    }
  }

  private add(): Slot {
    const slot: Slot = {
      thread: this.platform.spawn((reply) => this.settle(slot, reply)),
      holdsCounts: false,
      started: 0,
    };
    this.slots.add(slot);
    return slot;
  }

  private remove(slot: Slot): void {
    this.slots.delete(slot);
    slot.job = undefined;
    slot.thread.terminate();
  }

  private settle(slot: Slot, reply: Reply): void {
    const { job } = slot;
    if ("progress" in reply) return void job?.onProgress?.(reply.progress);
    slot.job = undefined;
    if (job) {
      const { task } = job.request;
      this.seconds[task] = (this.seconds[task] ?? 0) + (performance.now() - slot.started) / 1000;
    }
    if ("error" in reply) job?.reject(received(reply.error));
    else job?.resolve(reply.value);
    // Any error but one of input leaves the worker's state in doubt.
    if (("error" in reply && reply.error.name !== "InputError") || job?.endsWorker) this.remove(slot);
    this.dispatch();
  }
}
