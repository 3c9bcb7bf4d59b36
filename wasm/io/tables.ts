import { geneMethod, isTrained } from "../analysis/method-traits.js";
import type { Method } from "../analysis/options.js";
import { type Findings, type Results, wholeFitOf } from "../analysis/results.js";
import { range, scattered } from "../arrays.js";
import type { CellNames } from "./annotations.js";
import { type Columns, csv } from "./csv.js";
import { pseudotimeColumns } from "./pseudotime-files.js";
import { angleColumns, selectionGeneColumns } from "./selection-files.js";
import { excessColumns, excessPlaces } from "./signal-files.js";

export function cellMeasures({ methods }: Results, findings: Findings): Record<string, ArrayLike<number>> {
  const { coherence, otherDispersion, fits } = findings;
  const columns: Record<string, ArrayLike<number> | undefined> = {};
  for (const method of methods) {
    columns[`coherence_${method}`] = coherence[method]?.replicate.cell;
    columns[`shuffled_${method}`] = coherence[method]?.shuffled.cell;
    columns[`latent_time_${method}`] = fits[method as Method]?.latentTime;
    columns[`oriented_${method}`] = fits[method as Method]?.latentTime?.map(() =>
      Number(findings.orientedTimes[method] ?? false),
    );
    columns[`intrinsic_${method}`] = fits[method as Method]?.intrinsic?.cell;
    columns[`extrinsic_${method}`] = fits[method as Method]?.extrinsic?.cell;
    columns[`local_${method}`] = wholeFitOf(findings, method)?.local?.cell;
    columns[`coherence_${method}_${otherDispersion?.dispersion}`] = otherDispersion?.coherence[method]?.replicate.cell;
  }
  columns.own_fit_cosine = findings.ownFit?.cosine.cell;
  Object.assign(columns, pseudotimeColumns(findings), angleColumns(findings));
  return Object.fromEntries(
    Object.entries(columns).filter((entry): entry is [string, ArrayLike<number>] => entry[1] !== undefined),
  );
}

/** Without names, as in a report, cells are numbered from 1. */
export function cellsCsv(results: Results, names?: CellNames): string {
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
  return csv(columns);
}

/** The per-gene results, for every gene in the file. */
export function geneColumns({ findings, options, methods, input }: Results): Record<string, Float32Array> {
  const { sizes, genes, fits, intervals, coherence } = findings;
  const fit = fits[geneMethod(options)];
  const behind = coherence[methods[0]]?.genes;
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
    failed_refits: at(genes?.fitted, intervals?.failed),
    group: at(genes?.fitted, intervals?.group),
    velocity: at(genes?.fitted, intervals?.velocity),
    velocity_low: at(genes?.fitted, intervals?.velocityLow),
    velocity_high: at(genes?.fitted, intervals?.velocityHigh),
    is_range: at(genes?.fitted, intervals?.isRange),
    sign_kept: at(genes?.fitted, intervals?.signKept),
    rising: at(genes?.fitted, intervals?.rising),
    falling: at(genes?.fitted, intervals?.falling),
    agreement: at(behind?.gene, behind?.agreement),
    cosine_share: at(behind?.gene, behind?.share),
    half_correlation_spliced: at(genes?.fitted, findings.split?.spliced.correlation),
    half_correlation_unspliced: at(genes?.fitted, findings.split?.unspliced.correlation),
    ...Object.fromEntries(
      Object.entries({ ...fit?.parameters, ...excessColumns(findings) }).map(([name, values]) => [
        name,
        at(genes?.fitted, values),
      ]),
    ),
  };
}

export const signsDisagreeFlag = "curvature disagrees in sign";

/** Reasons to doubt one gene's row of `geneColumns`. */
export function geneFlags({ findings }: Results, columns: Record<string, Float32Array>, gene: number): string[] {
  const doubts = {
    [signsDisagreeFlag]: findings.disputedGenes?.includes(gene),
    "poor fit": columns.velocity_gene[gene] === 0 || columns.fit_likelihood?.[gene] < 0.1,
    "wide slope": columns.gamma_high[gene] > 2 * columns.gamma_low[gene],
    "sign unsettled": columns.velocity_low[gene] <= 0 && columns.velocity_high[gene] >= 0,
    "range only": columns.is_range[gene] === 1,
    "failed refits": columns.failed_refits[gene] > 0,
  };
  return Object.entries(doubts).flatMap(([flag, applies]) => (applies ? [flag] : []));
}

export function genesCsv(results: Results): string {
  const { geneNames, groups } = results;
  const columns = geneColumns(results);
  if (results.fitsOnly)
    return csv({ gene: geneNames, agreement: columns.agreement, cosine_share: columns.cosine_share });
  const flags = geneNames.map((_, gene) => geneFlags(results, columns, gene).join("; "));
  return csv({
    gene: geneNames,
    ...columns,
    group: Array.from(columns.group, (group) => groups.names[group]),
    excess_group: Array.from(columns.excess_group, (group) => excessPlaces(results)[group]),
    ...selectionGeneColumns(results),
    flags,
  });
}
