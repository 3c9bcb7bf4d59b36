import { withDefaults } from "../../wasm/analysis/option-table.js";
import { type Options, optionTable, simulationOptions } from "../../wasm/analysis/options.js";
import type { Portraits } from "../../wasm/analysis/portraits.js";
import type { Progress } from "../../wasm/analysis/progress.js";
import type { Results } from "../../wasm/analysis/results.js";
import type { SimulationOptions } from "../../wasm/core/counts.js";
import type { Source } from "../../wasm/io/open.js";
import type { ReportData } from "../../wasm/io/report.js";
import { isInline, loadAsset } from "./assets.js";
import { Engine } from "./engine.js";
import { reuse } from "./reuse.js";

export interface Data {
  /** Tells apart files that were opened one after another. */
  number: number;
  name: string;
  engine: Engine;
  simulation?: SimulationOptions;
}

export interface Shown {
  results: Results;
  /** A report without counts has only its binned portraits. */
  data?: Data;
  portraits?: Portraits;
}

export interface State {
  shown?: Shown;
  running?: { progress?: Progress; options?: Options; data?: Data };
  /** If new data was read but could not be analysed, it is kept, to be tried with other options. */
  failure?: { message: string; retry?: { data: Data; options: Options } };
}

/** What the page shows, and the few things that change it. */
export class Store {
  state: State = {};
  onChange = (): void => {};
  /** Tells work that runs beside the analysis to stop too. */
  readonly cancelled = new EventTarget();
  readonly isReport: boolean;
  /** What comes back on screen after an error. */
  private lastGood?: Shown;
  private lastComplete?: Shown;
  private opened = 0;
  private job?: AbortController;
  private readonly engines = new Set<Engine>();

  constructor(report?: ReportData) {
    this.isReport = report !== undefined;
    this.state.shown = this.lastGood = report;
    if (!report || !isInline("counts.velosplit")) return;
    void this.start(async (signal) => {
      const data = await this.read("Report", { file: new Blob([await loadAsset("counts.velosplit")]) }, signal);
      this.set({ shown: { ...report, data } });
    });
  }

  openFiles(files: File[]): Promise<void> {
    return this.start(async (signal) => {
      if (files.length > 1)
        throw new Error(`Got ${files.length} files, but only one can be read. Join the samples into one .h5ad first.`);
      const [file] = files;
      const data = await this.read(file.name, { file }, signal).catch((error) => {
        throw new Error(`${file.name}: ${error.message}`);
      });
      await this.analyze(data, {}, signal);
    });
  }

  simulate(changes: Partial<SimulationOptions> = {}): Promise<void> {
    const { shown } = this.state;
    const earlier = shown?.data?.simulation;
    return this.start(async (signal) => {
      const simulation = simulationOptions({ ...earlier, ...changes });
      const data = { ...(await this.read("Example", { simulation }, signal)), simulation };
      // Groups and genes differ between simulations, so the options that name them do not carry over.
      await this.analyze(
        data,
        earlier
          ? {
              ...shown.results.options,
              root: undefined,
              rootCell: undefined,
              rootGene: undefined,
              end: undefined,
              perturbation: shown.results.options.donors ? "subsample" : shown.results.options.perturbation,
              leaveOut: undefined,
              genes: undefined,
              at: undefined,
              pick: undefined,
              groups: undefined,
              strata: undefined,
              donors: undefined,
            }
          : {},
        signal,
      );
    });
  }

  /** Analyses the data on screen again. */
  change(changes: Partial<Options>): void {
    const { shown, running } = this.state;
    const isOtherData = running && (!running.options || running.data !== shown?.data);
    if (shown?.data && !isOtherData)
      this.rerun(shown.data, { ...(running?.options ?? shown.results.options), ...changes });
  }

  get canGoBack(): boolean {
    return this.lastComplete !== undefined && this.lastComplete.data === this.state.shown?.data;
  }

  /** After a cancelled rerun. */
  goBack(): void {
    this.lastGood = this.lastComplete;
    this.set({ shown: this.lastComplete });
  }

  rerun(data: Data, options: Options): void {
    try {
      // A mistyped value must not stop what is running.
      withDefaults(optionTable, options);
    } catch (error) {
      this.set({ failure: { message: (error as Error).message, retry: this.state.failure?.retry } });
      return;
    }
    void this.start((signal) => this.analyze(data, options, signal));
  }

  cancel(): void {
    this.cancelled.dispatchEvent(new Event("cancel"));
    this.job?.abort();
  }

  fail(message: string | undefined): void {
    this.set({ failure: message === undefined ? undefined : { message } });
  }

  private async read(name: string, source: Source, signal: AbortSignal): Promise<Data> {
    const engine = await Engine.open(source, signal);
    this.engines.add(engine);
    return { number: this.opened++, name, engine };
  }

  private async analyze(data: Data, given: Partial<Options>, signal: AbortSignal): Promise<void> {
    const options = { ...withDefaults(optionTable, {}), ...given };
    const show = (results: Results): Shown => ({ data, results: reuse(this.state.shown?.results, results) });
    this.set({ running: { options, data } });
    try {
      const results = await data.engine.call("analyze", [options], {
        signal,
        onUpdate: ({ results: soFar, progress }) =>
          this.set({ shown: show(soFar), running: { options, data, progress } }),
      });
      this.set({ shown: show(results) });
    } catch (error) {
      throw Object.assign(new Error((error as Error).message), {
        retry: data === this.lastGood?.data ? undefined : { data, options },
      });
    }
  }

  /** Runs one job at a time; a new one takes over. */
  private async start(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (this.job) this.lastGood ??= this.state.shown;
    this.job?.abort();
    const job = new AbortController();
    this.job = job;
    this.set({ running: {}, failure: undefined });
    const failure = await work(job.signal).then(
      () => undefined,
      ({ message, retry }) => (job.signal.aborted ? undefined : { message, retry }),
    );
    if (this.job !== job) return;
    this.job = undefined;
    if (!failure) this.lastGood = this.state.shown;
    if (this.lastGood?.results.complete) this.lastComplete = this.lastGood;
    this.set({ shown: this.lastGood, running: undefined, failure });
    for (const engine of this.engines) {
      if (engine === this.lastGood?.data?.engine || engine === failure?.retry?.data.engine) continue;
      engine.close();
      this.engines.delete(engine);
    }
  }

  private set(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    this.onChange();
  }
}
