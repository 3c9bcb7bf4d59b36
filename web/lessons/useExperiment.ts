import { useEffect, useRef, useState } from "preact/hooks";
import type { Experiment, ExperimentPlan } from "../../wasm/api.js";
import { Connection } from "../state/connection.js";

interface Outcome {
  key?: string;
  lesson?: string;
  found?: Experiment;
  failure?: string;
}

/** Runs one experiment at a time. Places that a slider passed meanwhile are skipped. */
export function useExperiment(lesson: string, plan: ExperimentPlan): Outcome & { isCurrent: boolean } {
  const [outcome, setOutcome] = useState<Outcome>({});
  const engine = useRef<Promise<Connection> | undefined>(undefined);
  const busy = useRef(false);
  const key = JSON.stringify(plan);
  useEffect(() => () => void engine.current?.then((started) => started.close()), []);
  useEffect(() => {
    if (busy.current || outcome.key === key) return;
    busy.current = true;
    engine.current ??= Connection.started();
    engine.current
      .then((started) => started.call("experiment", [plan]))
      .then(
        (found) => ({ found }),
        (error) => ({ failure: error.message }),
      )
      .then((result) => {
        busy.current = false;
        setOutcome({ key, lesson, ...result });
      });
  }, [key, outcome]);
  return { ...(outcome.lesson === lesson && outcome), isCurrent: outcome.key === key };
}
