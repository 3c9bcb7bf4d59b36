// What the page asks the engine for only when it is to be drawn or saved.
import { useEffect, useState } from "preact/hooks";
import type { Findings, Results } from "../../wasm/api.js";
import { EngineStopped } from "./connection.js";
import { useScene } from "./context.js";
import type { Data, Shown } from "./state.js";

/** Asks again whenever `key` changes. Nothing is asked without one, or without the counts. */
export function useAsked<Value>(
  key: unknown,
  ask: (data: Data, signal: AbortSignal) => Promise<Value>,
): Value | undefined {
  const { data, store } = useScene();
  const [found, setFound] = useState<{ key: unknown; data: Data; value: Value }>();
  const isCurrent = found?.key === key && found?.data === data;
  useEffect(() => {
    if (!data || !key || isCurrent) return;
    const controller = new AbortController();
    ask(data, controller.signal).then(
      (value) => setFound({ key, data, value }),
      (error) => error.name !== "AbortError" && !(error instanceof EngineStopped) && store.fail(error.message),
    );
    return () => controller.abort();
  }, [data, key]);
  return isCurrent ? found?.value : undefined;
}

export async function withDiagnostics({ results, data }: Shown, signal: AbortSignal): Promise<Results> {
  const { lacksDiagnostics, findings, without, ...rest } = results;
  if (!lacksDiagnostics || !data) return results;
  const [ofAll, ofReduced] = await data.engine.call("diagnose", [results.options], { signal });
  return {
    ...rest,
    findings: { ...findings, ...ofAll },
    without: without && { ...without, findings: { ...without.findings, ...ofReduced } },
  };
}

/** The findings, with the diagnostics once they have come. */
export function useDiagnostics(): Findings {
  const scene = useScene();
  const { results } = scene;
  const key = results.complete && results.lacksDiagnostics && results;
  return (useAsked(key, (_, signal) => withDiagnostics(scene, signal)) ?? results).findings;
}
