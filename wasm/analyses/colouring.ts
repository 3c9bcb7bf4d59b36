// What a map can show that results do not hold: a gene, a column of the file, and the arrows of one region.
import { asColumn, numbersOf } from "../model/annotations.js";
import { joined, picked, positionsWhere, range } from "../model/arrays.js";
import { chooseGroups } from "../model/groups.js";
import type { Layer } from "../model/layers.js";
import { geneMethod, traits } from "../model/method-traits.js";
import type { Method } from "../model/options.js";
import { directing } from "../pipeline/directing.js";
import { cachedFit, wholeField, wholeFitting } from "../pipeline/fit.js";
import { cellMap, restrictedMap } from "../pipeline/map.js";
import { type Run, wholeSample } from "../pipeline/run.js";
import { restingArrows, testedMethod } from "../pipeline/signal-test.js";
import { priority } from "../pipeline/step.js";
import { twinCount } from "../pipeline/twins.js";
import type { ArrowGrid } from "../runtime/core.js";
import { geneFit } from "./genes/subject.js";

export type GeneQuantity = Layer | "velocity" | "excess";

/** They follow the analysed cells. With `levels`, each is a place among those. */
export interface CellValues {
  values: Float32Array;
  levels?: string[];
}

/** Normalised counts, or u - gamma s under the model of the gene table, or that less the mean of the twins'. */
export async function geneValues(given: Run, gene: number, quantity: GeneQuantity): Promise<CellValues> {
  const run = given.excluded?.genes.includes(gene) ? given.with({ excludeGenes: undefined }) : given;
  if (quantity === "spliced" || quantity === "unspliced") {
    const layers = await run.task(
      priority.request,
      "blockLayers",
      await wholeSample(run),
      Uint32Array.of(gene),
      Float32Array.of(0),
    );
    return { values: layers.normalised[quantity] };
  }
  const method = run.method(geneMethod(run.options));
  const sources = [run, ...range(quantity === "excess" ? twinCount : 0).map((twin) => run.onTwin(twin))];
  const [own, ...twins] = await Promise.all(
    sources.map(async (source) => (await geneFit(run, { sample: await wholeSample(source), gene, method })).residual),
  );
  const resting = twins.length > 0 ? run.core.meanByPosition(twins) : undefined;
  return { values: own.map((value, cell) => value - (resting?.[cell] ?? 0)) };
}

/** More whole numbers than this are easier to read along a scale than as groups. */
const mostNumberedGroups = 40;

export function columnValues({ shared: { annotations }, cells }: Run, name: string): CellValues {
  const measurement = annotations.measurements?.find((own) => own.name === name);
  const column = measurement ? asColumn(measurement) : annotations.columns.find((own) => own.name === name);
  const isCount =
    column && column.levels.length > mostNumberedGroups && column.levels.every((level) => /^\d+$/.test(level));
  if (column && (measurement || isCount)) return { values: picked(numbersOf(column), cells.index) };
  const { codes, names } = chooseGroups(annotations, name);
  return { values: picked(codes, cells.index), levels: names };
}

export type FieldKind = "method" | "resting" | "excess";
export type Region = Record<"x" | "y", [low: number, high: number]>;

/** A grid as fine over one region as the results' is over the map. Nothing if a slow model would have to be fitted again. */
export async function arrowsIn(
  full: Run,
  method: Method,
  kind: FieldKind,
  { x, y }: Region,
): Promise<ArrowGrid | undefined> {
  if (traits[method].slow && !cachedFit.isCached(full, wholeFitting(full, method))) return undefined;
  const [run, pending] = directing(full, cellMap(full));
  const map = await pending;
  const { coordinates } =
    kind === "method"
      ? (await wholeField(run, method, pending)).arrows
      : await restingArrows(run, await testedMethod(run, method), map, kind === "excess");
  const inside = positionsWhere(run.cells.index, (_, cell) =>
    [x, y].every(
      ([low, high], axis) => map.coordinates[2 * cell + axis] >= low && map.coordinates[2 * cell + axis] <= high,
    ),
  );
  // Two corners with no arrow make the grid span the region, however few cells it has.
  const points = (all: Float32Array, corners: number[]) => ({
    dimensions: 2,
    coordinates: joined(Float32Array, [restrictedMap({ name: "", coordinates: all }, inside).coordinates, corners]),
  });
  return run.core.arrowGrid(points(map.coordinates, [x[0], y[0], x[1], y[1]]), points(coordinates, [0, 0, 0, 0]));
}
