import { isTrained } from "../../wasm/analysis/method-traits.js";
import { withDefaults } from "../../wasm/analysis/option-table.js";
import { type Options, optionTable } from "../../wasm/analysis/options.js";
import type { Progress } from "../../wasm/analysis/progress.js";
import type { Results } from "../../wasm/analysis/results.js";
import type { Attached } from "../../wasm/analysis/selection/attachments.js";
import { simulationOptions, simulationOptionTable } from "../../wasm/analysis/simulation-options.js";
import type { SimulationOptions } from "../../wasm/core/counts.js";
import type { InputFile } from "../../wasm/input/entries.js";
import type { Source } from "../../wasm/input/open.js";
import { type ReadOptions, readOptionTable } from "../../wasm/input/options.js";
import { type StoredReport, storedIn } from "../../wasm/io/report/format.js";
import { type Attaching, attachingOf, withoutGeneSets } from "./attaching.js";
import { carriedOver } from "./carried-over.js";
import { Engine } from "./engine.js";
import { downloaded, type Intake, intakeName, joinedIntake, linkedAddresses } from "./intake.js";
import type { Link } from "./link.js";
import { reuse } from "./reuse.js";

import type { Data, Failed, Shown, State } from "./state.js";

const longestUnasked = 20;

/** What the page shows, and the few things that change it. */
export class Store {
  state: State = {};
  onChange = (): void => {};
  /** Tells work that runs beside the analysis to stop too. */
  readonly cancelled = new EventTarget();
  /** The saved analysis that is open, if one is. */
  report?: StoredReport;
  /** What comes back on screen after an error. */
  private lastGood?: Shown;
  private lastComplete?: Shown;
  private opened = 0;
  private job?: AbortController;
  private readonly engines = new Set<Engine>();

  /** `isReport` is for a page that is one report, and opens nothing else. */
  constructor(
    readonly link: Link,
    readonly isReport: boolean,
  ) {}

  /** Opens what the address names, or brings what is open into line with it. */
  followLink(): void {
    const { shown } = this.state;
    const linked = this.link.options<Options>(optionTable);
    const example = {
      ...withDefaults(simulationOptionTable, {}),
      ...this.link.options(simulationOptionTable, "example."),
    };
    const isOtherExample =
      this.link.get("example") !== undefined && JSON.stringify(example) !== JSON.stringify(shown?.data?.simulation);
    if (isOtherExample && !this.isReport) void this.simulate(example as SimulationOptions, linked);
    else if (shown?.data) this.change({ ...this.baseOptions(shown.data), ...linked });
    else if (!shown && linkedAddresses().length > 0) void this.openLinks(linkedAddresses());
    else if (shown && Object.keys(linked).length > 0)
      this.fail("This link changes the options, which needs the counts. The figures are the saved ones.");
  }

  /** Shows a saved analysis at once, and then reads its counts if it has them. */
  async openReport(html: string): Promise<void> {
    const isFirst = !this.state.shown;
    await this.start(async (signal) => {
      const report = await storedIn(html);
      if (!report) throw new Error("This page is not a velosplit report.");
      this.report = report;
      this.showSaved(null);
      if (report.counts) this.showSaved(await this.read("Report", { packed: report.counts }, signal));
    });
    if (this.state.failure) return;
    if (!isFirst) this.link.clear();
    else if (Object.keys(this.link.options(optionTable)).length > 0) this.followLink();
  }

  showSaved(data: Data | null | undefined = this.state.shown?.data): void {
    const { results, portraits } = this.report as StoredReport;
    this.lastGood = this.lastComplete = { results, portraits, data: data ?? undefined };
    if (data === this.state.shown?.data) this.link.setOptions(optionTable, results.options, results.options);
    this.set({ shown: this.lastGood });
  }

  verify(): Promise<void> {
    const [data, stored] = [this.state.shown?.data, this.report?.results];
    return this.start(async (signal) => {
      const onUpdate = (progress: Progress): void => this.set({ running: { progress } });
      onUpdate({ stage: "Computing again", fraction: 0 });
      if (data && stored) this.set({ verdict: await data.engine.call("verify", [stored], { signal, onUpdate }) });
    });
  }

