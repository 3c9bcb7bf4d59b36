// The signal-to-random score of each method, and what follows from them.
import { InputError } from "../../model/errors.js";
import type { Attached } from "../../model/recipe.js";
import { controlSets } from "../../model/split-mark.js";
import { isCalled } from "../../pipeline/calls.js";
import { asFailure, type Contender, type Failure, isFailedFit } from "../../pipeline/contenders.js";
import { fewestVelocityGenes } from "../../pipeline/fit.js";
import type { Run } from "../../pipeline/run.js";
import { testedOf } from "../../pipeline/signal-test.js";
import type { Advance } from "../analysis.js";
import { informativeOf, matchingOf } from "./informative.js";
import { type MethodScore, type MethodSelection, unlessFailed, type Verdict } from "./results.js";

/** For the informative genes and then each set of controls, a run for each seed. */
type CutRuns = Run[][];

async function meansOf(
  contender: Contender,
  runs: Run[],
  tick: () => void,
): Promise<{ means: Float32Array; usedGenes: number[] }> {
  const seeds = await Promise.all(
    runs
      .map(async (run, replicate) => {
        const where = `On the ${run.scope.cut?.genes.length} ${run.scope.cut?.subset} genes, in split ${replicate + 1}`;
        const { cell, genes } = await contender
          .seed(run, replicate)
          .finally(tick)
          .catch((error) => {
            throw isFailedFit(error) ? new InputError(`${where}: ${error.message}`) : error;
          });
        if (genes.length < fewestVelocityGenes)
          throw new InputError(
            `${where}, only ${genes.length} survive preprocessing and the fit in both halves, and a cosine needs ${fewestVelocityGenes}. Use more genes, or better expressed ones.`,
          );
        return { mean: run.core.mean(cell), usedGenes: genes.length };
      })
      .map((seed) => seed.catch(asFailure)),
  );
  // The first in order, so that the message does not depend on which worker finished first.
  const failed = seeds.find((seed) => "failure" in seed);
  if (failed) throw new InputError(failed.failure);
  const done = seeds.flatMap((seed) => unlessFailed(seed) ?? []);
  return { means: Float32Array.from(done, ({ mean }) => mean), usedGenes: done.map(({ usedGenes }) => usedGenes) };
}

async function scoreOf(
  { core }: Run,
  contender: Contender,
  runs: CutRuns,
  tick: () => void,
): Promise<MethodScore | Failure> {
  const outcomes = await Promise.all(runs.map((own) => meansOf(contender, own, tick).catch(asFailure)));
  const failed = outcomes.find((outcome) => "failure" in outcome);
  if (failed) return failed;
  const [informative, ...controls] = outcomes.flatMap((outcome) => unlessFailed(outcome) ?? []);
  const ofSets = controls.map(({ means }) => means);
  return {
    ...core.signalToRandom(informative.means, ofSets),
    means: { informative: informative.means, control: core.meanByPosition(ofSets) },
    usedGenes: { informative: informative.usedGenes, control: controls.flatMap(({ usedGenes }) => usedGenes) },
  };
}

function verdictOn({ core }: Run, names: string[], { scores }: MethodSelection): Verdict | undefined {
  const ranked = names
    .flatMap((name) => {
      const found = unlessFailed(scores[name]);
      return found && !Number.isNaN(found.score) ? [{ name, found }] : [];
    })
    .sort((a, b) => b.found.score - a.found.score);
  const [best, ...rest] = ranked;
  return (
    best && {
      best: best.name,
      rivals: rest.filter(({ found }) => core.withinNoise(best.found, found)).map(({ name }) => name),
      anyBeatsControls: ranked.some(({ found }) => found.beyondNoise),
    }
  );
}

export async function scoreStage(
  run: Run,
  contenders: Contender[],
  attached: Attached,
  advance: Advance,
): Promise<void> {
  const informative = await informativeOf(run, attached);
  const matching = await matchingOf(run, informative.genes);
  const onInformative = run.cutTo("informative", informative.genes);
  const runs = [
    matching.controls.map(() => onInformative),
    ...controlSets.map((subset, number) => matching.controls.map(({ sets }) => run.cutTo(subset, sets[number]))),
  ];
  let selection: MethodSelection = { informative, matching, scores: {} };
  const show = (share: number): void =>
    advance(share, (findings) => {
      findings.selection = selection;
    });
  show(0.1);
  const fits = runs.length * run.options.seeds * contenders.reduce((sum, { cost }) => sum + cost(run), 0);
  await Promise.all(
    contenders.map(async (contender) => {
      const score = await scoreOf(run, contender, runs, () => advance((0.89 * contender.cost(run)) / fits));
      selection = { ...selection, scores: { ...selection.scores, [contender.name]: score } };
      show(0);
    }),
  );
  const names = contenders.map(({ name }) => name);
  const tested = await Promise.all(contenders.map((contender) => testedOf(run, contender)));
  const withSignal = names.filter((_, at) => isCalled(tested[at]?.signal.p ?? 1));
  selection = {
    ...selection,
    scores: Object.fromEntries(names.map((name) => [name, selection.scores[name]])),
    verdict: verdictOn(run, withSignal, selection),
  };
  show(0.01);
}
