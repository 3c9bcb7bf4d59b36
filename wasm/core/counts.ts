// The types of wasm/bindings/counts.cpp. The headers in src/ document the fields.

export const layers = ["spliced", "unspliced"] as const;
export type Layer = (typeof layers)[number];
export type PerLayer<Value> = Record<Layer, Value>;

export function perLayer<Value>(make: (layer: Layer) => Value): PerLayer<Value> {
  return { spliced: make("spliced"), unspliced: make("unspliced") };
}

/** Compressed lists: list i holds the entries from `start[i]` up to `start[i + 1]`, and every index is below `width`. */
export interface Sparse<Values extends ArrayLike<number> = ArrayLike<number>> {
  width: number;
  start: ArrayLike<number>;
  index: ArrayLike<number>;
  value: Values;
}

export interface Description {
  cells: number;
  genes: number;
  totals: PerLayer<number>;
  checksum: string;
}

/** Lives in Wasm memory until it is deleted. */
export interface Handle {
  delete(): void;
}

export interface Packer extends Handle {
  addGenes(layer: Layer, firstGene: number, block: Sparse): void;
  finish(annotations: string): Uint8Array;
}

export interface PackedCounts extends Handle {
  describe(): Description;
  annotations(): string;
  read(layer: Layer, genes: Uint32Array): Sparse<Uint32Array>;
}

export interface SimulationOptions {
  scenario:
    | "branching"
    | "lineage"
    | "bridge"
    | "islands"
    | "boost"
    | "no-dynamics"
    | "resting-states"
    | "resting-types"
    | "batches"
    | "stages";
  cells: number;
  genes: number;
  depth: number;
  size: number;
  seed: number;
  replicate: number;
  sample: number;
  donors: number;
}

export interface Simulation extends Handle {
  cells(): { time: Float32Array; fate: Uint32Array; depth: Float32Array; donor: Uint32Array; batch: Uint32Array };
  slopes(): Float32Array;
  dynamic(): Uint8Array;
  velocity(firstGene: number, endGene: number): Float32Array;
  counts(layer: Layer, firstGene: number, endGene: number): Sparse;
}

export interface CountsBindings {
  bandCells: number;
  blockGenes: number;
  branchTime: number;
  Packer: new (cells: number, genes: number) => Packer;
  PackedCounts: new (bytes: Uint8Array) => PackedCounts;
  Simulation: new (options: SimulationOptions) => Simulation;
}

export function using<Held extends Handle, Result>(handle: Held, use: (handle: Held) => Result): Result {
  try {
    return use(handle);
  } finally {
    handle.delete();
  }
}