  /** Counts take the place of what is open. Files that are not enough alone join those just refused, or the open ones. */
  openFiles(files: InputFile[]): Promise<void> {
    const { failure, shown } = this.state;
    if (!this.isReport && files.length === 1 && /\.html?$/i.test(files[0].path))
      return (files[0].stored as Blob).text().then((html) => this.openReport(html));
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
      await this.adopt({ ...data, replaced: joins ? undefined : replaced }, joins ? this.optionsFor(data) : {}, signal);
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
      await this.adopt(data, isOpen ? this.optionsFor(data) : {}, signal);
    });
  }

  private openLinks(addresses: string[]): Promise<void> {
    return this.start(async (signal) => {
      let intake: Intake = { files: [], options: {} };
      const show = (stage: string, fraction?: number): void => this.set({ running: { progress: { stage, fraction } } });
      for (const address of addresses) intake = joinedIntake(intake, [await downloaded(address, signal, show)]);
      await this.adopt(await this.readFiles(intake, signal), {}, signal);
    });
  }

  simulate(changes: Partial<SimulationOptions> = {}, linked?: Partial<Options>): Promise<void> {
    const { shown } = this.state;
    const earlier = shown?.data?.simulation;
    return this.start(async (signal) => {
      const simulation = simulationOptions({ ...earlier, ...changes });
      const data = { ...(await this.read("Example", { simulation }, signal)), simulation };
      await this.adopt(data, linked ?? (earlier ? carriedOver(shown.results.options) : {}), signal);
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
    if (this.lastGood?.data) this.showInLink(this.lastGood.data, this.lastGood.results);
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

  /** Those that a link need not name. */
  private baseOptions({ engine }: Data): Options {
    return this.report?.results.options ?? { ...withDefaults(optionTable, {}), ...engine.contents.settings };
  }

  private showInLink(data: Data, { options }: Results): void {
    const usual = simulationOptions({});
    this.link.setOptions(optionTable, options, this.baseOptions(data));
    this.link.set("example", data.simulation && "");
    this.link.setOptions(simulationOptionTable, data.simulation ?? usual, usual, "example.");
  }

  /** Newly read counts join the open report if they are its own, and are otherwise analysed. */
  private async adopt(data: Data, carried: Partial<Options>, signal: AbortSignal): Promise<void> {
    const { shown } = this.state;
    const [own, saved] = [data.engine.contents.checksum, this.report?.results.input.checksum];
    if (own === saved && (this.isReport || !shown?.data)) return this.showSaved(data);
    if (this.isReport)
      throw new Error(`These are not the report’s counts: their checksum is ${own}, and the report’s is ${saved}.`);
    const linked = shown ? {} : this.link.options<Options>(optionTable);
    if (shown && !data.simulation && Object.keys(carried).length === 0) this.link.clear();
    const { methods, ...given } = { ...carried, ...linked };
    // A long training waits for the user's word, so the other methods go first.
    const untrained = methods?.filter((name) => !isTrained(name)) ?? [];
    await this.analyze(data, untrained.length > 0 ? { ...given, methods: untrained } : given, signal);
    if (methods?.some(isTrained)) setTimeout(() => this.change({ methods }));
  }

  private async analyze(
    data: Data,
    given: Partial<Options>,
    signal: AbortSignal,
    attached: Attached = {},
  ): Promise<void> {
    const options = { ...withDefaults(optionTable, {}), ...data.engine.contents.settings, ...given };
    const show = (results: Results): Shown => {
      if (data.engine.contents.checksum !== this.report?.results.input.checksum) this.report = undefined;
      this.showInLink(data, results);
      return { data, attached, results: reuse(this.state.shown?.results, results) };
    };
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
    this.set({ running: {}, failure: undefined, proposal: undefined, verdict: undefined });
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
