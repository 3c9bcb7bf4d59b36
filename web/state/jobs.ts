// The page's state, and the work that changes it: one job at a time, with Undo and Redo between their results.
import { EngineStopped, type Listening } from "./connection.js";
import type { Data, Failed, Shown, State } from "./state.js";

export interface Job {
  signal: AbortSignal;
  /** Puts results on screen. The first take the place of what was there, which Undo brings back. */
  show(shown: Shown): void;
  update(running: NonNullable<State["running"]>): void;
}

interface Started {
  work(job: Job): Promise<void>;
  /** Set if its results replace those on screen without a step for Undo. */
  amends?: boolean;
  isSecondTry?: boolean;
}

const mostUndoSteps = 50;

/** Settles as soon as the signal aborts, even if the work cannot be stopped. Returns any failure. */
function outcomeOf(work: Promise<void>, signal: AbortSignal): Promise<Failed | undefined> {
  return new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve(undefined));
    work.then(() => resolve(undefined), resolve);
  });
}

export class Jobs {
  state: State = { past: [], future: [] };
  /** Tells the study of a gene to stop too. */
  readonly cancelled = new EventTarget();
  private current?: Started & { controller: AbortController };
  private aside?: { controller: AbortController; data?: Data };
  /** Every data set that may have workers. */
  private readonly awake = new Set<Data>();

  /** `onShown` is told of every change to what is on screen, and again when a job ends. */
  constructor(
    private readonly onChange: () => void,
    private readonly onShown: (shown: Shown, before?: Shown) => void,
  ) {}

  set(changes: Partial<State>): void {
    const before = this.state.shown;
    this.state = { ...this.state, ...changes };
    const { shown, running } = this.state;
    for (const data of [shown?.data, running?.data]) if (data) this.awake.add(data);
    if (shown && "shown" in changes) this.onShown(shown, before);
    this.onChange();
  }

  /** Takes over from any job under way. If it fails, the screen is as it was, and that job starts again. */
  async start(started: Started, failure?: Failed): Promise<void> {
    const interrupted = this.current;
    interrupted?.controller.abort();
    const own = { ...started, controller: new AbortController() };
    const { signal } = own.controller;
    const { shown, past, future } = this.state;
    const earlier = started.amends || !shown ? {} : { past: [...past, shown].slice(-mostUndoSteps), future: [] };
    this.current = own;
    this.set({ running: {}, failure, proposal: undefined });
    const job: Job = {
      signal,
      show: (next) => {
        if (signal.aborted) return;
        own.amends = true;
        this.set({ ...earlier, shown: next });
      },
      update: (running) => signal.aborted || this.set({ running: { ...this.state.running, ...running } }),
    };
    const failed = await outcomeOf(own.work(job), signal);
    if (this.current !== own) return;
    this.current = undefined;
    if (failed) this.set({ shown, past, future, failure: failed });
    const again = failed instanceof EngineStopped && !own.isSecondTry ? { ...started, isSecondTry: true } : interrupted;
    if (failed && again) return this.start(again, failed);
    this.set({ shown: this.state.shown, running: undefined });
    this.freeMemory();
  }

  /** Runs beside any job, with its own progress and Cancel. */
  async beside(stage: string, work: (listening: Required<Listening<number>>) => Promise<void>): Promise<void> {
    this.aside?.controller.abort();
    const own = { controller: new AbortController(), data: this.state.shown?.data };
    const { signal } = own.controller;
    const onUpdate = (fraction?: number) => signal.aborted || this.set({ aside: { stage, fraction } });
    this.aside = own;
    onUpdate();
    const failure = await outcomeOf(work({ signal, onUpdate }), signal);
    if (this.aside !== own) return;
    this.aside = undefined;
    this.set({ aside: undefined, ...(failure && { failure }) });
    if (!this.current) this.freeMemory();
  }

  /** Stops what the progress bar shows. */
  cancel(): void {
    if (!this.aside) this.cancelled.dispatchEvent(new Event("cancel"));
    (this.aside ?? this.current)?.controller.abort();
  }

  /** Whether a change is under way that has put nothing on screen yet. */
  get isPending(): boolean {
    return this.state.shown !== undefined && this.current !== undefined && !this.current.amends;
  }

  /** Undo, or Redo. Undoing a change that is still pending only drops it. */
  step(from: "past" | "future"): void {
    const { shown, [from]: steps } = this.state;
    const to = from === "past" ? "future" : "past";
    const moves = shown && steps.length > 0 && !(from === "past" && this.isPending);
    this.current?.controller.abort();
    this.current = undefined;
    this.set({
      ...(moves ? { shown: steps.at(-1), [from]: steps.slice(0, -1), [to]: [...this.state[to], shown] } : { shown }),
      ...{ running: undefined, failure: undefined, proposal: undefined },
    });
    this.freeMemory();
  }

  private freeMemory(): void {
    const needed = [this.state.shown?.data, this.state.failure?.data, this.aside?.data];
    for (const data of this.awake) {
      if (needed.includes(data)) continue;
      data.engine.sleep();
      this.awake.delete(data);
    }
  }
}
