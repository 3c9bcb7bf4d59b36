import type { JSX } from "preact";
import { useState } from "preact/hooks";
import {
  addedSentence,
  commitment,
  type Fates,
  fateWarnings,
  hasFigures,
  named,
  namesIn,
  needsFates,
  nodeNames,
  type Options,
  optionTable,
  percent,
  splitParagraph,
  splitSentence,
  terminalsSentence,
  terminalVerdicts,
  ungroupedName,
} from "../../../wasm/api.js";
import { MapFigure } from "../../figures/MapFigure.js";
import { byGroup } from "../../figures/palette.js";
import { Fields } from "../../shell/Fields.js";
import { useScene } from "../../state/context.js";
import { Pending, Quotable, Section, Table, Warnings } from "../parts.js";
import { BranchFigure, useBranchPoint } from "./BranchFigure.js";
import { FateControls, FateMap, GraphMap } from "./FateMaps.js";
import { Drivers, TrendSection } from "./GeneSections.js";

function withFates(only: Options["only"]): Options["only"] {
  return [...new Set([...only, "fates" as const, "trends" as const])];
}

/** The groups or clusters that can be terminal, and those that are. */
function useTerminals() {
  const { results, options, store } = useScene();
  const { fates, cells } = results.findings;
  const names = nodeNames(results);
  const usable = (node: number): boolean => fates?.clusters !== undefined || hasFigures(cells, node);
  const asked = options.terminal?.flatMap((entry) => namesIn(entry, names).map((name) => named(name, names)));
  const chosen = (asked ?? fates?.terminals ?? []).flatMap((node) => names[node] ?? []);
  const choose = (terminal: string[] = []): void =>
    store.change({ terminal: terminal.length > 0 ? terminal : undefined, only: withFates(options.only) });
  const toggleAt = (cellInFile: number): void => {
    const name = names[(fates?.ofCell ?? cells.group)[cells.index.indexOf(cellInFile)]];
    if (name) choose(chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name]);
  };
  return {
    offered: names.filter((name, node) => usable(node) && name !== ungroupedName && name !== options.root),
    chosen,
    choose,
    toggleAt,
  };
}

function TerminalChoice(): JSX.Element | null {
  const { data, reading } = useScene();
  const { offered, chosen, choose } = useTerminals();
  return data && offered.length > 1 ? (
    <Fields<Partial<Options>>
      table={{ terminal: optionTable.terminal }}
      values={{ terminal: chosen }}
      offered={{ terminal: { names: offered } }}
      disabled={reading}
      onChange={({ terminal }) => choose(terminal)}
    />
  ) : null;
}

function TerminalTable({ fates: { refits } }: { fates: Fates }): JSX.Element | null {
  const rows = terminalVerdicts(useScene().results).map((end) => [
    end.name,
    end.verdict === "supported" ? end.verdict : `${end.verdict}: ${end.reason.split(";")[0]}`,
    `${end.halves} of ${refits.halves}`,
    `${end.subsamples} of ${refits.subsamples}`,
    end.collectsAtRest ? "yes" : "no",
  ]);
  const head = ["Terminal state", "Verdict", "An end in halves", "In subsamples", "Without velocity"];
  return rows.length > 0 ? <Table label="Terminal states" head={head} rows={rows} /> : null;
}

