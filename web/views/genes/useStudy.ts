import { useEffect, useState } from "preact/hooks";
import { traits } from "../../../wasm/analysis/method-traits.js";
import type { GeneStudy } from "../../../wasm/study/results.js";
import { useScene } from "../../state/context.js";
import { reuse } from "../../state/reuse.js";

interface StudyState {
  study?: GeneStudy;
  failure?: string;
}

/** Asks the engine for a gene's study, which fills in as its parts finish. */
export function useStudy(name: string | undefined): StudyState {
  const { data, results, cell, tried, running, store } = useScene();
  const [state, setState] = useState<StudyState & { name?: string }>({});
  const { options } = results;
  const relevant = JSON.stringify({ ...options, pick: undefined });

  useEffect(() => {
    if (!data || name === undefined) return;
    const controller = new AbortController();
    const show = (study: GeneStudy): void => setState((earlier) => ({ name, study: reuse(earlier.study, study) }));
    data.engine
      .call("gene", [name, { ...options, cell, withoutCells: tried }], { signal: controller.signal, onUpdate: show })
      .then(show, (error) => error.name !== "AbortError" && setState({ name, failure: error.message }));
    return () => controller.abort();
  }, [data, name, relevant, cell, tried]);

  // A slow model is bootstrapped only for picked genes, so a finished study joins them in the table and the exports.
  const { study } = state;
  const isNewPick =
    study?.sentence &&
    study.used &&
    traits[options.methods[0]].slow &&
    study.method === options.methods[0] &&
    !options.pick?.includes(study.gene);
  useEffect(() => {
    if (isNewPick && !running && results.complete && state.name === name)
      store.change({ pick: [...(options.pick ?? []), study.gene] });
  }, [isNewPick, study?.gene, running]);

  return state.name === name ? state : {};
}
