import type { JSX } from "preact";
import type { SampleMatch } from "../../wasm/api.js";
import { whole } from "../format.js";

interface MatchProps {
  matches: SampleMatch[];
  /** The choices so far, as the `match` option has them. */
  chosen?: string[];
  onChange(match: string[]): void;
}

/** Which of a table's prefixes or suffixes belongs to each sample. */
export function MatchTable({ matches, chosen = [], onChange }: MatchProps): JSX.Element {
  const choose = (sample: string, affix: string): void =>
    onChange([
      ...chosen.filter((choice) => !choice.startsWith(`${sample}=`)),
      ...(affix ? [`${sample}=${affix}`] : []),
    ]);
  return (
    <div class="table">
      <table aria-label="Samples and the table's names" class="worded">
        <thead>
          <tr>
            <th scope="col">Sample</th>
            <th scope="col">Names in the table (* is the barcode)</th>
            <th scope="col">Matched by</th>
          </tr>
        </thead>
        <tbody>
          {matches.map(({ sample, affixes, rule, overlaps }) => (
            <tr key={sample}>
              <th scope="row">{sample}</th>
              <td>
                <select
                  aria-label={`Names of ${sample} in the table`}
                  value={affixes.length > 1 ? "" : (affixes[0] ?? "none")}
                  onChange={({ currentTarget }) => choose(sample, currentTarget.value)}
                >
                  <option value="">{affixes.length > 1 ? affixes.join(", ") : "Choose by overlap"}</option>
                  {Object.entries(overlaps).map(([affix, overlap]) => (
                    <option key={affix} value={affix}>
                      {affix} ({whole(overlap)} shared)
                    </option>
                  ))}
                  <option value="none">None</option>
                </select>
              </td>
              <td>{rule}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
