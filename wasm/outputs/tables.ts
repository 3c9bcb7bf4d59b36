import { forAllGenes, type NumberColumns } from "../analyses/analysis.js";
import { geneFlags } from "../analyses/genes/words.js";
import { analyses } from "../analyses/list.js";
import type { CellNames } from "../model/annotations.js";
import { range, scattered } from "../model/arrays.js";
import { geneMethod, isTrained } from "../model/method-traits.js";
import type { Method } from "../model/options.js";
import { type Findings, type Results, wholeFitOf } from "../pipeline/results.js";
import type { Columns } from "../write/csv.js";

function fitColumns(findings: Findings, method: string): NumberColumns {
  const fit = findings.fits[method as Method];
  return {
    [`latent_time_${method}`]: fit?.latentTime,
    [`oriented_${method}`]: fit?.latentTime?.map(() => Number(findings.orientedTimes[method] ?? false)),
    [`intrinsic_${method}`]: fit?.intrinsic?.cell,
    [`extrinsic_${method}`]: fit?.extrinsic?.cell,
    [`local_${method}`]: wholeFitOf(findings, method)?.local?.cell,
  };
}

export function cellMeasures(results: Results, findings: Findings): Record<string, ArrayLike<number>> {
  const ofMethods = results.methods.flatMap((method) => [
    ...analyses.map(({ methodColumns }) => methodColumns?.(findings, method)),
    fitColumns(findings, method),
  ]);
  const columns: NumberColumns = Object.assign(
    {},
    ...ofMethods,
    ...analyses.map(({ cellColumns }) => cellColumns?.(findings, results)),
  );
  return Object.fromEntries(
    Object.entries(columns).filter((entry): entry is [string, ArrayLike<number>] => entry[1] !== undefined),
  );
}

/** Without names, as in a report, cells are numbered from 1. */
export function cellTable(results: Results, names?: CellNames): Columns {
  const { findings, without, groups, input } = results;
  const columns: Columns = {
    cell: names?.cells ?? range(input.cells).map((cell) => cell + 1),
    ...(names?.tableNames && { metadata_cell: names.tableNames }),
    group: Array.from(groups.codes, (group) => groups.names[group]),
  };
  const add = (prefix: string, { cells }: Findings, measures: Record<string, ArrayLike<number>>): void => {
    for (const [name, values] of Object.entries(measures))
      columns[prefix + name] = scattered(values, cells.index, input.cells);
  };
  add("", findings, cellMeasures(results, findings));
  if (without) {
    const cosines = Object.entries(without.velocityCosine).map(([method, { cell }]) => [
      `velocity_cosine_${method}`,
      cell,
    ]);
    add("without_", without.findings, { ...cellMeasures(results, without.findings), ...Object.fromEntries(cosines) });
  }
  if (results.options.methods.some(isTrained)) columns.schedule = new Array(input.cells).fill(results.options.schedule);
  return columns;
}

/** The per-gene results, for every gene in the file. */
export function geneColumns(results: Results): Record<string, Float32Array> {
  const { sizes, genes, fits } = results.findings;
  const fit = fits[geneMethod(results.options)];
  return Object.assign(
    forAllGenes(results, range(results.input.genes), {
      size_spliced: sizes?.spliced,
      size_unspliced: sizes?.unspliced,
    }),
    forAllGenes(results, genes?.fitted, {
      velocity_gene: fit?.used,
      r2: fit?.r2,
      speed: fit?.speed,
      gamma: fit?.gamma,
    }),
    ...analyses.map((analysis) => analysis.geneColumns?.(results)),
    forAllGenes(results, genes?.fitted, { ...fit?.parameters }),
  );
}

/** For each coded column of `geneColumns`, the names that its codes stand for. */
function geneLevels(results: Results): Record<string, string[]> {
  return Object.assign({}, ...analyses.map((analysis) => analysis.geneLevels?.(results)));
}

export function geneTable(results: Results): Columns {
  const { geneNames, geneSymbols } = results;
  const columns = geneColumns(results);
  if (results.fitsOnly) return { gene: geneNames, agreement: columns.agreement, cosine_share: columns.cosine_share };
  const flags = geneNames.map((_, gene) => geneFlags(results, columns, gene).join("; "));
  const decoded = Object.entries(geneLevels(results)).map(([name, levels]) => [
    name,
    Array.from(columns[name], (code) => levels[code]),
  ]);
  return {
    gene: geneNames,
    ...columns,
    ...Object.fromEntries(decoded),
    flags,
    ...(geneSymbols && { symbol: geneSymbols }),
  };
}
