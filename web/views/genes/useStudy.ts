import { useEffect, useMemo, useState } from "preact/hooks";
import { type GeneStudy, traits } from "../../../wasm/api.js";
import { useScene } from "../../state/context.js";
import { reuse } from "../../state/reuse.js";

interface StudyState {
  study?: GeneStudy;
  failure?: string;
}

/** Asks the engine for a gene's study, which fills in as its parts finish. */
export function useStudy(name: string | undefined): StudyState & { stopped: boolean; toggle(): void } {
  const { data, results, gene, cell, explored, running, store } = useScene();
  const { options } = results;
  const request = useMemo(
    () => ({ name }),
    [data, name, JSON.stringify({ ...options, pick: undefined }), cell, explored],
  );
  const [state, setState] = useState<StudyState & { request?: typeof request }>({});
  const [stoppedRequest, setStoppedRequest] = useState<typeof request>();
  const stopped = stoppedRequest === request;

  useEffect(() => {
    if (!data || name === undefined || stopped) return;
    const controller = new AbortController();
    const { signal } = controller;
    store.jobs.cancelled.addEventListener("cancel", () => setStoppedRequest(request), { signal });
    const show = (study: GeneStudy): void => setState((earlier) => ({ request, study: reuse(earlier.study, study) }));
    data.engine
      .call("gene", [name, { ...options, cell, withoutCells: explored }], { signal, onUpdate: show })
      .then(show, (error) => error.name !== "AbortError" && setState({ request, failure: error.message }));
    return () => controller.abort();
  }, [request, stopped]);

  // A slow model is bootstrapped only for picked genes, so their finished studies join the table and the exports.
  const done = state.request === request && state.study?.sentence ? state.study : undefined;
  const isPicked = gene !== undefined && results.geneNames[gene] === name;
  const isNewPick = done?.used && isPicked && traits[done.method].slow && !options.pick?.includes(done.gene);
  useEffect(() => {
    if (isNewPick && !running && results.complete)
      store.change({ pick: [...(options.pick ?? []), done.gene] }, { amends: true });
  }, [isNewPick, done?.gene, running]);

  const toggle = (): void => setStoppedRequest(stopped ? undefined : request);
  if (state.request === request) return { ...state, stopped, toggle };
  // The same gene's figures stay until the new ones come, but not their sentence.
  return {
    study: state.study && state.request?.name === name ? { ...state.study, sentence: undefined } : undefined,
    stopped,
    toggle,
  };
}