/** A click on a cell can make its group terminal, or no longer so. */
function Figures({ fates }: { fates?: Fates }): JSX.Element {
  const { data, results } = useScene();
  const { cells, map } = results.findings;
  const { offered, toggleAt } = useTerminals();
  const [choosing, setChoosing] = useState(false);
  const choose = (cell: number): void => {
    setChoosing(false);
    toggleAt(cell);
  };
  const onCellClick = choosing ? choose : undefined;
  const branching = fates && fates.fates.length > 1 ? fates : undefined;
  return (
    <>
      <div class="toolbar">
        {branching && <FateControls fates={branching} />}
        {data && offered.length > 1 && (
          <button type="button" aria-pressed={choosing} onClick={() => setChoosing(!choosing)}>
            {choosing ? "Now click a cell" : "Pick a terminal state"}
          </button>
        )}
      </div>
      <div class="figures">
        {branching ? (
          <>
            <FateMap fates={branching} onCellClick={onCellClick} />
            <GraphMap fates={branching} />
            <BranchFigure fates={branching} />
          </>
        ) : (
          data &&
          map && (
            <MapFigure
              id="map"
              key={String(fates?.clusters)}
              title={fates?.clusters ? "Computed clusters" : "Cells by group"}
              colouring={fates?.clusters && byGroup(fates.clusters, fates.ofCell, false)}
              {...{ cells, map, onCellClick }}
            />
          )
        )}
        {fates && <TerminalTable fates={fates} />}
      </div>
    </>
  );
}

function Branching({ fates }: { fates: Fates }): JSX.Element | null {
  const { results } = useScene();
  const [node] = useBranchPoint(fates);
  if (node === undefined) return null;
  return (
    <>
      <p>
        <strong>{splitSentence(results, fates, node)}</strong>
      </p>
      <Section title="A paragraph for a reviewer">
        <Quotable title="Does it split?" text={splitParagraph(results, fates, node)} file="fates.txt" />
      </Section>
    </>
  );
}

function HowComputed(): JSX.Element {
  return (
    <>
      <p>
        A walk steps from a cell to a neighbour, and favours those that the cell’s velocity points at. It stops in the
        first terminal group that it reaches. A group is proposed as terminal if walks collect in it, a supported flow
        runs into it, and none runs out. Halves of the counts show what the noise of measurement does to a fate, and
        subsamples what the choice of cells does. A committed cell has one fate with a chance of at least{" "}
        {percent(commitment)} in all of them.
      </p>
      <p>
        Testing genes on the counts that gave the order or the fates finds genes in pure noise. So these come from one
        half of the counts, and the genes are tested in the other, both ways round and for every split. A gene is
        compared with the typical one, since its share falls when others rise. The tests treat cells as independent, and
        say nothing of other donors. A fate probability holds under a model: only lineage tracing shows what a cell
        becomes.
      </p>
    </>
  );
}

export function FatesOffer({ label }: { label: string }): JSX.Element | null {
  const { data, options, store } = useScene();
  const only = withFates(options.only);
  const run = (): void => {
    store.change({ only });
    location.hash = "fates";
  };
  return data && only.length > options.only.length ? (
    <p class="offer">
      <button type="button" onClick={run}>
        {label}
      </button>
    </p>
  ) : null;
}

export function FatesView(): JSX.Element {
  const { results, options } = useScene();
  const { fates, drivers, trends } = results.findings;
  return (
    <>
      <p class="lead">
        {fates
          ? `${terminalsSentence(results, fates)} ${addedSentence(fates) ?? ""}`
          : "What do these cells become, and which genes go with each fate?"}
      </p>
      <p>A walk steps from cell to neighbouring cell, mostly along the velocities. Where it ends is the cell’s fate.</p>
      <FatesOffer label={fates ? "Add the genes’ trends" : "Find fates, drivers and trends"} />
      <TerminalChoice />
      {fates && <Warnings sentences={fateWarnings(results, fates)} />}
      {!fates && needsFates(options) && <Pending what="The fates" />}
      <Figures fates={fates} />
      {fates && <Branching fates={fates} />}
      {fates && drivers && (
        <Section title="Drivers">
          <Drivers fates={fates} drivers={drivers} />
        </Section>
      )}
      {trends ? (
        <Section title="Trends" open={!needsFates(options)}>
          <TrendSection trends={trends} />
        </Section>
      ) : (
        options.only.includes("trends") && <Pending what="The trends" />
      )}
      <Section title="How this is computed">
        <HowComputed />
      </Section>
    </>
  );
}
