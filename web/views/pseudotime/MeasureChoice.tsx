import type { JSX } from "preact";
import { measures, type RankMeasure } from "../../../wasm/api.js";
import { useLinked } from "../../state/context.js";
import { Choice } from "../parts.js";
import { measureWords } from "./words.js";

/** The measure that a section shows, and the menu that changes it. */
export function useMeasure(): [RankMeasure, JSX.Element] {
  const [measure, setMeasure] = useLinked<RankMeasure>("measure", "spearman", measures);
  return [
    measure,
    <Choice<RankMeasure>
      key="measure"
      label="Measure"
      value={measure}
      choices={measures}
      named={(choice) => measureWords[choice].name}
      onChange={setMeasure}
    />,
  ];
}
