export const layers = ["spliced", "unspliced"] as const;
export type Layer = (typeof layers)[number];
export type PerLayer<Value> = Record<Layer, Value>;

export function perLayer<Value>(make: (layer: Layer) => Value): PerLayer<Value> {
  return { spliced: make("spliced"), unspliced: make("unspliced") };
}

/** What a file's layer can be read as. The core knows a role by its place here. */
export const roles = [...layers, "ambiguous"] as const;
export type Role = (typeof roles)[number];

/** The core's position for a cell or gene that is left out. */
export const nowhere = 2 ** 32 - 1;
