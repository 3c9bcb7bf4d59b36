import { isTrained } from "../../wasm/analysis/method-traits.js";
import { withDefaults } from "../../wasm/analysis/option-table.js";
import { type Options, optionTable } from "../../wasm/analysis/options.js";
import type { Portraits } from "../../wasm/analysis/portraits.js";
import type { Progress } from "../../wasm/analysis/progress.js";
import type { Results } from "../../wasm/analysis/results.js";
import type { Attached } from "../../wasm/analysis/selection/attachments.js";
import { simulationOptions } from "../../wasm/analysis/simulation-options.js";
import type { SimulationOptions } from "../../wasm/core/counts.js";
import type { InputFile } from "../../wasm/input/entries.js";
import type { Source } from "../../wasm/input/open.js";
import { type ReadOptions, readOptionTable } from "../../wasm/input/options.js";
import type { Remedy } from "../../wasm/input/reading.js";
import type { ReportData } from "../../wasm/io/report.js";
import { isInline, loadAsset } from "./assets.js";
import { type Attaching, attachingOf, withoutGeneSets } from "./attaching.js";
import { carriedOver } from "./carried-over.js";
import { Engine } from "./engine.js";
import { downloaded, type Intake, intakeName, joinedIntake, linkedAddresses } from "./intake.js";
import { reuse } from "./reuse.js";

export interface Data {
  /** Tells apart files that were opened one after another. */
  number: number;
  name: string;
  engine: Engine;
  simulation?: SimulationOptions;
  intake?: Intake;
  /** The files that these took the place of, which the user may have meant to add to. */
  replaced?: Intake;
}

export interface Shown {
  results: Results;
  /** A report without counts has only its binned portraits. */
  data?: Data;
  portraits?: Portraits;
  attached?: Attached;
  /** Of two fits that were scored with no counts. */
  cellNames?: string[];
}

export interface Failed {
  message: string;
  /** If new data was read but could not be analysed, it is kept, to be tried with other options. */
  retry?: { data: Data; options: Options };
  /** Files that could not be read are kept too, with what might mend that. */
  intake?: Intake;
  remedy?: Remedy;
}

export interface State {
  shown?: Shown;
  running?: {
    progress?: Omit<Progress, "fraction"> & { fraction?: number };
    options?: Options;
    data?: Data;
    attached?: Attached;
  };
  failure?: Failed;
  /** A change that would train models for long, and waits for the user's word. */
  proposal?: { options: Options; attached: Attached; seconds?: number };
}

