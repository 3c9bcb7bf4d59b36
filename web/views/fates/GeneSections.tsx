// The genes that go with a fate, and those that change along the order.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import {
  beyondRest,
  correlateSentence,
  driversSentence,
  type Fates,
  type GeneTests,
  leadingGenes,
  listedDrivers,
  named,
  percent,
  type Trends,
  trendsSentence,
} from "../../../wasm/api.js";
import { fixed, significant } from "../../format.js";
import { Fields } from "../../shell/Fields.js";
import { useScene } from "../../state/context.js";
import { Table } from "../parts.js";
import { useFate } from "./FateMaps.js";
import { GeneTrend, geneLabel, TrendMap } from "./TrendFigures.js";

/** The gene that the reader has picked, or else the first of these tests. */
function useTrendGene(tests: GeneTests): number | undefined {
  const { gene = -1 } = useScene();
  return gene >= 0 ? gene : tests.genes[leadingGenes(tests)[0]];
}

export function Drivers({ fates, drivers }: { fates: Fates; drivers: GeneTests[] }): JSX.Element {
  const { results, pickGene } = useScene();
  const { trends } = results.findings;
  const [fate, fateChoice] = useFate(fates);
  const tests = drivers[fate];
  const gene = useTrendGene(tests);
  const moving = beyondRest(results);
  const rows = leadingGenes(tests)
    .slice(0, listedDrivers)
    .map((at) => [
      <button type="button" class="link" key="gene" onClick={() => pickGene(tests.genes[at])}>
        {geneLabel(results, tests.genes[at])}
      </button>,
      fixed(tests.effect[at]),
      tests.adjustedP[at] < 0.001 ? "< 0.001" : significant(tests.adjustedP[at]),
      percent(tests.topShare[at]),
      { true: "yes", false: "no", undefined: "not a velocity gene" }[`${moving.get(tests.genes[at])}` as const],
    ]);
  return (
    <>
      <p>
        {driversSentence(results, fate)} {correlateSentence} The Save menu has every gene’s test.
      </p>
      <div class="toolbar">{fateChoice}</div>
      <div class="figures">
        {rows.length > 0 && (
          <Table
            label="Leading drivers"
            head={["Gene", "Correlation", "Adjusted p", "In the top 50", "Velocity beyond rest"]}
            rows={rows}
          />
        )}
        {trends && gene !== undefined && <GeneTrend trends={trends} gene={gene} />}
      </div>
    </>
  );
}

const geneField = {
  gene: { kind: "name", default: undefined, placeholder: "gene", label: "Gene", help: "the gene to draw" },
} as const;

export function TrendSection({ trends }: { trends: Trends }): JSX.Element {
  const { results, pickGene, data } = useScene();
  const { geneNames, geneSymbols = [] } = results;
  const gene = useTrendGene(trends);
  const [unknown, setUnknown] = useState<string>();
  const find = ({ gene: name }: { gene?: string }): void => {
    const found = [geneNames, geneSymbols].map((names) => named(name ?? "", names)).find((at) => at >= 0);
    setUnknown(found === undefined ? name : undefined);
    if (found !== undefined) pickGene(found);
  };
  const p = trends.adjustedP[trends.genes.indexOf(gene ?? -1)];
  return (
    <>
      <p>{trendsSentence(results, trends)}</p>
      <div class="figures">
        <TrendMap trends={trends} />
        <div>
          {data && <Fields table={geneField} values={{ gene: geneNames[gene ?? -1] }} onChange={find} />}
          {unknown && <p class="notice">The file has no gene named “{unknown}”.</p>}
          {gene !== undefined && (
            <>
              <GeneTrend trends={trends} gene={gene} />
              <p>
                {p === undefined
                  ? `${geneLabel(results, gene)} has too few molecules for a test.`
                  : `The trend of ${geneLabel(results, gene)} has an adjusted p-value of ${p < 0.001 ? "under 0.001" : significant(p)}.`}
              </p>
            </>
          )}
        </div>
      </div>
    </>
  );
}
