// Each boundary's flow in one condition less that in the baseline, from refits on matched halves.
import { inNameOrder, picked, positionsWhere, range } from "../../model/arrays.js";
import { perLayer } from "../../model/layers.js";
import { flowAlong, isClear } from "../../pipeline/calls.js";
import type { Failure } from "../../pipeline/contenders.js";
import { ofCells } from "../../pipeline/draws.js";
import { refittedFlows } from "../../pipeline/refitted-flows.js";
import { type Run, wholeSample } from "../../pipeline/run.js";
import type { Boundary } from "../../runtime/core.js";
import { type ConditionDesign, sampleCount } from "./design.js";
import type { ComparedFlow, Condition, ConditionComparison } from "./results.js";

export const halvesInRepeat = 4;

/** The intervals' false-call rate was measured with five, and fewer give them little to go on. */
export function repeatsOf({ options }: Run): number {
  return Math.max(5, options.seeds);
}

interface Refitted {
  comparison: ConditionComparison;
  units: number[];
  /** The halves of each repeat in turn. One that failed has no boundaries. */
  halves: Boundary[][];
}

export async function refittedHalves(
  run: Run,
  design: ConditionDesign,
  other: number,
  onEach: () => void,
): Promise<Refitted> {
  const { core, options } = run;
  const { depth } = (await wholeSample(run)).preprocessed;
  const samples = [0, other].map((condition) => sampleCount(design, condition));
  const bySample = Math.min(...samples) > 1;
  const members = positionsWhere(design.ofCell, (own) => own === 0 || own === other);
  const both = bySample ? members.filter(design.hasSample) : members;
  const sampleCodes = [...new Set(both.map((cell) => design.sample[cell]))];
  const { ofCell: group } = run.namedGroups;
  const matching = {
    condition: both.map((cell) => Number(design.ofCell[cell] === other)),
    group: both.map((cell) => group[cell]),
    sample: bySample ? both.map((cell) => sampleCodes.indexOf(design.sample[cell])) : new Uint32Array(),
    depth: perLayer((layer) => picked(depth[layer], both)),
    seed: options.seed,
  };
  const found: (Boundary[] | Failure)[] = [];
  const sizes: number[] = [];
  // One repeat after another, so that few halves are in memory at once.
  for (const replicate of range(repeatsOf(run))) {
    const halves = core.matchedHalves(matching, replicate).map(({ cells, kept }) => {
      const draw = ofCells(
        run,
        cells.map((at) => both[at]),
      );
      const sample = { ...draw.sample, diluted: { seed: options.seed, replicate, kept } };
      const twin = { ...sample, twin: { of: sample, seed: options.seed, replicate } };
      sizes.push(cells.length);
      // The twin's model needs the half's own graph, so that is kept.
      return refittedFlows(run, { ...draw, sample, keep: true }, twin).finally(onEach);
    });
    found.push(...(await Promise.all(halves)));
  }
  const failures = found.flatMap((own) => ("failure" in own ? [own.failure] : []));
  return {
    comparison: {
      resampled: bySample ? "samples" : "cells",
      matchedCells: Math.round(core.mean(sizes)),
      withoutSample: members.length - both.length,
      failure: failures[0],
    },
    units: bySample ? samples : [0, other].map((condition) => design.members[condition].length),
    halves: found.map((own) => ("failure" in own ? [] : own)),
  };
}

/** Those of either condition or of all cells together, each the way that the first called flow runs, or else the way that both lean. */
function boundariesOf(pair: Condition[], pooled: Boundary[], names: string[]): { from: number; to: number }[] {
  const all = new Map(
    [...pair.flatMap(({ fit }) => fit?.flows ?? []), ...pooled].map(({ from, to }) => [`${from} ${to}`, [from, to]]),
  );
  const pointed = [...all.values()].map((ends) => {
    const [from, to] = inNameOrder(ends, (group) => names[group]);
    const flows = pair.flatMap(({ fit }) => flowAlong(fit?.flows, from, to) ?? []);
    const net = flows.find(isClear)?.net ?? flows.reduce((sum, own) => sum + own.net, 0);
    return net < 0 ? { from: to, to: from } : { from, to };
  });
  return inNameOrder(pointed, ({ from, to }) => `${names[from]}\n${names[to]}`);
}

/** The p-values are adjusted over all boundaries of all conditions. */
export function comparedFlows(
  { core, groups }: Run,
  each: Condition[],
  pooled: Boundary[],
  refits: Refitted[],
): ComparedFlow[] {
  const rows = refits.flatMap(({ halves, units }, at) =>
    boundariesOf([each[0], each[at + 1]], pooled, groups.names).map(({ from, to }) => ({
      place: { condition: at + 1, from, to },
      flows: Float32Array.from(halves, (own) => flowAlong(own, from, to)?.net ?? Number.NaN),
      units: Uint32Array.from(units),
    })),
  );
  return core.contrasts(rows).map((contrast, at) => ({ ...rows[at].place, ...contrast }));
}
