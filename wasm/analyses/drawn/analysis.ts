// Groups that were drawn on a map compute nothing of their own, but every output must say where they came from.
import { drawnGroups } from "../../model/drawn-groups.js";
import { counted, inWords } from "../../model/words.js";
import type { Results } from "../../pipeline/results.js";
import { columnsOf, csv } from "../../write/csv.js";
import type { Analysis, Names } from "../analysis.js";

function sizesInWords({ options, input }: Results): string {
  return inWords(
    drawnGroups(options.drawn, input).map(({ name, cells }) => `${name} (${counted(cells.length, "cell")})`),
  );
}

/** Without names, as in a report, cells go by their row numbers. */
function drawnCsv({ options, input }: Results, { cells: names }: Names): string {
  const rows = drawnGroups(options.drawn, input).flatMap(({ name, cells }) =>
    Array.from(cells, (cell) => ({ cell: names?.cells[cell] ?? `#${cell + 1}`, drawn_group: name })),
  );
  return csv(columnsOf(rows));
}

export const drawnAnalysis: Analysis = {
  order: 0,
  onlyInFull: true,
  stages: () => [],
  summary: ({ groups }) => ({ drawn_groups: groups.drawn?.map((group) => groups.names[group]) }),
  files: [
    {
      name: "drawn-groups.csv",
      label: "Barcodes of the drawn groups",
      head: /^cell,drawn_group\n/,
      isPlanned: ({ drawn }) => Boolean(drawn?.length),
      writer: (results, names) => results.groups.drawn && (() => drawnCsv(results, names)),
    },
  ],
  lines: () => [],
  methods: (results) => [results.groups.drawn && `We drew ${sizesInWords(results)} on the map, after seeing the data.`],
  contents: (results) => [
    results.groups.drawn && `The drawn groups, by their cells’ row numbers: ${sizesInWords(results)}`,
  ],
};
