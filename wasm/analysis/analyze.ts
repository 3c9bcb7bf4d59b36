import { halfFields, measureCoherence } from "./coherence.js";
import { chosenGenes, fitStage } from "./fit.js";
import { intervalsStage } from "./intervals.js";
import { cellMap, chooseMap, restrictedMap } from "./map.js";
import type { Dispersion, Options } from "./options.js";
import { type Progress, ProgressMeter } from "./progress.js";
import { namedRootRegion, pseudotimeStage } from "./pseudotime.js";
import type { CellMap, Findings, Input, Results } from "./results.js";
import { type Engine, type Report, Run } from "./run.js";
import { checkSplit, sizesOf } from "./split.js";
import { compareWithFull } from "./without.js";

export interface Watching {
  signal?: AbortSignal;
  /** Called a few times a second with the results so far. The same object is filled in further afterwards. */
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
    cost: seeds * (at === 0 ? 3 : 1),
    work: (report) =>
      measureCoherence(run, dispersion, method, (soFar) =>
        report(1 / seeds, (findings) => {
          into(findings)[method] = soFar();
        }),
      ),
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
  const { only, methods, dispersion, compareDispersion, resamples, refits } = run.options;
  const stages: Stage[] = [
    single("Finding neighbours", 1, "genes", () => chosenGenes(run)),
    single("Laying out the map", 0.1, "map", () => map),
    ...methods.map((method) => ({
      name: "Fitting velocities",
      cost: 2,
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
  if (only.includes("pseudotime"))
    stages.push({ name: "Refitting pseudotime", cost: refits, work: (report) => pseudotimeStage(run, map, report) });
  if (only.includes("intervals"))
    stages.push({ name: "Bootstrapping genes", cost: 0.33 * resamples, work: (report) => intervalsStage(run, report) });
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
  namedRootRegion(reduced ?? full);
  engine.cache.age();

  const results: Results = {
    version: VELOSPLIT_VERSION,
    options,
    input,
    geneNames: engine.annotations.genes,
    unmatchedGenes: full.listedGenes?.unmatched ?? [],
    groups: { column: full.groups.column, names: full.groups.names },
    findings: noFindings(full),
    without: reduced && { findings: noFindings(reduced), velocityCosine: {} },
    complete: false,
  };
  const meter = new ProgressMeter();
  // Combining seeds or refits is not free, so only each stage's latest report is acted on, when someone will see it.
  const pending = new Map<unknown, () => void>();
  const catchUp = (): void => {
    for (const record of pending.values()) record();
    pending.clear();
  };
  const start = (run: Run, map: Promise<CellMap>, findings: Findings, suffix: string): Promise<void>[] =>
    stagesOf(run, map).map(({ name, cost, work }) => {
      const advance = meter.stage(name + suffix, cost * run.cells.index.length);
      return work((share, record) => {
        advance(share);
        pending.set(work, () => record(findings));
      });
    });

  const timer = setInterval(() => {
    if (!onUpdate || pending.size === 0) return;
    catchUp();
    onUpdate(results, meter.read());
  }, updateMilliseconds);
  try {
    const map = cellMap(full, mapName);
    const work: Promise<unknown>[] = [map, ...start(full, map, results.findings, "")];
    if (reduced && results.without) {
      const reducedMap = map.then((whole) => restrictedMap(whole, reduced.cells.index));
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