const longestUnasked = 20;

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
    if (!report && linkedAddresses().length > 0) void this.openLinks(linkedAddresses());
    if (!report || !isInline("counts.velosplit")) return;
    void this.start(async (signal) => {
      const data = await this.read("Report", { packed: await loadAsset("counts.velosplit") }, signal);
      this.set({ shown: { ...report, data } });
    });
  }

  /** Counts take the place of what is open. Files that are not enough alone join those just refused, or the open ones. */
  openFiles(files: InputFile[]): Promise<void> {
    const { failure, shown } = this.state;
    const attaching = shown?.data && attachingOf(this.attached, files, shown.results.options);
    if (attaching) return Promise.resolve(this.attach(attaching));
    const open = failure?.retry?.data.intake ?? shown?.data?.intake;
    const alone: Intake = { files, options: {} };
    const sound = failure?.intake && {
      ...failure.intake,
      files: failure.intake.files.filter(({ path }) => path !== failure.remedy?.table),
    };
    const withRefused = sound && failure.remedy && joinedIntake(sound, files);
    const earlier = shown?.data?.replaced;
    const replaced = open && earlier ? joinedIntake(earlier, open.files) : open;
    return this.start(async (signal) => {
      const areTablesWaiting = withRefused && failure.remedy?.files?.onlyTables;
      const data = await this.readFiles(areTablesWaiting ? withRefused : alone, signal).catch((error: Failed) => {
        if (areTablesWaiting)
          return error.remedy && !error.remedy.matches ? Promise.reject(error) : this.readFiles(alone, signal);
        const lacking = error.remedy?.files;
        const more = (lacking && withRefused) || (lacking?.onlyTables && open && joinedIntake(open, files));
        return more ? this.readFiles(more, signal) : this.showFitPair(files, error, signal);
      });
      if (!data) return;
      const joins = open?.files[0] === data.intake?.files[0];
      await this.analyze(
        { ...data, replaced: joins ? undefined : replaced },
        joins ? this.optionsFor(data) : {},
        signal,
      );
    });
  }

  addFiles(files: InputFile[], to = this.state.shown?.data?.intake): Promise<void> {
    return to ? this.reread(joinedIntake(to, files), {}) : this.openFiles(files);
  }

  /** The user meant to replace the earlier files. */
  forgetReplaced(): void {
    delete this.state.shown?.data?.replaced;
    this.set({});
  }

  reread(intake: Intake, changes: Partial<ReadOptions>): Promise<void> {
    const isOpen = intake.files[0] === this.state.shown?.data?.intake?.files[0];
    return this.start(async (signal) => {
      const data = await this.readFiles({ ...intake, options: { ...intake.options, ...changes } }, signal);
      await this.analyze(data, isOpen ? this.optionsFor(data) : {}, signal);
    });
  }

  private openLinks(addresses: string[]): Promise<void> {
    return this.start(async (signal) => {
      let intake: Intake = { files: [], options: {} };
      const show = (stage: string, fraction?: number): void => this.set({ running: { progress: { stage, fraction } } });
      for (const address of addresses) intake = joinedIntake(intake, [await downloaded(address, signal, show)]);
      await this.analyze(await this.readFiles(intake, signal), {}, signal);
    });
  }

  simulate(changes: Partial<SimulationOptions> = {}): Promise<void> {
    const { shown } = this.state;
    const earlier = shown?.data?.simulation;
    return this.start(async (signal) => {
      const simulation = simulationOptions({ ...earlier, ...changes });
      const data = { ...(await this.read("Example", { simulation }, signal)), simulation };
      await this.analyze(data, earlier ? carriedOver(shown.results.options) : {}, signal);
    });
  }

  get attached(): Attached {
    const { shown, running } = this.state;
    return running?.attached ?? shown?.attached ?? {};
  }

  /** Analyses the data on screen again. */
  change(changes: Partial<Options>, attached = this.attached): void {
    const { shown, running, proposal } = this.state;
    const isOtherData = running && (!running.options || running.data !== shown?.data);
    if (!shown?.data || isOtherData) return;
    const changed = { ...(proposal?.options ?? running?.options ?? shown.results.options), ...changes };
    const options = attached.geneSets ? changed : { ...changed, ...withoutGeneSets(changed, shown.results) };
    if (options.methods.some(isTrained)) void this.propose(shown.data, { options, attached });
    else this.rerun(shown.data, options, attached);
  }

  private async propose({ engine }: Data, proposal: NonNullable<State["proposal"]>): Promise<void> {
    this.set({ proposal });
    // Options that cannot be estimated cannot be run either, and running them reports why.
    const seconds = await engine.call("estimate", [{ ...proposal.options, ...proposal.attached }]).catch(() => 0);
    if (this.state.proposal !== proposal) return;
    this.set({ proposal: { ...proposal, seconds } });
    if (seconds <= longestUnasked) this.answer(true);
  }

  answer(start: boolean): void {
    const { shown, proposal } = this.state;
    this.set({ proposal: undefined });
    if (start && proposal && shown?.data) this.rerun(shown.data, proposal.options, proposal.attached);
  }

  attach({ attached, changes = {} }: Attaching): void {
    this.change(changes, attached);
  }

  /** Makes a zip of the halves, for an outside method. */
  saveHalves(save: (zip: Blob) => void): Promise<void> {
    const { shown } = this.state;
    const options = { ...shown?.results.options, geneSets: this.attached.geneSets };
    return this.start(async (signal) => {
      const onUpdate = (fraction?: number): void =>
        this.set({ running: { progress: { stage: "Writing the halves", fraction } } });
      onUpdate();
      if (shown?.data) save(await shown.data.engine.call("split", [options], { signal, onUpdate }));
    });
  }

  get canGoBack(): boolean {
    return this.lastComplete !== undefined && this.lastComplete.data === this.state.shown?.data;
  }

  /** After a cancelled rerun. */
  goBack(): void {
    this.lastGood = this.lastComplete;
    this.set({ shown: this.lastComplete });
  }

  rerun(data: Data, options: Options, attached?: Attached): void {
    try {
      // A mistyped value must not stop what is running.
      withDefaults(optionTable, options);
    } catch (error) {
      this.set({ failure: { message: (error as Error).message, retry: this.state.failure?.retry } });
      return;
    }
    void this.start((signal) => this.analyze(data, options, signal, attached));
  }

  cancel(): void {
    this.cancelled.dispatchEvent(new Event("cancel"));
    this.job?.abort();
  }

  fail(message: string | undefined): void {
    this.set({ failure: message === undefined ? undefined : { message } });
  }

  private async read(name: string, source: Source, signal: AbortSignal): Promise<Data> {
    const engine = await Engine.open(source, { signal, onUpdate: (progress) => this.set({ running: { progress } }) });
    this.engines.add(engine);
    return { number: this.opened++, name, engine };
  }

  private async readFiles(intake: Intake, signal: AbortSignal): Promise<Data> {
    const source = { files: intake.files, options: withDefaults(readOptionTable, intake.options) };
    const data = await this.read(intakeName(intake), source, signal).catch((error) => {
      throw Object.assign(new Error(error.message), { intake, remedy: error.remedy });
    });
    return { ...data, intake };
  }

  /** Two .h5ad files that cannot be read as counts may be the fits of two halves. */
  private async showFitPair(files: InputFile[], refusal: Failed, signal: AbortSignal): Promise<undefined> {
    if (files.length !== 2 || !files.every(({ path }) => /\.h5ad$/i.test(path))) throw refusal;
    const shown = await Engine.scoreFitPair(files, signal).catch((error: Failed) =>
      Promise.reject(error.remedy?.notFit ? refusal : error),
    );
    this.set({ shown });
  }

  private optionsFor({ engine: { contents } }: Data): Partial<Options> {
    const { shown } = this.state;
    if (!shown) return {};
    const isNewFit = JSON.stringify(contents.settings) !== JSON.stringify(shown.data?.engine.contents.settings);
    return {
      ...carriedOver(shown.results.options, { column: shown.results.groups.column, contents }),
      ...(isNewFit && contents.settings),
    };
  }

  private async analyze(
    data: Data,
    given: Partial<Options>,
    signal: AbortSignal,
    attached: Attached = {},
  ): Promise<void> {
    const options = { ...withDefaults(optionTable, {}), ...data.engine.contents.settings, ...given };
    const show = (results: Results): Shown => ({ data, attached, results: reuse(this.state.shown?.results, results) });
    this.set({ running: { options, data, attached } });
    try {
      const results = await data.engine.call("analyze", [{ ...options, ...attached }], {
        signal,
        onUpdate: ({ results: soFar, progress }) =>
          this.set({ shown: show(soFar), running: { options, data, attached, progress } }),
      });
      this.set({ shown: show(results) });
    } catch (error) {
      const { message, remedy } = error as Failed;
      throw Object.assign(new Error(message), {
        remedy,
        retry: data === this.lastGood?.data && !remedy ? undefined : { data, options },
      });
    }
  }

  /** Runs one job at a time; a new one takes over. */
  private async start(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (this.job) this.lastGood ??= this.state.shown;
    this.job?.abort();
    const job = new AbortController();
    this.job = job;
    this.set({ running: {}, failure: undefined, proposal: undefined });
    const failure = await work(job.signal).then(
      () => undefined,
      ({ message, retry, intake, remedy }) => (job.signal.aborted ? undefined : { message, retry, intake, remedy }),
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
