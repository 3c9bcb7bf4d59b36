import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted, excessPlaces, type Results, shiftedIntervalSentence } from "../../../wasm/api.js";
import { fixed, percent, significant, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import type { GeneRow } from "./rows.js";

interface Column {
  title: string;
  help: string;
  value(row: GeneRow): number;
  text(row: GeneRow): string;
}

function plain(title: string, help: string, column: string, format: (value: number) => string): Column {
  return { title, help, value: (row) => row.value(column), text: (row) => format(row.value(column)) };
}

/** Sorts by its width relative to the estimate. */
function interval(title: string, column: string, source = "From the bootstrap"): Column {
  const ends = (row: GeneRow): number[] => [row.value(`${column}_low`), row.value(`${column}_high`)];
  return {
    title,
    help: `${source}; sorts by its width relative to the estimate`,
    value: (row) => (ends(row)[1] - ends(row)[0]) / Math.abs(row.value(column)),
    text: (row) => (Number.isNaN(ends(row)[0]) ? "–" : ends(row).map(significant).join(" to ")),
  };
}

function columnsFor(results: Results): Column[] {
  const { findings, groups } = results;
  const name = findings.intervals?.design.isRange ? "Range" : "95% interval";
  const groupName = (group: number): string => groups.names[group] ?? "–";
  const beyondRest: Column[] = [
    {
      title: "Beyond rest",
      help: "Whether its velocity exceeds that in a twin with none, at a false discovery rate of 5%; sorts by the evidence",
      value: ({ place }) => -place,
      text: (row) =>
        row.value("beyond_rest") === 1 ? `yes, in ${excessPlaces(results)[row.value("excess_group")]}` : "no",
    },
    plain(
      "Excess",
      "Its velocity less the twin’s, in the group where the evidence is strongest",
      "excess",
      significant,
    ),
    interval("Its interval", "excess", "95%, from the scatter of the group’s cells"),
  ];
  return [
    ...(findings.geneExcess ? beyondRest : []),
    {
      title: "Flags",
      help: "Reasons for doubt",
      value: ({ flags }) => flags.length,
      text: ({ flags }) => flags.join(", "),
    },
    plain("Velocity in", "The group at which the velocity is given", "group", groupName),
    plain("Velocity", "The group’s mean, in normalised counts per splicing time", "velocity", significant),
    interval(name, "velocity"),
    plain(
      "Sign kept",
      `Share of resamples that keep the velocity’s sign. ${shiftedIntervalSentence}`,
      "sign_kept",
      percent,
    ),
    plain("Speed", "Root mean square of the velocity over all cells", "speed", fixed),
    plain("Slope", "Degradation rate over splicing rate", "gamma", significant),
    interval(`Slope’s ${name.toLowerCase()}`, "gamma"),
    plain("R²", "Of the steady-state fit", "r2", fixed),
    plain("Up", "Cells whose own interval lies above zero", "rising", percent),
    plain("Down", "Cells whose own interval lies below zero", "falling", percent),
    plain("Halves", "Correlation of the two halves’ velocities across cells", "agreement", fixed),
  ];
}

const rowsAtOnce = 100;

export function GeneTable({ rows, current }: { rows: GeneRow[]; current: number }): JSX.Element {
  const { results, data, options, store, link, gene: picked, pickGene } = useScene();
  const [search, setSearch] = useState("");
  const [onlyUsed, setOnlyUsed] = useState(true);
  const [chosenOrder, setOrder] = useState<{ title: string; sign: number }>();
  const [limit, setLimit] = useState(useScene().still ? 12 : rowsAtOnce);
  const [isWide, setWide] = useState(false);
  const all = columnsFor(results);
  const columns = isWide ? all : all.slice(0, 4);
  const order = chosenOrder ?? { title: results.findings.geneExcess ? "Beyond rest" : "Speed", sign: -1 };
  const sorted = all.find(({ title }) => title === order.title) ?? all[0];
  const wanted = search.trim().toLowerCase();
  const key = (row: GeneRow): number => {
    if ((row.symbol ?? row.name).toLowerCase() === wanted) return -Number.MAX_VALUE;
    const value = order.sign * sorted.value(row);
    return Number.isNaN(value) ? Number.MAX_VALUE : value;
  };
  // A search looks through every fitted gene, so that a gene is never missed because of the tick box.
  const matching = rows
    .filter(({ symbol, name, used }) =>
      wanted
        ? wanted.split(/[\s,;]+/).some((word) => word && `${name} ${symbol ?? ""}`.toLowerCase().includes(word))
        : used || !onlyUsed,
    )
    .sort((a, b) => key(a) - key(b));
  const unfitted = matching.length === 0 && results.geneNames.find((name) => name.toLowerCase() === wanted);
  const exclude = (event: Event, { name, gene }: GeneRow): void => {
    event.stopPropagation();
    if (gene === picked) link.set("gene", undefined);
    store.change({
      excludeGenes: [...(options.excludeGenes ?? []), name],
    });
  };

  return (
    <div class="gene-table">
      <div class="row">
        <input
          type="search"
          aria-label="Search genes"
          placeholder="Search genes"
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
          onKeyDown={({ key }) => key === "Enter" && matching.length > 0 && pickGene(matching[0].gene)}
        />
        <label>
          <input
            type="checkbox"
            checked={onlyUsed}
            onChange={({ currentTarget }) => setOnlyUsed(currentTarget.checked)}
          />{" "}
          Velocity genes only
        </label>
        <label>
          <input type="checkbox" name="allColumns" checked={isWide} onChange={() => setWide(!isWide)} /> All columns
        </label>
        <span class="muted">{counted(matching.length, "gene")}</span>
      </div>
      <div class="table">
        <table aria-label="Genes">
          <thead>
            <tr>
              <th scope="col">Gene</th>
              {columns.map(({ title, help }) => (
                <th
                  key={title}
                  scope="col"
                  aria-sort={order.title === title ? (order.sign > 0 ? "ascending" : "descending") : undefined}
                >
                  <button
                    type="button"
                    title={help}
                    onClick={() => setOrder({ title, sign: order.title === title ? -order.sign : -1 })}
                  >
                    {title}
                  </button>
                </th>
              ))}
              {data && (
                <th scope="col" class="exclude">
                  <span class="unseen">Exclude</span>
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {matching.slice(0, limit).map((row) => (
              <tr
                key={row.gene}
                class={row.used ? undefined : "muted"}
                aria-current={row.gene === current}
                onClick={() => pickGene(row.gene)}
              >
                <th scope="row">
                  <button type="button" title={row.symbol && row.name}>
                    {row.symbol ?? row.name}
                  </button>
                </th>
                {columns.map(({ title, text }) => (
                  <td key={title}>{text(row)}</td>
                ))}
                {data && (
                  <td class="exclude">
                    <button
                      type="button"
                      aria-label={`Exclude ${row.symbol ?? row.name}`}
                      title="Exclude this gene from the analysis"
                      onClick={(event) => exclude(event, row)}
                    >
                      ✕
                    </button>
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
        {isWide && <p class="muted">{shiftedIntervalSentence}</p>}
        {matching.length === 0 && (
          <p class="muted">
            {unfitted
              ? `${unfitted} is in the file, but is excluded, did not pass the gene filter or was not among the genes chosen.`
              : "No fitted gene matches."}
          </p>
        )}
        {matching.length > limit && (
          <button type="button" onClick={() => setLimit(limit + 4 * rowsAtOnce)}>
            Show more ({whole(matching.length - limit)} left)
          </button>
        )}
      </div>
    </div>
  );
}
