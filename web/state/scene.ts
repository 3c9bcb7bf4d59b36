import { useMemo, useState } from "preact/hooks";
import { type ChosenCells, methodLabel, optionTable, positionsWhere, withDefaults } from "../../wasm/api.js";
import type { Picked } from "../figures/points.js";
import type { Scene } from "./context.js";
import type { Link } from "./link.js";
import type { Shown } from "./state.js";
import type { Store } from "./store.js";

/** The link holds every choice except a region of cells that has not been named. */
export function useNewScene(shown: Shown, store: Store, link: Link): Scene {
  const { findings, groups, options, methods, geneNames } = shown.results;
  const { running } = store.state;
  const recipe = shown.recipe && store.recipe;
  const reading = running !== undefined && recipe?.source !== shown.data?.source;
  const asked = reading ? shown.recipe : recipe;
  const [region, setRegion] = useState<number[]>([]);
  const [explored, setExplored] = useState<ChosenCells[]>([]);
  const linked = (name: string, among: string[]): number | undefined => {
    const at = among.indexOf(link.get(name) as string);
    return at < 0 ? undefined : at;
  };
  const group = linked("group", groups.names);
  const picked = useMemo((): Picked | undefined => {
    const cells =
      group === undefined ? region : [...findings.cells.index].filter((cell) => groups.codes[cell] === group);
    const mask = new Uint8Array(groups.codes.length);
    for (const cell of cells) mask[cell] = 1;
    return cells.length > 0 ? { cells: mask, count: cells.length, group } : undefined;
  }, [group, region, groups.codes, findings.cells.index]);
  const cell = Number(link.get("cell")) - 1;
  return {
    ...shown,
    store,
    link,
    running: running !== undefined,
    recipe: asked,
    reading,
    options: asked ? withDefaults(optionTable, asked.options) : options,
    method: methods[linked("method", methods) ?? 0],
    setMethod: (name) => link.set("method", name),
    label: (name) => methodLabel(options, name),
    picked,
    pickCells(cells = []) {
      link.set("group", undefined);
      setRegion(cells);
    },
    pickGroup(chosen) {
      link.set("group", chosen === group ? undefined : groups.names[chosen]);
      setRegion([]);
    },
    explored,
    tryWithoutPicked() {
      const cells = positionsWhere(picked?.cells ?? [], Boolean);
      if (!explored.some((subset) => String(subset.cells) === String(cells)))
        setExplored([...explored, { label: `selection ${explored.length + 1}`, cells }]);
    },
    cell: findings.cells.index.includes(cell) ? cell : undefined,
    pickCell: (chosen) => link.set("cell", chosen === undefined ? undefined : String(chosen + 1)),
    gene: link.get("gene") === undefined ? undefined : geneAt(geneNames, link),
    pickGene(chosen) {
      link.set("geneRow", geneNames.indexOf(geneNames[chosen]) === chosen ? undefined : String(chosen + 1));
      link.set("gene", geneNames[chosen]);
    },
  };
}

/** A name that several genes share comes with its row. */
function geneAt(names: string[], link: Link): number {
  return names.indexOf(link.get("gene") as string, Number(link.get("geneRow") ?? 1) - 1);
}
