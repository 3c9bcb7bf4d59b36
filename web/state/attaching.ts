// Files that add to the open data, and do not replace it: gene sets, and an outside method's fits.
import type { Options } from "../../wasm/analysis/options.js";
import type { Results } from "../../wasm/analysis/results.js";
import type { Attached } from "../../wasm/analysis/selection/attachments.js";
import type { InputFile } from "../../wasm/input/entries.js";
import { halfPath } from "../../wasm/io/h5ad/split-mark.js";

export interface Attaching {
  attached: Attached;
  changes?: Partial<Options>;
}

export function withGeneSets(attached: Attached, geneSets: InputFile[] | undefined): Attaching {
  return {
    attached: { ...attached, geneSets },
    changes: { informativeSet: undefined, positive: undefined, negative: undefined },
  };
}

/** The method is named after its folder. */
export function withFits(attached: Attached, files: InputFile[], { methods, seeds }: Options): Attaching {
  const holds = (replicate: number): boolean =>
    files.some(({ path }) => `/${path}`.endsWith(`/${halfPath(replicate, 0)}`));
  let found = 0;
  while (holds(found)) found++;
  const folder = /([^/]*)\/seed-1\//.exec(files.map(({ path }) => path).join("/"))?.[1] ?? "";
  const plain = folder
    .replace(/[^\p{L}\p{N}._+-]+/gu, "-")
    .replace(/^\P{L}+/u, "")
    .slice(0, 30);
  const name =
    plain === "" || plain.endsWith(".h5ad")
      ? "external"
      : methods.some((method) => method === plain)
        ? `outside-${plain}`
        : plain;
  return {
    attached: { ...attached, external: { ...attached.external, [name]: files } },
    changes: { seeds: Math.min(seeds, found || seeds) },
  };
}

/** Nothing if the files are of neither kind. */
export function attachingOf(attached: Attached, files: InputFile[], options: Options): Attaching | undefined {
  if (files.length === 1 && /\.gmt(\.\w+)?$/i.test(files[0].path)) return withGeneSets(attached, files);
  return files.some(({ path }) => path.endsWith(halfPath(0, 0))) ? withFits(attached, files, options) : undefined;
}

/** A report holds no GMT file, so there the set's genes stand in for its name. */
export function withoutGeneSets(options: Options, { findings, geneNames }: Results): Partial<Options> {
  const genes = options.informativeSet === undefined ? undefined : findings.selection?.informative.genes;
  const informative = genes ? Array.from(genes, (gene) => geneNames[gene]) : options.informative;
  return { informative, informativeSet: undefined, positive: undefined, negative: undefined };
}
