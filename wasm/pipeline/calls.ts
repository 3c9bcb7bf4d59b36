// What counts as called, and the cycles that called flows form.
import type { Boundary, Flow } from "../runtime/core.js";

/** The adjusted p-value at or below which anything is called. */
export const significance = 0.05;

export function isCalled(adjustedP: number): boolean {
  // Per-gene p-values are 32-bit, and their 0.05 is a little higher.
  return adjustedP <= Math.fround(significance);
}

/** Whether the flow is called. */
export function isClear({ net, null: bound }: Flow): boolean {
  return Math.abs(net) > bound;
}

/** The flow from one group to another, if they share a boundary. */
export function flowAlong(flows: Boundary[] | undefined, from: number, to: number): Boundary | undefined {
  const found = flows?.find((own) => own.from === Math.min(from, to) && own.to === Math.max(from, to));
  return found && (from < to ? found : { ...found, from, to, net: -found.net, raw: -found.raw });
}

/** Each called flow, the way that it runs. */
function calledSteps(flows: Boundary[]): { from: number; to: number }[] {
  return flows.filter(isClear).map(({ from, to, net }) => (net > 0 ? { from, to } : { from: to, to: from }));
}

export function calledInto(flows: Boundary[], node: number): number[] {
  return calledSteps(flows).flatMap(({ from, to }) => (to === node ? [from] : []));
}

export function calledOutOf(flows: Boundary[], node: number): number[] {
  return calledSteps(flows).flatMap(({ from, to }) => (from === node ? [to] : []));
}

/** The groups that a chain of boundaries, called or not, joins to this one. */
export function joinedTo(flows: Boundary[], start: number): Set<number> {
  const joined = new Set([start]);
  for (const group of joined)
    for (const { from, to } of flows) if (from === group || to === group) joined.add(from).add(to);
  return joined;
}

/** The search for a longest loop can take exponential time. This many steps cover any likely set of groups. */
const mostSteps = 100_000;

interface Arrow {
  from: string;
  to: string;
}

function longestLoop(arrows: Arrow[]): string[] {
  const names = [...new Set(arrows.map(({ from }) => from))].sort();
  const next = (name: string): string[] => arrows.flatMap(({ from, to }) => (from === name ? [to] : [])).sort();
  const onward = new Map(names.map((name) => [name, next(name)]));
  let longest: string[] = [];
  for (const start of names) {
    let steps = 0;
    const extend = (path: string[]): void => {
      for (const name of onward.get(path[path.length - 1]) ?? []) {
        if (name === start && path.length > longest.length) longest = path;
        if (name > start && !path.includes(name) && steps++ < mostSteps / names.length) extend([...path, name]);
      }
    };
    extend([start]);
  }
  return longest;
}

function loopsIn(arrows: Arrow[]): string[][] {
  const loop = longestLoop(arrows);
  if (loop.length === 0) return [];
  return [[...loop, loop[0]], ...loopsIn(arrows.filter(({ from, to }) => !loop.includes(from) && !loop.includes(to)))];
}

/** The loops of called flows that share no group, longest first. Each starts and ends with its first name. */
export function cyclesIn(flows: Boundary[], names: string[]): string[][] {
  return loopsIn(calledSteps(flows).map(({ from, to }) => ({ from: names[from], to: names[to] })));
}
