import { drawnEntry, drawnGroups } from "../model/drawn-groups.js";
import { InputError } from "../model/errors.js";
import { chooseMap } from "../model/maps.js";
import { preprocessingOperations } from "../model/method-traits.js";
import { cellNamed } from "../model/names.js";
import type { Options } from "../model/options.js";
import type { Attached } from "../model/recipe.js";
import { builtIn } from "../pipeline/contenders.js";
import { mapOfPart } from "../pipeline/directing.js";
import { cellMap } from "../pipeline/map.js";
import { namedRootRegion } from "../pipeline/named-roots.js";
import { OutsideMethod } from "../pipeline/outside.js";
import type { CellMap, Findings, Results } from "../pipeline/results.js";
import { Run } from "../pipeline/run.js";
import { priority, type Shared } from "../pipeline/step.js";
import { withCause } from "../pipeline/words.js";
import { type Progress, ProgressMeter } from "../runtime/progress.js";
import type { Stage } from "./analysis.js";
import { fitStages } from "./fit-stages.js";
import { analyses, noFindings } from "./list.js";
import { compareWithFull } from "./without.js";

export interface Watching {
  signal?: AbortSignal;
  /** Called a few times a second with the results so far. They are not yet the caller's to change. */
  onUpdate?(results: Results, progress: Progress): void;
  /** For the page, which computes the diagnostics when they are opened. */
  lacksDiagnostics?: true;
}

/** An update copies every cell's results and redraws them. */
const updateMilliseconds = (cells: number): number => Math.max(250, cells / 25);

function diagnosticsOf(run: Run, map: Promise<CellMap>): Stage[] {
  return analyses.flatMap(({ diagnostics }) => diagnostics?.(run, map) ?? []);
}

/** What `lacksDiagnostics` left out: for all cells, and with any groups left out. */
export function diagnosticFindings(full: Run): Promise<Partial<Findings>[]> {
  const [map, reduced] = [cellMap(full), full.reduced()];
  const findingsOf = async (stages: Stage[]): Promise<Partial<Findings>> => {
    const findings = {} as Findings;
    await Promise.all(stages.map(({ work }) => work((_, record) => record?.(findings))));
    return findings;
  };
  const stages = [diagnosticsOf(full, map), reduced ? diagnosticsOf(reduced, mapOfPart(full, reduced, map)) : []];
  return Promise.all([...stages.map(findingsOf), map.then(() => ({}))]);
}

function stagesOf(run: Run, map: Promise<CellMap>, attached: Attached): Stage[] {
  const { isReduced } = run.scope;
  const external = isReduced ? [] : Object.entries(attached.external ?? {});
  const outside = external.map(([name, files]) => new OutsideMethod(name, files, run));
  const contenders = [...run.options.methods.map((name) => builtIn(name)), ...outside];
  const planning = { run, map, attached, outside, contenders };
  const planned = analyses.filter(({ onlyInFull }) => !(onlyInFull && isReduced)).sort((a, b) => a.order - b.order);
  return [fitStages, ...planned.map(({ stages }) => stages)].flatMap((stages) =>
    stages(planning).flatMap((stage) => stage || []),
  );
}

function withoutBarcodes({ annotations, input }: Shared, options: Options): Options {
  const { rootCell, drawn } = options;
  return {
    ...options,
    rootCell: rootCell && `#${cellNamed(annotations, rootCell) + 1}`,
    drawn: drawn && drawnGroups(drawn, input, annotations.cells).map((group) => drawnEntry(group, input)),
  };
}

export async function estimatedSeconds(run: Run, attached: Attached): Promise<number> {
  const { shared, options } = run;
  const unmade = new Promise<CellMap>(() => {});
  const operations = [run, run.reduced()]
    .flatMap((own) => (own ? stagesOf(own, unmade, attached).map(({ cost }) => cost * own.cells.index.length) : []))
    .reduce((sum, cost) => sum + cost * preprocessingOperations, 0);
  shared.productRate ??= await run.task(priority.request, "productRate");
  // A model trains on one worker, so few seeds leave some idle.
  const busy = Math.min(shared.pool.size, options.methods.length * (1 + 2 * options.seeds));
  return operations / shared.productRate / busy;
}

export async function analyze(
  shared: Shared,
  options: Options,
  attached: Attached,
  { signal, onUpdate, lacksDiagnostics }: Watching,
): Promise<Results> {
  // One stage's failure stops the others.
  const stop = new AbortController();
  const full = new Run(shared, options, signal ? AbortSignal.any([signal, stop.signal]) : stop.signal);
  const reduced = full.reduced();
  const mapName = chooseMap(shared.annotations, options.map);
  // Options that do not suit the data are refused before any work.
  namedRootRegion(reduced ?? full);
  for (const { check, onlyInFull } of analyses)
    for (const run of [full, !onlyInFull && reduced]) if (run) check?.(run, attached);
  const outside = Object.entries(attached.external ?? {}).map(([name, files]) => new OutsideMethod(name, files, full));
  full.limitWorkers();
  shared.cache.age();

  const results: Results = {
    version: VELOSPLIT_VERSION,
    options: withoutBarcodes(shared, options),
    methods: [...options.methods, ...outside.map(({ name }) => name)],
    input: shared.input,
    reading: shared.annotations.reading,
    geneNames: shared.annotations.genes,
    geneSymbols: shared.annotations.geneSymbols,
    unmatchedGenes: full.listedGenes?.unmatched ?? [],
    groups: full.groups,
    leftOut: full.leftOut,
    findings: noFindings(full.cells),
    without: reduced && { findings: noFindings(reduced.cells), velocityCosine: {} },
    ...(lacksDiagnostics && { lacksDiagnostics }),
    complete: false,
  };
  const meter = new ProgressMeter();
  // Combining seeds or refits is not free, so only each stage's latest report is acted on, when someone will see it.
  const pending = new Map<unknown, () => void>();
  let advanced = false;
  const catchUp = (): void => {
    for (const record of pending.values()) record();
    pending.clear();
  };
  const start = (run: Run, map: Promise<CellMap>, findings: Findings, suffix: string): Promise<void>[] =>
    [...stagesOf(run, map, attached), ...(lacksDiagnostics ? [] : diagnosticsOf(run, map))].map(
      ({ name, cost, work }) => {
        const advance = meter.stage(name + suffix, cost * run.cells.index.length);
        return work((share, record) => {
          advance(share);
          if (record) pending.set(work, () => record(findings));
          advanced = true;
        }).catch((error) => {
          throw run === reduced && error instanceof InputError
            ? new InputError(`With groups left out: ${error.message}`)
            : error;
        });
      },
    );

  const timer = setInterval(() => {
    if (!onUpdate || !advanced) return;
    advanced = false;
    catchUp();
    onUpdate(results, meter.read());
  }, updateMilliseconds(full.cells.index.length));
  try {
    const map = cellMap(full, mapName);
    const work: Promise<unknown>[] = [map, ...start(full, map, results.findings, "")];
    if (reduced && results.without) {
      const ownMap = mapOfPart(full, reduced, map);
      work.push(ownMap, ...start(reduced, ownMap, results.without.findings, ", with groups left out"));
    }
    await Promise.all(work);
    catchUp();
    if (reduced && results.without) await compareWithFull(full, reduced, results.findings, results.without);
    results.complete = true;
    return results;
  } catch (error) {
    throw withCause(shared.input, error as Error);
  } finally {
    clearInterval(timer);
    stop.abort();
  }
}
