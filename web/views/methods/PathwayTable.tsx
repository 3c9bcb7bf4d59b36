import { Fragment, type JSX } from "preact";
import { useState } from "preact/hooks";
import { counted, leadingEdge } from "../../../wasm/api.js";
import { fixed, smallNumber, whole } from "../../format.js";
import { useScene } from "../../state/context.js";
import type { PathwayRow, Side } from "./pathway-rows.js";

const rowsAtOnce = 40;
const marks = { positive: "+", negative: "−" } as const;
const kinds = ["positive", "negative"] as const;

function Marks({ row }: { row: PathwayRow }): JSX.Element {
  const { store, results, recipe } = useScene();
  if (!recipe?.attached.geneSets) return <>{row.control && marks[row.control]}</>;
  const toggle = (wanted: keyof typeof marks): void => {
    const others = results.findings.pathways?.sets.filter(({ name }) => name !== row.name) ?? [];
    const namesOf = (kind: string): string[] => [
      ...others.filter(({ control }) => control === kind).map(({ name }) => name),
      ...(kind === wanted && row.control !== wanted ? [row.name] : []),
    ];
    store.change({ positive: namesOf("positive"), negative: namesOf("negative") });
  };
  return (
    <>
      {kinds.map((kind) => (
        <button
          type="button"
          key={kind}
          aria-label={`${row.name} is a ${kind} control`}
          aria-pressed={row.control === kind}
          onClick={() => toggle(kind)}
        >
          {marks[kind]}
        </button>
      ))}
    </>
  );
}

export function PathwayTable({ sides, rows }: { sides: Side[]; rows: PathwayRow[] }): JSX.Element {
  const { geneNames } = useScene().results;
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(rowsAtOnce);
  const wanted = search.trim().toLowerCase();
  const matching = rows.filter(({ name, id }) => `${name} ${id}`.toLowerCase().includes(wanted));
  return (
    <div class="gene-table pathway-table">
      <div class="row">
        <input
          type="search"
          aria-label="Search pathways"
          placeholder="Search pathways"
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
        <span class="muted">{counted(matching.length, "set")}. Hover over an enrichment for its leading genes.</span>
      </div>
      <div class="table">
        <table aria-label="Pathways">
          <thead>
            <tr>
              <th scope="col">Pathway</th>
              <th scope="col">Control</th>
              {sides.map(({ name }) => (
                <Fragment key={name}>
                  <th scope="col">{name}: enrichment</th>
                  <th scope="col">p</th>
                  <th scope="col">Adjusted</th>
                </Fragment>
              ))}
            </tr>
          </thead>
          <tbody>
            {matching.slice(0, limit).map((row) => (
              <tr key={row.name}>
                <th scope="row" title={row.id}>
                  {row.name}
                </th>
                <td class="marks">
                  <Marks row={row} />
                </td>
                {sides.map(({ name, found }, side) => {
                  const at = row.at[side] ?? -1;
                  return (
                    <Fragment key={name}>
                      <td
                        title={
                          at < 0
                            ? undefined
                            : `${found.size[at]} genes, led by ${leadingEdge(found, at, geneNames).slice(0, 20).join(", ")}`
                        }
                      >
                        {fixed(found.normalised[at] ?? Number.NaN)}
                      </td>
                      <td>{smallNumber(row.p[side])}</td>
                      <td>{smallNumber(found.adjusted[at] ?? Number.NaN)}</td>
                    </Fragment>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
        {matching.length > limit && (
          <button type="button" onClick={() => setLimit(limit + 4 * rowsAtOnce)}>
            Show more ({whole(matching.length - limit)} left)
          </button>
        )}
      </div>
    </div>
  );
}
