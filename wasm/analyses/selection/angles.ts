import { withMissing } from "../../pipeline/aligned.js";
import type { Contender } from "../../pipeline/contenders.js";
import { fewestVelocityGenes } from "../../pipeline/fit.js";
import type { Run } from "../../pipeline/run.js";
import { cellCosines, withGenes } from "../../pipeline/velocities.js";
import type { Angles } from "./results.js";

/** For every pair. Over all genes, an angle would mostly measure which genes each method chose. */
export async function anglesBetween(run: Run, contenders: Contender[]): Promise<Angles[]> {
  const { core, cells } = run;
  const all = await Promise.all(
    contenders.map(async (contender) => ({ name: contender.name, fit: await contender.whole(run) })),
  );
  const fits = all.flatMap(({ name, fit }) => (fit ? [{ name, ...fit }] : []));
  return fits.flatMap((first, at) =>
    fits.slice(at + 1).flatMap((second): Angles[] => {
      const [a, b] = [
        [first, second],
        [second, first],
      ].map(([own, other]) => {
        const used = new Set(other.velocities.genes);
        return withGenes(own.velocities, (gene) => used.has(gene));
      });
      if (a.genes.length < fewestVelocityGenes) return [];
      const cell = cellCosines(core, a, b, cells.index.length);
      const angle = withMissing(core.anglesOf(cell), [...first.lacking, ...second.lacking]);
      return [{ methods: [first.name, second.name], genes: a.genes.length, ...run.measure(angle) }];
    }),
  );
}
