// From a recipe to results on screen.
import {
  type Attached,
  type InputFile,
  type Options,
  optionTable,
  type Recipe,
  type Results,
  type StoredReport,
  storedReading,
  type Updates,
  withDefaults,
  withoutGeneSets,
} from "../../wasm/api.js";
import { Connection } from "./connection.js";
import { Engine } from "./engine.js";
import type { Job } from "./jobs.js";
import { reuse } from "./reuse.js";
import type { Data, Failed, Shown, ShownProgress } from "./state.js";

let opened = 0;

/** Keeps a failure's class, which says whether the engine stopped. */
function failedAt(error: Error, context: Pick<Failed, "recipe" | "data">): Failed {
  return Object.assign(error, context);
}

export async function readSource(job: Job, recipe: Recipe, onStopped: (error: Error) => void): Promise<Data> {
  const { source } = recipe;
  const listening = { signal: job.signal, onUpdate: (progress: ShownProgress) => job.update({ progress }) };
  const [connection, contents] = await Connection.open(source, listening).catch((error) =>
    Promise.reject(failedAt(error, { recipe })),
  );
  const data = { number: opened++, source, engine: new Engine(source, connection, contents, onStopped) };
  job.update({ data, recipe });
  return data;
}

/** Reads the counts as the report's author did, if that gives the report's counts. */
export async function readForReport(
  recipe: Recipe,
  { results }: StoredReport,
  read: (recipe: Recipe) => Promise<Data>,
): Promise<Data> {
  const source = { ...recipe.source, reading: { ...storedReading(results), ...recipe.source.reading } };
  const data = await read({ ...recipe, source }).catch(() => undefined);
  return data?.engine.contents.checksum === results.input.checksum ? data : read(recipe);
}

/** Two .h5ad files that cannot be read as counts may be the fits of two halves. */
export async function showFitPair(job: Job, files: InputFile[], refusal: Failed): Promise<void> {
  if (files.length !== 2 || !files.every(({ path }) => /\.h5ad$/i.test(path))) throw refusal;
  const connection = await Connection.started();
  const scoring = connection.call("scoreFitPair", [files], job).finally(() => connection.close());
  job.show(await scoring.catch((error: Failed) => Promise.reject(error.remedy?.notFit ? refusal : error)));
}

/** The saved results, with any counts that are at hand for them. */
export function savedShown(report: StoredReport, recipe: Recipe, data?: Data): Shown {
  const { results, portraits, studies } = report;
  return { results, portraits, studies, report, data, recipe: { ...recipe, source: data?.source ?? recipe.source } };
}

/** What the engine is asked. */
export function requestOf({ options, attached }: Recipe): Partial<Options> & Attached {
  return { ...options, ...(!attached.geneSets && withoutGeneSets), ...attached };
}

export async function analyse(job: Job, data: Data, given: Recipe, before?: Shown): Promise<void> {
  const isSameData = before?.data === data;
  let recipe = { ...given, source: data.source, options: { ...data.engine.contents.settings, ...given.options } };
  let latest = before?.results;
  const show = (results: Results): void => {
    latest = reuse(latest, results);
    // Results name cells by their rows, as an address should.
    const { rootCell, drawn } = latest.options;
    recipe = {
      ...recipe,
      options: withDefaults(optionTable, { ...recipe.options, rootCell, drawn }),
    };
    job.show({ data, recipe, results: latest, report: isSameData ? before.report : undefined });
  };
  const onUpdate = ({ results, progress }: Updates["analyze"]): void => {
    show(results);
    job.update({ progress });
  };
  job.update({ data, recipe, progress: undefined });
  await data.engine.call("analyze", [requestOf(recipe), true], { signal: job.signal, onUpdate }).then(show, (error) => {
    throw isSameData && !error.remedy ? error : failedAt(error, { recipe, data });
  });
}
