import {
  type Contents,
  type InputFile,
  isTrained,
  type Options,
  optionTable,
  type Progress,
  type ReadOptions,
  type Recipe,
  type SimulationOptions,
  type Source,
  type StoredReport,
  simulationOptions,
  storedIn,
  storedOptions,
  storedRecipe,
  withDefaults,
} from "../../wasm/api.js";
import { readingText, recipeInAddress, writeAddress } from "./address.js";
import { carriedOver } from "./carrying.js";
import { readDropped, withAttachment, withFiles } from "./dropping.js";
import { analyse, readForReport, readSource, requestOf, savedShown, showFitPair } from "./following.js";
import { downloaded, isNamedLikeTable, linkedAddresses } from "./intake.js";
import { type Job, Jobs } from "./jobs.js";
import type { Link } from "./link.js";
import { reconciled } from "./reconcile.js";
import type { Data, Shown, State } from "./state.js";

const longestUnaskedSeconds = 20;

interface Applying {
  amends?: boolean;
  /** Set if the options are meant for this source, and were not chosen for the data on screen. */
  isExact?: boolean;
  /** The data that the options were chosen for, if it is not that on screen. */
  chosenFor?: Contents;
}

/** What a user can do on the page. Each action makes a recipe, and the screen and the address follow from that. */
export class Store {
  onChange = (): void => {};
  readonly jobs = new Jobs(
    () => this.onChange(),
    (shown, before) => this.showInLink(shown, before),
  );
  /** Set while the choices in the address belong to the data that is about to appear. */
  private isFollowingLink = false;
  private downloading?: Promise<unknown>;

  /** `isReport` is for a page that is one report, and opens nothing else. */
  constructor(
    readonly link: Link,
    readonly isReport: boolean,
  ) {}

  get state(): State {
    return this.jobs.state;
  }

  /** The latest that the user has asked for, whether or not its results are there. */
  get recipe(): Recipe | undefined {
    const { proposal, running, shown } = this.state;
    return proposal?.recipe ?? running?.recipe ?? shown?.recipe;
  }

  /** Opens what the address names, or brings what is open into line with it. */
  followLink(): void {
    const { shown } = this.state;
    const linked = recipeInAddress(this.link);
    const [wanted, own] = [linked, shown?.recipe].map((recipe) => JSON.stringify(recipe?.source.simulation));
    this.isFollowingLink = true;
    if (wanted && wanted !== own && !this.isReport) void this.apply(linked, { isExact: true });
    else if (shown?.data && shown.recipe) {
      const { source } = shown.data;
      const [given, current] = [linked.source, source].map(({ reading }) => readingText(reading));
      const reread = given === current || this.isReport ? source : { ...source, reading: linked.source.reading };
      this.propose(
        { ...shown.recipe, source: reread, options: { ...this.baseOptions(shown), ...linked.options } },
        { isExact: true },
      );
    } else if (!shown && linkedAddresses().length > 0) void this.openLinks(linked);
    else if (shown && Object.keys(linked.options).length > 0)
      this.fail("This link changes the options, which needs the counts. The figures are the saved ones.");
  }

  /** Shows a saved analysis at once, and then reads its counts if it has them. */
  async openReport(html: Promise<string>, name: string): Promise<void> {
    const { fragment } = this.link;
    const changesOptions = this.isReport && Object.keys(recipeInAddress(this.link).options).length > 0;
    const work = async (job: Job): Promise<void> => {
      const report = await storedIn(await html);
      if (!report) throw new Error("This page is not a velosplit report.");
      const recipe = storedRecipe(report, name);
      job.update({ recipe });
      job.show(savedShown(report, recipe));
      const hasReadersLooks = this.isReport && Object.keys(this.link.looks).length > 0;
      if (report.looks && !hasReadersLooks) this.link.looks = report.looks;
      if (report.counts) job.show(savedShown(report, recipe, await this.read(job, recipe)));
    };
    await this.jobs.start({ work });
    if (changesOptions && !this.state.failure && this.link.follow(fragment, false)) this.followLink();
  }

  showSaved(report: StoredReport): void {
    const data = this.state.shown?.data;
    void this.jobs.start({ work: async (job) => job.show(savedShown(report, storedRecipe(report, ""), data)) });
  }

