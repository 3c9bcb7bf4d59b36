import { positionsIn } from "../arrays.js";
import { InputError } from "../errors.js";
import { designOf } from "./bootstrap.js";
import { coherenceStage, halfFields } from "./coherence.js";
import { chosenGenes, fitStage } from "./fit-stage.js";
import { intervalsStage, requireReportedGroup } from "./intervals.js";
import { cellMap, chooseMap, restrictedMap } from "./map.js";
import { traits } from "./method-traits.js";
import type { Dispersion, Options } from "./options.js";
import { type Progress, ProgressMeter } from "./progress.js";
import { comparisonCost, comparisonStage } from "./pseudotime/comparisons.js";
import { requireDonors } from "./pseudotime/draws.js";
import { namedEndRegion, namedRootRegion } from "./pseudotime/roots.js";
import { pseudotimeStage, refitCost } from "./pseudotime/stage.js";
import type { CellMap, Findings, Input, Results } from "./results.js";
import { type Engine, type Report, Run } from "./run.js";
import { checkSplit, sizesOf } from "./split.js";
import { compareWithFull } from "./without.js";

export interface Watching {
  signal?: AbortSignal;
  /** Called a few times a second with the results so far. They are not yet the caller's to change. */
  onUpdate?(results: Results, progress: Progress): void;
}

interface Stage {
  name: string;
  /** In units of one preprocessing, roughly. */
  cost: number;
  work(report: Report): Promise<void>;
}

const updateMilliseconds = 250;

function coherenceStages(
  run: Run,
  dispersion: Dispersion,
  into: (findings: Findings) => Findings["coherence"],
): Stage[] {
  const { methods, seeds } = run.options;
  return methods.map((method, at) => ({
    name: "Splitting counts and fitting the halves",
    cost: seeds * (1.5 * traits[method].cost + (at === 0 ? 2 : 0)),
    work: (report) => coherenceStage(run, dispersion, method, into, report),
  }));
}

/** A stage with one result. */
function single<Key extends keyof Findings>(
  name: string,
  cost: number,
  key: Key,
  compute: () => Promise<Findings[Key]>,
): Stage {
  const work = async (report: Report): Promise<void> => {
    const value = await compute();
    report(1, (findings) => {
      findings[key] = value;
    });
  };
  return { name, cost, work };
}

function stagesOf(run: Run, map: Promise<CellMap>): Stage[] {
  const { only, methods, dispersion, compareDispersion, resamples, redoPreprocessing, pick, refits } = run.options;
  const perResample = traits[methods[0]].slow ? 0.2 * (pick?.length ?? 0) : 0.33;
  const stages: Stage[] = [
    single("Finding neighbours", 1, "genes", () => chosenGenes(run)),
    single("Laying out the map", 0.1, "map", () => map),
    ...methods.map((method) => ({
      name: "Fitting velocities",
      cost: 1 + traits[method].cost,
      work: (report: Report) => fitStage(run, method, map, report),
    })),
    single("Estimating dispersions", 0.5, "sizes", () => sizesOf(run, dispersion)),
  ];
  if (only.includes("coherence")) {
    stages.push(...coherenceStages(run, dispersion, (findings) => findings.coherence));
    const other = dispersion === "paper" ? "cell-aware" : "paper";
    const otherCoherence = (findings: Findings): Findings["coherence"] => {
      findings.otherDispersion ??= { dispersion: other, coherence: {} };
      return findings.otherDispersion.coherence;
    };
    if (compareDispersion) stages.push(...coherenceStages(run, other, otherCoherence));
    stages.push(
      single("Checking the split", 1, "split", () => checkSplit(run)),
      single("Drawing the halves' fields", 3, "halves", () => halfFields(run, map)),
    );
  }
  if (only.includes("pseudotime")) {
    stages.push(
      {
        name: "Refitting pseudotime",
        cost: refits * refitCost(run),
        work: (report) => pseudotimeStage(run, map, report),
      },
      ...run.options.compare.map((name) => ({
        name: `Comparing ${name}`,
        cost: comparisonCost(run, name),
        work: (report: Report) => comparisonStage(run, name, map, report),
      })),
    );
  }
  if (only.includes("intervals"))
    stages.push({
      name: "Bootstrapping genes",
      cost: resamples * (perResample + (redoPreprocessing ? 1 : 0)),
      work: (report) => intervalsStage(run, report),
    });
  return stages;
}

function noFindings({ cells }: Run): Findings {
  return { cells, fits: {}, coherence: {} };
}

export async function analyze(
  engine: Engine,
  input: Input,
  options: Options,
  { signal, onUpdate }: Watching,
): Promise<Results> {
  // One stage's failure stops the others.
  const stop = new AbortController();
  const stopped = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  const full = new Run(engine, options, stopped);
  const reduced = options.leaveOut?.length
    ? new Run(engine, options, stopped, { leftOut: options.leaveOut })
    : undefined;
  const mapName = chooseMap(engine.annotations, options.map);
  // Options that do not suit the data are refused before any work.
  namedRootRegion(reduced ?? full);
  namedEndRegion(reduced ?? full);
  requireDonors(full);
  designOf(full);
  requireReportedGroup(full);
  for (const name of options.pick ?? []) full.geneNamed(name);
  engine.cache.age();

  const results: Results = {
    version: VELOSPLIT_VERSION,
    options: { ...options, rootCell: options.rootCell && `#${full.cellNamed(options.rootCell) + 1}` },
    input,
    geneNames: engine.annotations.genes,
    unmatchedGenes: full.listedGenes?.unmatched ?? [],
    groups: full.groups,
    leftOut: full.leftOut,
    findings: noFindings(full),
    without: reduced && { findings: noFindings(reduced), velocityCosine: {} },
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
    stagesOf(run, map).map(({ name, cost, work }) => {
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
    });

  const timer = setInterval(() => {
    if (!onUpdate || !advanced) return;
    advanced = false;
    catchUp();
    onUpdate(results, meter.read());
  }, updateMilliseconds);
  try {
    const map = cellMap(full, mapName);
    const work: Promise<unknown>[] = [map, ...start(full, map, results.findings, "")];
    if (reduced && results.without) {
      const reducedMap = map.then((whole) => restrictedMap(whole, positionsIn(full.cells.index, reduced.cells.index)));
      work.push(reducedMap, ...start(reduced, reducedMap, results.without.findings, ", with groups left out"));
    }
    await Promise.all(work);
    catchUp();
    if (reduced && results.without) await compareWithFull(full, reduced, results.findings, results.without);
    results.complete = true;
    return results;
  } finally {
    clearInterval(timer);
    stop.abort();
  }
}
