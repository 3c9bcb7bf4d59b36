import * as Plot from "@observablehq/plot";
import type { JSX } from "preact";
import { type Coherence, counted, type GeneShares, inWords, range } from "../../../wasm/api.js";
import { cosineDomain, extent } from "../../figures/domains.js";
import { type Drawing, plotHeight } from "../../figures/drawing.js";
import { Figure } from "../../figures/Figure.js";
import { groupAxis } from "../../figures/GroupBoxes.js";
import { accent, amber } from "../../figures/palette.js";
import { fixed, percent, span } from "../../format.js";
import { useScene } from "../../state/context.js";
import { Section } from "../parts.js";

const mostBars = 14;

function GeneFigures({ genes }: { genes: GeneShares }): JSX.Element {
  const { results, gene: pickedGene, pickGene } = useScene();
  const { gene, share, agreement } = genes;
  const names = Array.from(gene, (position) => results.geneNames[position]);
  const describe = (at: number): string[] => [
    `${percent(share[at], 1)} of the cosine`,
    `Agreement ${fixed(agreement[at])}`,
  ];
  const table = () => ({ gene: names, cosine_share: share, agreement });

  const bars = (width: number): Drawing => {
    const top = range(Math.min(mostBars, gene.length));
    const rows = top.map((at) => ({ at, share: share[at] }));
    return {
      plot: {
        ...groupAxis(names, top),
        height: plotHeight(width, 0.6),
        x: { label: "Share of the mean cosine", tickFormat: "~%", grid: true, ticks: 6 },
        color: { type: "identity" },
        marks: [
          Plot.barX(rows, {
            x: "share",
            y: "at",
            fill: ({ at }) => (gene[at] === pickedGene ? amber : accent),
            insetTop: 2,
            insetBottom: 2,
          }),
          Plot.tip(
            rows,
            Plot.pointerY({ x: "share", y: "at", title: ({ at }) => [names[at], ...describe(at)].join("\n") }),
          ),
        ],
      },
      onClick: ({ at }: { at: number }) => pickGene(gene[at]),
    };
  };
  const scatter = (width: number): Drawing => ({
    plot: {
      height: plotHeight(width, 0.6),
      x: { label: "The halves’ correlation across cells", domain: cosineDomain(agreement) },
      y: {
        label: "Share of the mean cosine",
        type: "sqrt",
        domain: extent(share, [0]),
        tickFormat: "~%",
        grid: true,
        ticks: 5,
        nice: true,
      },
      marks: [Plot.ruleY([0], { strokeOpacity: 0.4 })],
    },
    points: { x: agreement, y: share, genes: gene, radius: 3, opacity: 0.6, colour: () => accent, describe },
  });
  return (
    <div class="figures">
      <Figure
        id="gene-shares"
        title="The genes with the largest shares"
        inputs={[genes, pickedGene]}
        draw={bars}
        table={table}
        caption={<span class="hint">Click a gene to select it here and in the Genes view.</span>}
      />
      <Figure
        id="gene-agreement"
        title="Each gene’s agreement and share"
        inputs={[genes]}
        draw={scatter}
        table={table}
        caption="Shares are on a square-root scale. The cosine weights genes by the size of their velocities, not by how well they agree."
      />
    </div>
  );
}

export function CarryingGenes({ coherence }: { coherence: Coherence }): JSX.Element {
  const { geneNames } = useScene().results;
  const { genes, geneCounts } = coherence;
  const leading = Array.from(genes.gene.slice(0, Math.min(5, genes.carryingHalf)), (gene) => geneNames[gene]);
  return (
    <Section title="Which genes carry it">
      <p>
        In a split, both halves use {span(geneCounts.map(({ both }) => both))} of the{" "}
        {span(geneCounts.map(({ either }) => either))} genes that either uses.{" "}
        {genes.carryingHalf > 0
          ? "Half of the mean cosine comes from " +
            `${counted(genes.carryingHalf, "gene")}${genes.carryingHalf > leading.length ? ", led by" : ":"} ` +
            `${inWords(leading)}.`
          : "The mean cosine is not positive, so no gene has a share of it."}
      </p>
      {genes.carryingHalf > 0 && <GeneFigures genes={genes} />}
    </Section>
  );
}