  verify(report: StoredReport, { engine }: Data): Promise<void> {
    const { attached } = storedRecipe(report, "");
    return this.jobs.beside("Computing again", async ({ signal, onUpdate }) => {
      const listening = { signal, onUpdate: ({ fraction }: Progress) => onUpdate(fraction) };
      this.jobs.set({
        verified: { report, verification: await engine.call("verify", [report.results, attached], listening) },
      });
    });
  }

  async openFiles(files: InputFile[]): Promise<void> {
    if (!this.isReport && files.length === 1 && /\.html?$/i.test(files[0].path))
      return this.openReport((files[0].stored as Blob).text(), files[0].path.replace(/\.\w+$/, ""));
    const areTables = files.every(isNamedLikeTable);
    if (areTables && this.downloading) await this.downloading;
    const { failure, shown } = this.state;
    const latest = (failure?.data && failure.recipe) || this.recipe;
    const attaching =
      latest && (latest.source.simulation || latest.source.files.length > 0) && withAttachment(latest, files);
    if (attaching) return this.propose(attaching);
    const open = latest?.source.files.length ? latest : undefined;
    const { source, options } = shown ? { source: { reading: {} }, options: {} } : recipeInAddress(this.link);
    const alone = { source: { files, reading: source.reading }, attached: {}, options };
    const work = async (job: Job): Promise<void> => {
      job.update({ recipe: open && areTables ? withFiles(open, files) : alone });
      const read = async (recipe: Recipe): Promise<[Data, Recipe]> => [await this.dataFor(job, recipe), recipe];
      const found = await readDropped(alone, open, failure, read).catch((error) => showFitPair(job, files, error));
      if (!found) return;
      const [data, recipe] = found;
      const earlier = shown?.data?.replaced;
      if (open && !sharesFiles(open.source, data.source))
        data.replaced = earlier
          ? { ...earlier, recipe: withFiles(earlier.recipe, open.source.files) }
          : { recipe: open, contents: shown?.data?.engine.contents };
      await this.adopt(job, data, recipe, {});
    };
    return this.jobs.start({ work });
  }

  /** The user meant to replace the earlier files. */
  forgetReplaced(): void {
    delete this.state.shown?.data?.replaced;
    this.onChange();
  }

  /** Reads the files of a recipe again, with other reading options. */
  reread(changes: Partial<ReadOptions>, recipe = this.recipe): void {
    if (recipe)
      void this.apply({ ...recipe, source: { ...recipe.source, reading: { ...recipe.source.reading, ...changes } } });
  }

  simulate(changes: Partial<SimulationOptions> = {}): void {
    const earlier = this.recipe?.source.simulation ? this.recipe : undefined;
    const simulation = { ...simulationOptions({}), ...earlier?.source.simulation, ...changes };
    void this.apply({
      source: { files: [], reading: {}, simulation },
      attached: { geneSets: earlier?.attached.geneSets },
      options: { ...earlier?.options, drawn: undefined },
    });
  }

  /** Analyses the data on screen again. */
  change(changes: Partial<Options>, how?: Applying): void {
    const { recipe } = this;
    const { shown } = this.state;
    if (!shown?.data || recipe?.source !== shown.data.source) return;
    this.propose({ ...recipe, options: reconciled(recipe.options, changes, shown.results) }, how);
  }

  /** Applies a recipe, but asks first if it would train models for long. */
  propose(recipe: Recipe, how?: Applying): void {
    const data = this.state.shown?.data;
    if (data?.source !== recipe.source || !recipe.options.methods?.some(isTrained)) return void this.apply(recipe, how);
    if (this.refuses(recipe)) return;
    const proposal = { recipe };
    const answer = (seconds: number): void => {
      if (this.state.proposal !== proposal) return;
      if (seconds <= longestUnaskedSeconds) void this.apply(recipe, how);
      else this.jobs.set({ proposal: { recipe, seconds } });
    };
    this.jobs.set({ proposal });
    // Options that cannot be estimated cannot be run either, and running them reports why.
    data.engine.call("estimate", [requestOf(recipe)]).then(answer, () => answer(0));
  }

  async apply(recipe: Recipe, how: Applying = {}): Promise<void> {
    if (this.state.shown && this.refuses(recipe)) return;
    const { shown, running, failure } = this.state;
    let data = [shown, running, failure].map((own) => own?.data).find((own) => own?.source === recipe.source);
    const work = async (job: Job): Promise<void> => {
      job.update({ recipe });
      data ??= await this.dataFor(job, recipe);
      await this.adopt(job, data, recipe, how);
    };
    return this.jobs.start({ work, amends: how.amends });
  }

