import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { measures, type RankMeasure } from "../../../wasm/analysis/pseudotime/results.js";
import { Choice } from "../parts.js";
import { measureWords } from "./words.js";

/** The measure that a section shows, and the menu that changes it. */
export function useMeasure(): [RankMeasure, JSX.Element] {
  const [measure, setMeasure] = useState<RankMeasure>("spearman");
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
