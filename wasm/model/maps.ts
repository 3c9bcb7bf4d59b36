// Which map the cells are drawn on.
import type { Annotations } from "./annotations.js";
import { InputError, listed } from "./errors.js";
import { named } from "./groups.js";

const likelyEmbeddings = [/^X_umap$/i, /umap/i, /tsne|draw_graph|phate/i, /^(?!.*(velocity|spatial))/i];

/** The file's embeddings, then the two that can be computed. */
export function mapNames({ embeddings }: Annotations): string[] {
  return [...new Set([...embeddings.map(({ name }) => name), "umap", "pca"])];
}

export function chooseMap(annotations: Annotations, wanted: string | undefined): string {
  const names = mapNames(annotations);
  if (wanted === undefined) {
    const inFile = annotations.embeddings.map(({ name }) => name).filter((name) => !name.startsWith("velocity_"));
    return likelyEmbeddings.flatMap((pattern) => inFile.filter((name) => pattern.test(name)))[0] ?? "umap";
  }
  const name = names[named(wanted, names)];
  if (name === undefined)
    throw new InputError(`There is no map named ${listed([wanted])}. The maps are ${listed(names)}.`);
  return name;
}
