import { type Options, optionTable } from "../../wasm/analysis/options.js";
import type { Contents } from "../../wasm/browser/protocol.js";

/** The options that still make sense for other data: none that name things, unless the data is the same, read again. */
export function carriedOver(options: Options, again?: { column?: string; contents: Contents }): Partial<Options> {
  const unnamed = Object.entries(options).filter(
    ([name]) => !optionTable[name as keyof Options].kind.startsWith("name"),
  );
  const perturbation = options.perturbation === "donors" ? "subsample" : options.perturbation;
  const general = { ...Object.fromEntries(unnamed), perturbation, markers: undefined };
  if (!again) return general;
  const { columns, maps } = again.contents;
  const holds = (column: string | undefined, level?: string): boolean =>
    columns.some(({ name, levels }) => name === column && (level === undefined || levels.includes(level)));
  const keepsRoot = options.root !== undefined && holds(again.column, options.root);
  return {
    ...general,
    genes: options.genes,
    informative: options.informative,
    map: options.map !== undefined && maps.includes(options.map) ? options.map : undefined,
    groups: keepsRoot ? again.column : holds(options.groups) ? options.groups : undefined,
    root: keepsRoot ? options.root : undefined,
    batch: holds(options.batch) ? options.batch : undefined,
    drop: options.drop?.filter((entry) =>
      columns.some(({ name }) => entry.startsWith(`${name}=`) && holds(name, entry.slice(name.length + 1))),
    ),
  };
}
