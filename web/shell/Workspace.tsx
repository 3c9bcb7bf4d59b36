import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { methodLabel } from "../../wasm/analysis/method-traits.js";
import { positionsWhere } from "../../wasm/arrays.js";
import type { ChosenCells } from "../../wasm/study/results.js";
import { counted } from "../format.js";
import { type Picked, type Scene, SceneContext } from "../state/context.js";
import type { Shown, State, Store } from "../state/store.js";
import { CoherenceView } from "../views/coherence/CoherenceView.js";
import { InputView } from "../views/data/InputView.js";
import { DirectionView } from "../views/direction/DirectionView.js";
import { GenesView } from "../views/genes/GenesView.js";
import { MethodsView } from "../views/methods/MethodsView.js";
import { PseudotimeView } from "../views/pseudotime/PseudotimeView.js";
import { Notices } from "./Notices.js";

const views = {
  Data: InputView,
  Coherence: CoherenceView,
  Direction: DirectionView,
  Genes: GenesView,
  Pseudotime: PseudotimeView,
  Methods: MethodsView,
};
type ViewName = keyof typeof views;

function viewsOf({ results }: Shown): ViewName[] {
  return results.fitsOnly ? ["Coherence"] : (Object.keys(views) as ViewName[]);
}

function useView(shown: Shown): ViewName {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    window.onhashchange = () => {
      setHash(location.hash);
      scrollTo(0, 0);
    };
  }, []);
  return (
    viewsOf(shown).find((name) => `#${name.toLowerCase()}` === hash) ??
    (shown.results.options.only.includes("coherence") ? "Coherence" : "Data")
  );
}

function useSceneState(shown: Shown, running: State["running"], store: Store): Scene {
  const { findings, groups, options, methods } = shown.results;
  const [method, setMethod] = useState<string>();
  const [picked, setPicked] = useState<Picked>();
  const [gene, pickGene] = useState<number>();
  const [cell, pickCell] = useState<number>();
  const [tried, setTried] = useState<ChosenCells[]>([]);
  useEffect(() => setPicked(undefined), [groups.column]);
  useEffect(() => pickCell(undefined), [options.at, options.minDepth, options.maxCells, options.drop]);
  const pick = (cells: number[], group?: number): void => {
    const mask = new Uint8Array(groups.codes.length);
    for (const cell of cells) mask[cell] = 1;
    setPicked(cells.length > 0 ? { cells: mask, count: cells.length, group } : undefined);
  };
  return {
    ...shown,
    store,
    running: running !== undefined,
    reading: running !== undefined && !running.options,
    options: store.state.proposal?.options ?? running?.options ?? options,
    method: method && methods.includes(method) ? method : methods[0],
    setMethod,
    label: (name) => methodLabel(options, name),
    picked,
    pickCells: (cells) => pick(cells ?? []),
    pickGroup: (group) =>
      pick(
        picked?.group === group ? [] : [...findings.cells.index].filter((cell) => groups.codes[cell] === group),
        group,
      ),
    tried,
    tryWithoutPicked: () => {
      const cells = positionsWhere(picked?.cells ?? [], Boolean);
      if (!tried.some((subset) => String(subset.cells) === String(cells)))
        setTried([...tried, { label: `selection ${tried.length + 1}`, cells }]);
    },
    cell,
    pickCell,
    gene,
    pickGene,
  };
}

export function Workspace({
  shown,
  running,
  store,
}: {
  shown: Shown;
  running: State["running"];
  store: Store;
}): JSX.Element {
  const current = useView(shown);
  const scene = useSceneState(shown, running, store);
  const { picked } = scene;
  const View = views[current];
  return (
    <SceneContext.Provider value={scene}>
      <nav class="tabs" aria-label="Views">
        {viewsOf(shown).map((name) => (
          <a key={name} href={`#${name.toLowerCase()}`} aria-current={name === current ? "page" : undefined}>
            {name}
          </a>
        ))}
        {picked && (
          <button type="button" class="picked" onClick={() => scene.pickCells(undefined)}>
            {picked.group === undefined ? "" : `${shown.results.groups.names[picked.group]}: `}
            {counted(picked.count, "cell")} selected · Clear
          </button>
        )}
      </nav>
      <Notices />
      <main class="view">
        <View />
      </main>
    </SceneContext.Provider>
  );
}
