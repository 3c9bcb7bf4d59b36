import { positionsIn } from "../arrays.js";
import { InputError } from "../errors.js";
import { designOf } from "./bootstrap.js";
import { lineageOf } from "./direction/lineage.js";
import { samplesOf } from "./direction/samples.js";
import { timePointsOf } from "./direction/time-points.js";
import { requireReportedGroup } from "./intervals.js";
import { cellMap, chooseMap, restrictedMap } from "./map.js";
import { affordableWorkers } from "./memory.js";
import type { Options } from "./options.js";
import { type Progress, ProgressMeter } from "./progress.js";
import { requireDonors } from "./pseudotime/draws.js";
import { namedEndRegion, namedRootRegion } from "./pseudotime/named-roots.js";
import { type CellMap, type Findings, noFindings, type Results } from "./results.js";
import { type Engine, Run } from "./run.js";
import type { Attached } from "./selection/attachments.js";
import { OutsideMethod } from "./selection/outside.js";
import { scoredCells } from "./selection/pathways.js";
import { comparingStages, stagesOf } from "./stages.js";
import { compareWithFull } from "./without.js";

export interface Watching {
  signal?: AbortSignal;
  /** Called a few times a second with the results so far. They are not yet the caller's to change. */
  onUpdate?(results: Results, progress: Progress): void;
}

/** An update copies every cell's results and redraws them. */
const updateMilliseconds = (cells: number): number => Math.max(250, cells / 25);

export async function analyze(
  engine: Engine,
  options: Options,
  attached: Attached,
  { signal, onUpdate }: Watching,
): Promise<Results> {
  // One stage's failure stops the others.
  const stop = new AbortController();
  const stopped = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  const full = new Run(engine, options, stopped);
  const reduced = options.leaveOut?.length ? full.without(options.leaveOut) : undefined;
  const mapName = chooseMap(engine.annotations, options.map);
  // Options that do not suit the data are refused before any work.
  namedRootRegion(reduced ?? full);
  namedEndRegion(reduced ?? full);
  requireDonors(full);
  designOf(full);
  requireReportedGroup(full);
  for (const name of options.pick ?? []) full.geneNamed(name);
  scoredCells(full);
  lineageOf(full);
  samplesOf(full);
  timePointsOf(full);
  if (!attached.geneSets && [...(options.positive ?? []), ...(options.negative ?? [])].length > 0)
    throw new InputError("Positive and negative controls are gene sets, and need --gene-sets.");
  const outside = Object.entries(attached.external ?? {}).map(([name, files]) => new OutsideMethod(name, files, full));
  engine.pool.limit(affordableWorkers(full));
  engine.cache.age();

  const results: Results = {
    version: VELOSPLIT_VERSION,
    options: { ...options, rootCell: options.rootCell && `#${full.cellNamed(options.rootCell) + 1}` },
    methods: [...options.methods, ...outside.map(({ name }) => name)],
    input: engine.input,
    geneNames: engine.annotations.genes,
    unmatchedGenes: full.listedGenes?.unmatched ?? [],
    groups: full.groups,
    leftOut: full.leftOut,
    findings: noFindings(full.cells),
    without: reduced && { findings: noFindings(reduced.cells), velocityCosine: {} },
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
    [...stagesOf(run, map), ...(run === full ? comparingStages(run, outside, attached, map) : [])].map(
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