  /** Undo, or Redo. Results that were not finished are taken up again. */
  step(from: "past" | "future"): void {
    this.jobs.step(from);
    const { recipe, results } = this.state.shown ?? {};
    if (recipe && !results?.complete) void this.apply(recipe, { amends: true });
  }

  fail(message: string | undefined): void {
    this.jobs.set({ failure: message === undefined ? undefined : { message } });
  }

  /** A mistyped value must not stop what is running. */
  private refuses({ options }: Recipe): boolean {
    try {
      withDefaults(optionTable, options);
      return false;
    } catch (error) {
      this.jobs.set({ shown: this.state.shown, failure: { ...this.state.failure, message: (error as Error).message } });
      return true;
    }
  }

  private openLinks(linked: Recipe): Promise<void> {
    const work = async (job: Job): Promise<void> => {
      const show = (stage: string, fraction?: number): void => job.update({ progress: { stage, fraction } });
      const download = async (): Promise<Recipe> => {
        let recipe = linked;
        for (const address of linkedAddresses())
          recipe = withFiles(recipe, [await downloaded(address, job.signal, show)]);
        job.update({ recipe });
        return recipe;
      };
      const downloading = download();
      this.downloading = downloading.catch(() => undefined);
      const recipe = await downloading;
      await this.adopt(job, await this.read(job, recipe), recipe, { isExact: true });
    };
    return this.jobs.start({ work });
  }

  private read(job: Job, recipe: Recipe): Promise<Data> {
    return readSource(job, recipe, ({ message }) => this.state.running || this.fail(message));
  }

  private dataFor(job: Job, recipe: Recipe): Promise<Data> {
    const { report, data } = this.state.shown ?? {};
    const read = (own: Recipe): Promise<Data> => this.read(job, own);
    return report && !recipe.source.simulation && (this.isReport || !data)
      ? readForReport(recipe, report, read)
      : read(recipe);
  }

  /** Newly read counts join the open report if they are its own, and are otherwise analysed. */
  private async adopt(job: Job, data: Data, recipe: Recipe, { isExact, chosenFor }: Applying): Promise<void> {
    const { shown } = this.state;
    if (data === shown?.data) return analyse(job, data, recipe, shown);
    const { contents } = data.engine;
    const { report } = shown ?? {};
    const saved = report?.results.input.checksum;
    const lacksCounts = this.isReport || shown?.recipe?.source.files.length === 0;
    if (report && contents.checksum === saved && lacksCounts)
      return job.show(savedShown(report, storedRecipe(report, ""), data));
    if (this.isReport)
      throw new Error(
        `These are not the report’s counts: their checksum is ${contents.checksum}, and the report’s is ${saved}.`,
      );
    const options =
      shown?.data && !isExact
        ? carriedOver(recipe.options, chosenFor ?? shown.data.engine.contents, contents)
        : recipe.options;
    const { methods } = options;
    if (!methods?.some(isTrained)) return analyse(job, data, { ...recipe, options }, shown);
    // A long training waits for the user's word, so the other methods go first.
    const untrained = methods.filter((name) => !isTrained(name));
    await analyse(
      job,
      data,
      { ...recipe, options: { ...options, methods: untrained.length > 0 ? untrained : undefined } },
      shown,
    );
    setTimeout(() => this.change({ methods }, { amends: true }));
  }

  /** Those that a link need not name. */
  private baseOptions({ data, report }: Shown): Partial<Options> {
    return (
      (this.isReport && report
        ? storedOptions(report.results, { geneSets: report.geneSets && [] })
        : data?.engine.contents.settings) ?? {}
    );
  }

  private showInLink(shown: Shown, before?: Shown): void {
    const [now, earlier] = [shown, before].map((own) => own?.recipe?.source);
    const isRelated =
      now && earlier && (now === earlier || (now.simulation && earlier.simulation) || sharesFiles(now, earlier));
    if (before && !isRelated && !this.isFollowingLink && !(shown.report && shown.report === before.report))
      this.link.clear();
    this.isFollowingLink = false;
    if (shown.recipe) writeAddress(this.link, shown.recipe, this.baseOptions(shown));
  }
}

function sharesFiles(a: Source, b: Source): boolean {
  return a.files.some(({ stored }) => b.files.some((file) => file.stored === stored));
}
