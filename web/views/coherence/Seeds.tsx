import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { type Coherence, counted, joined, range } from "../../../wasm/api.js";
import { cosineDomain } from "../../figures/domains.js";
import type { Drawing } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { byGroup } from "../../figures/palette.js";
import { fixed, pValue } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Section, Table } from "../parts.js";

const mostPlottedSeeds = 5;

function seedName(seed: number): string {
  return `Split ${seed + 1}`;
}

function SeedScatter({ coherence }: { coherence: Coherence }): JSX.Element {
  const { findings, groups } = useScene().results;
  const { index, group } = findings.cells;
  const seeds = coherence.replicate.seeds.map(({ cell }) => cell);
  const shown = range(Math.min(mostPlottedSeeds, seeds.length)).map(seedName);
  const pairs = coherence.seedAgreement.pairs.filter(({ second }) => second < mostPlottedSeeds);

  const draw = (width: number): Drawing => {
    const { colour, legend } = byGroup(groups.names, group);
    const scale = { domain: cosineDomain(...seeds), ticks: [0, 0.5], label: "Replicate coherence" };
    const [x, y] = (["first", "second"] as const).map((side) =>
      joined(
        Float32Array,
        pairs.map((pair) => seeds[pair[side]]),
      ),
    );
    const [fx, fy] = (["first", "second"] as const).map((side) =>
      pairs.flatMap((pair) => new Array<string>(index.length).fill(seedName(pair[side]))),
    );
    const panel = {
      fx: ({ first }: (typeof pairs)[0]) => seedName(first),
      fy: ({ second }: (typeof pairs)[0]) => seedName(second),
    };
    return {
      plot: {
        height: Math.min(560, width - 40),
        marginTop: 24,
        marginRight: 56,
        x: scale,
        y: scale,
        fx: { domain: shown.slice(0, -1), label: null, padding: 0.06 },
        fy: { domain: shown.slice(1), label: null, padding: 0.06 },
        marks: [
          pairs.map((pair) => Plot.frame({ fx: seedName(pair.first), fy: seedName(pair.second), strokeOpacity: 0.2 })),
          Plot.text(pairs, {
            ...panel,
            text: ({ pearson }) => `r = ${fixed(pearson.value)}`,
            frameAnchor: "top-left",
            dx: 4,
            dy: 4,
          }),
        ],
      },
      points: {
        x,
        y,
        fx,
        fy,
        cells: joined(
          Uint32Array,
          pairs.map(() => index),
        ),
        opacity: 0.45,
        colour: (point) => colour(point % index.length),
        describe: (point) => [`${fx[point]}: ${fixed(x[point])}`, `${fy[point]}: ${fixed(y[point])}`],
      },
      legend,
    };
  };
  return (
    <Figure
      id="seed-pairs"
      title="Each cell’s coherence in two splits"
      caption={
        seeds.length > mostPlottedSeeds
          ? `The first ${mostPlottedSeeds} splits are drawn; the table and the CSV have all.`
          : undefined
      }
      inputs={[coherence.replicate]}
      draw={draw}
      table={() => ({
        cell: index.map((cell) => cell + 1),
        ...Object.fromEntries(seeds.map((values, seed) => [`split_${seed + 1}`, values])),
      })}
    />
  );
}

export function Seeds({ coherence }: { coherence: Coherence }): JSX.Element {
  const { pairs, pearson, uncentred } = coherence.seedAgreement;
  return (
    <Section title="Agreement across splits">
      {pairs.length === 0 ? (
        <p>Comparing splits needs at least two.</p>
      ) : (
        <>
          <p>
            Are the same cells coherent in every split? Over {counted(pairs.length, "pair")} of splits the mean Pearson
            correlation is {fixed(pearson.mean)} (positive and significant in {pearson.significant}), and the mean
            uncentred correlation is {fixed(uncentred.mean)} (in {uncentred.significant}). The p-values are
            Bonferroni-corrected, at a level of 0.05. They treat cells as independent, which smoothed cells are not, so
            they are too small.
          </p>
          <div class="figures">
            <SeedScatter coherence={coherence} />
            <Table
              label="Pairs of splits"
              head={["Splits", "Pearson", "Corrected p", "Uncentred", "Its corrected p"]}
              rows={pairs.map((pair) => [
                `${pair.first + 1} and ${pair.second + 1}`,
                ...[pair.pearson, pair.uncentred].flatMap(({ value, log10P }) => [fixed(value, 3), pValue(log10P)]),
              ])}
            />
          </div>
        </>
      )}
    </Section>
  );
}
