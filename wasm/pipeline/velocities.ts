// Joining, cutting and rescaling the matrices of a fit.
import { joined, joinedFields, positionsWhere, rowsOf } from "../model/arrays.js";
import type { Core, KeptFit, Slopes, Velocities } from "../runtime/core.js";

function joinedParameters(blocks: Pick<Slopes, "parameters">[]): Slopes["parameters"] {
  const all = blocks.map(({ parameters }) => parameters);
  return joinedFields(all, Object.keys(all[0]));
}

export function joinedVelocities(blocks: Velocities[]): Velocities {
  const genes = blocks.map((block) => block.genes);
  return {
    genes: joined(Uint32Array, genes),
    ...joinedFields(blocks, ["values", "ms", "time"]),
    parameters: joinedParameters(blocks),
  };
}

export function joinedFit(blocks: KeptFit[]): KeptFit {
  const slopes = blocks.map((block) => block.slopes);
  const used = slopes.map((block) => block.used);
  return {
    slopes: {
      ...joinedFields(slopes, ["alpha", "gamma", "r2"]),
      used: joined(Uint8Array, used),
      parameters: joinedParameters(slopes),
    },
    ...joinedFields(blocks, ["speed"]),
    velocities: joinedVelocities(blocks.map((block) => block.velocities)),
    training: blocks[0].training,
  };
}

export function withGenes({ genes, values, ms }: Velocities, isKept: (gene: number) => boolean): Velocities {
  const kept = positionsWhere(genes, isKept);
  const cells = values.length / genes.length;
  return {
    genes: kept.map((at) => genes[at]),
    values: rowsOf(values, cells, kept),
    ms: ms.length > 0 ? rowsOf(ms, cells, kept) : ms,
    time: new Float32Array(),
    parameters: {},
  };
}

/** A model may work in its own units. This gives its velocities in those of Ms, as other methods have them. */
export function inMsUnits(velocities: Velocities): Velocities {
  const { values, genes, parameters } = velocities;
  const cells = values.length / genes.length;
  const unit = parameters.velocity_unit;
  return unit ? { ...velocities, values: values.map((value, at) => value * unit[Math.floor(at / cells)]) } : velocities;
}

/** Each cell's cosine between two fits. A gene that one does not use is zero there. */
export function cellCosines(core: Core, first: Velocities, second: Velocities, cells: number): Float32Array {
  return core.cosines([core.cosineSums(first, second, cells, [])], []).cell;
}
