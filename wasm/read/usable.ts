// Which of the columns and maps that came with the counts are kept, and a note on each that is not or looks wrong.
import {
  type Annotations,
  asMeasurement,
  type Column,
  type Embedding,
  isPlaced,
  mostGroups,
} from "../model/annotations.js";
import { range } from "../model/arrays.js";
import { listed } from "../model/errors.js";

/** Choosing a map leaves out the cells that it lacks, so it may lack only a few. */
const mostUnplacedShare = 0.1;

/** Over all columns of numbers. They are stored in one string, which cannot be much longer. */
const mostMeasuredValues = 2e7;

function nearTwins({ name, levels }: Column): string[] {
  const plain = (level: string): string =>
    level
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_]+/g, " ")
      .trim();
  const twins = levels.filter((level) => levels.some((other) => other !== level && plain(other) === plain(level)));
  return twins.length > 0
    ? [
        `In ${listed([name])}, the labels ${listed(twins)} differ only in letter case or spacing, and are kept as separate groups.`,
      ]
    : [];
}

export function usableGroupsAndMaps(
  columns: Column[],
  embeddings: Embedding[],
): Pick<Annotations, "columns" | "embeddings" | "measurements"> & { notes: string[] } {
  const unplaced = (map: Embedding): number =>
    range(map.coordinates.length / 2).filter((cell) => !isPlaced(map, cell)).length;
  const patchy = embeddings.filter(
    (map) => unplaced(map) > Math.max(1, (mostUnplacedShare * map.coordinates.length) / 2),
  );
  const numeric = columns.filter(({ numbers }) => numbers);
  const surplus = numeric.splice(mostMeasuredValues / (columns[0]?.codes.length ?? 1)).map(({ name }) => name);
  return {
    columns: columns.filter(({ tooMany, numbers }) => !tooMany && !numbers),
    measurements: numeric.length > 0 ? numeric.map(asMeasurement) : undefined,
    embeddings: embeddings.filter((map) => !patchy.includes(map)),
    notes: [
      ...columns
        .filter(({ tooMany }) => tooMany)
        .map(({ name }) => `The column ${listed([name])} is not used: it has more than ${mostGroups} groups.`),
      ...(surplus.length > 0
        ? [`The columns ${listed(surplus)} are not used: all columns of numbers may hold ${mostMeasuredValues} values.`]
        : []),
      ...columns.flatMap(nearTwins),
      ...patchy.map(
        (map) => `The embedding ${map.name} is not used: ${unplaced(map)} of the kept cells have no place in it.`,
      ),
    ],
  };
}
