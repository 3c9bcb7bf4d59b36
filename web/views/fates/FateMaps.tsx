import type { JSX } from "preact";
import {
  commitment,
  type Fate,
  type Fates,
  isCommitted,
  nodeNames,
  percent,
  type RefitKind,
} from "../../../wasm/api.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { byValue, type Colouring, groupColour, noValue } from "../../figures/palette.js";
import { useLinked, useScene } from "../../state/context.js";
import { Choice } from "../parts.js";

const shows = {
  chance: "its chance",
  halves: "its range over halves",
  subsamples: "its range over subsamples",
  committed: "all committed cells",
};
type Show = keyof typeof shows;

/** The place of the fate that the reader has chosen, and the menu that chooses it. */
export function useFate({ terminals }: Fates): [number, JSX.Element] {
  const { results } = useScene();
  const names = terminals.map((node) => nodeNames(results)[node]);
  const [name, setName] = useLinked("fate", names[0], names);
  return [names.indexOf(name), <Choice key="fate" label="Fate" value={name} choices={names} onChange={setName} />];
}

function byCommitment({ fates, ofCell }: Fates, names: string[]): Colouring {
  const own = Array.from(ofCell, (_, cell) => fates.find((fate) => isCommitted(fate, cell))?.node);
  return {
    colour: (cell) => (own[cell] === undefined ? noValue : groupColour(own[cell])),
    describe: (cell) => (own[cell] === undefined ? "Not committed" : `Committed to ${names[own[cell]]}`),
    legend: {
      keys: [
        ...fates.map(({ node }) => ({ label: names[node], colour: groupColour(node) })),
        { label: "Not committed", colour: noValue },
      ],
    },
    columns: { committed_to: own.map((node) => names[node ?? -1]) },
  };
}

function byRange(fate: Fate, kind: RefitKind): Colouring {
  const { low, high } = fate[kind];
  const widths = high.map((end, cell) => end - low[cell]);
  return byValue(`Width of the range over ${kind}`, widths, [0, 1], "doubt");
}

function useShow(): [Show, (show: Show) => void] {
  return useLinked<Show>("fate.show", "chance", Object.keys(shows) as Show[]);
}

/** They stand above both maps, which then line up. */
export function FateControls({ fates }: { fates: Fates }): JSX.Element {
  const [show, setShow] = useShow();
  return (
    <>
      {useFate(fates)[1]}
      <Choice<Show>
        label="Show"
        value={show}
        choices={Object.keys(shows) as Show[]}
        named={(choice) => shows[choice]}
        onChange={setShow}
      />
    </>
  );
}

export function FateMap({
  fates,
  onCellClick,
}: {
  fates: Fates;
  onCellClick?(cell: number): void;
}): JSX.Element | null {
  const { results } = useScene();
  const { cells, map } = results.findings;
  const [[at], [show]] = [useFate(fates), useShow()];
  const [fate, names] = [fates.fates[at], nodeNames(results)];
  const name = names[fate.node];
  const ranged = (kind: RefitKind) => ({
    title: `How far the chance of ${name} moves over ${kind}`,
    caption: `The highest less the lowest chance in ${fates.refits[kind]} refits on ${kind} of the ${kind === "halves" ? "counts" : "cells"}.`,
    colouring: byRange(fate, kind),
  });
  const figure = {
    chance: () => ({
      title: `Chance of reaching ${name}`,
      caption: `The share of walks along the velocities that reach ${name} before any other terminal state.`,
      colouring: byValue(`Chance of ${name}`, fate.chance, [0, 1]),
    }),
    halves: () => ranged("halves"),
    subsamples: () => ranged("subsamples"),
    committed: () => ({
      title: "Cells that stay committed",
      caption: `A committed cell has one fate with a chance of at least ${percent(commitment)} in every refit.`,
      colouring: byCommitment(fates, names),
    }),
  }[show]();
  return map ? <MapFigure id="fate" {...figure} {...{ cells, map, onCellClick }} method={results.methods[0]} /> : null;
}

export function GraphMap({ fates }: { fates: Fates }): JSX.Element | null {
  const { results } = useScene();
  const { cells, map } = results.findings;
  const { node, graph } = fates.fates[useFate(fates)[0]];
  const name = nodeNames(results)[node];
  return map ? (
    <MapFigure
      id="fate-graph"
      title={`Chance of reaching ${name} without velocity`}
      caption="The same walks, if every neighbour were as likely a step as the next. What the two maps share is owed to where cells lie."
      colouring={byValue(`Chance of ${name} on the graph alone`, graph, [0, 1])}
      method={results.methods[0]}
      {...{ cells, map }}
    />
  ) : null;
}
