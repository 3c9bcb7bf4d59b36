import Papa from "papaparse";
import type { Findings, Results } from "../analysis/results.js";
import { range, scattered } from "../arrays.js";

export type Columns = Record<string, ArrayLike<string | number | undefined>>;

/** Float32 holds about seven digits. */
export function rounded(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(7));
}

/** Missing values are empty, and text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csv(columns: Columns): string {
  const values = Object.values(columns);
  const field = (value: string | number | undefined): string | number | undefined => {
    if (typeof value !== "number") return value;
    return Number.isNaN(value) ? undefined : rounded(value);
  };
  const data = range(values[0].length).map((row) => values.map((column) => field(column[row])));
  return `${Papa.unparse({ fields: Object.keys(columns), data }, { escapeFormulae: /^[=+\-@\t\r]/, newline: "\n" })}\n`;
}

function cellMeasures(
  { options }: Results,
  { coherence, otherDispersion, fits, pseudotime }: Findings,
): Record<string, ArrayLike<number>> {
  const columns: Record<string, ArrayLike<number> | undefined> = {};
  for (const method of options.methods) {
    columns[`coherence_${method}`] = coherence[method]?.replicate.cell;
    columns[`shuffled_${method}`] = coherence[method]?.shuffled.cell;
    columns[`local_${method}`] = fits[method]?.local.cell;
    columns[`coherence_${method}_${otherDispersion?.dispersion}`] = otherDispersion?.coherence[method]?.replicate.cell;
  }
  Object.assign(columns, {
    pseudotime: pseudotime?.time,
    rank: pseudotime?.rank,
    rank_low: pseudotime?.rankLow,
    rank_high: pseudotime?.rankHigh,
    refits: pseudotime?.held,
  });
  return Object.fromEntries(
    Object.entries(columns).filter((entry): entry is [string, ArrayLike<number>] => entry[1] !== undefined),
  );
}

/** Without names, as in a report, cells are numbered from 1. */
export function cellsCsv(results: Results, names?: string[]): string {
  const { findings, without, groups, input } = results;
  const columns: Columns = {
    cell: names ?? range(input.cells).map((cell) => cell + 1),
    group: Array.from(findings.cells.group, (group) => groups.names[group]),
    ...cellMeasures(results, findings),
  };
  if (without) {
    const cosines = Object.entries(without.velocityCosine).map(
      ([method, { cell }]) => [`velocity_cosine_${method}`, cell] as const,
    );
    for (const [name, values] of [...Object.entries(cellMeasures(results, without.findings)), ...cosines]) {
      columns[`without_${name}`] = scattered(values, without.findings.cells.index, input.cells);
    }
  }
  return csv(columns);
}

/** The per-gene results, for every gene in the file. */
export function geneColumns({ findings, options, input }: Results): Record<string, Float32Array> {
  const { sizes, genes, fits, intervals, coherence } = findings;
  const fit = fits[options.methods[0]];
  const behind = coherence[options.methods[0]]?.genes;
  const at = (positions: Uint32Array | undefined, values: ArrayLike<number> | undefined): Float32Array =>
    scattered(values ?? [], (values && positions) ?? [], input.genes);
  const all = Uint32Array.from(range(input.genes));
  return {
    size_spliced: at(all, sizes?.spliced),
    size_unspliced: at(all, sizes?.unspliced),
    velocity_gene: at(genes?.fitted, fit?.used),
    r2: at(genes?.fitted, fit?.r2),
    speed: at(genes?.fitted, fit?.speed),
    gamma: at(genes?.fitted, fit?.gamma),
    gamma_low: at(genes?.fitted, intervals?.gammaLow),
    gamma_high: at(genes?.fitted, intervals?.gammaHigh),
    rising: at(genes?.fitted, intervals?.rising),
    falling: at(genes?.fitted, intervals?.falling),
    agreement: at(behind?.gene, behind?.agreement),
    cosine_share: at(behind?.gene, behind?.share),
    half_correlation_spliced: at(genes?.fitted, findings.split?.spliced.correlation),
    half_correlation_unspliced: at(genes?.fitted, findings.split?.unspliced.correlation),
  };
}

export function genesCsv(results: Results): string {
  return csv({ gene: results.geneNames, ...geneColumns(results) });
}
