import type { JSX } from "preact";
import {
  balancingSentence,
  counted,
  excludedSentence,
  exclusionChangeSentence,
  fewUnsplicedSentence,
  inWords,
  isTrained,
  listed,
  lossesInWords,
  ownFitSentence,
  readsSentence,
  reductionSentence,
  setAsideSentence,
  withoutGeneSets,
} from "../../wasm/api.js";
import { useScene } from "../state/context.js";
import { withFiles } from "../state/dropping.js";
import { sourceName } from "../state/intake.js";
import { Warnings } from "../views/parts.js";

function LeftOut(): JSX.Element | null {
  const { results } = useScene();
  const { belowCut = 0, notInTables = 0 } = results.reading ?? {};
  const { byGroup, shallow, undrawn, unplaced = 0 } = results.leftOut;
  const parts = [
    belowCut > 0 && `${counted(belowCut, "barcode")} below the cut for empty droplets`,
    notInTables > 0 && `${counted(notInTables, "cell")} that the tables lack`,
    byGroup > 0 && `${counted(byGroup, "cell")} in dropped groups`,
    shallow > 0 && `${counted(shallow, "cell")} with too few molecules${lossesInWords(results.leftOut)}`,
    unplaced > 0 && `${counted(unplaced, "cell")} with no place on the map`,
    undrawn > 0 && `${counted(undrawn, "cell")} outside the random subsample`,
  ].filter((part) => part !== false);
  return parts.length > 0 ? (
    <p class="notice quiet-notice">
      Every analysis leaves out {inWords(parts)}. <a href="#data">The Data view</a> has the details.
    </p>
  ) : null;
}

function Excluded(): JSX.Element | null {
  const { results } = useScene();
  const { exclusion } = results.findings;
  return exclusion ? (
    <p class="notice quiet-notice">
      {excludedSentence(results, exclusion)} {exclusionChangeSentence(results, exclusion)}
    </p>
  ) : null;
}

function Replaced(): JSX.Element | null {
  const { data, recipe, store } = useScene();
  const replaced = data?.replaced;
  if (!recipe || !replaced) return null;
  const { files, reading } = recipe.source;
  const { source } = replaced.recipe;
  const earlier = { ...replaced.recipe, source: { ...source, reading: { ...source.reading, ...reading } } };
  return (
    <div class="notice row">
      <p>This took the place of {sourceName(source)}.</p>
      <button type="button" onClick={() => store.apply(withFiles(earlier, files), { chosenFor: replaced.contents })}>
        Stack them as samples
      </button>
      <button type="button" onClick={() => store.forgetReplaced()}>
        Keep it so
      </button>
    </div>
  );
}

function WaitingSets(): JSX.Element | null {
  const { recipe, options, store } = useScene();
  const { informativeSet = [], positive = [], negative = [] } = options;
  const sets = [informativeSet, positive, negative].flat();
  if (!recipe || recipe.attached.geneSets || sets.length === 0) return null;
  return (
    <div class="notice row">
      <p>This link names the gene sets {listed(sets, 4)}. Drop their GMT file to use them.</p>
      <button type="button" onClick={() => store.change(withoutGeneSets)}>
        Go on without them
      </button>
    </div>
  );
}

/** What holds for every view. The Summary has warnings of its own. */
export function Notices({ isSummary }: { isSummary: boolean }): JSX.Element {
  const { results, running, store } = useScene();
  const { ownFit, balancing } = results.findings;
  const quick = results.options.schedule === "quick" ? results.options.methods.filter(isTrained) : [];
  return (
    <>
      {!running && !results.complete && (
        <div class="notice row">
          <p>The analysis was stopped. Figures show only the part that finished.</p>
          <button type="button" onClick={() => store.change({}, { amends: true })}>
            Resume
          </button>
          {store.state.past.at(-1)?.results.complete && (
            <button type="button" onClick={() => store.step("past")}>
              Back to the last finished result
            </button>
          )}
        </div>
      )}
      <Replaced />
      <WaitingSets />
      {ownFit && (
        <p class="notice">
          {ownFitSentence(ownFit)} <a href="#coherence">The Coherence view</a> shows where they differ.
        </p>
      )}
      {results.input.reduction && <p class="notice">{reductionSentence(results.input.reduction)}</p>}
      {results.withoutTwins && (
        <p class="notice">
          An earlier release made these results, and did not test them against a twin with no velocity. Its flows, gene
          intervals and recommendation can be a method’s bias alone. Analyse the counts again to find out.
        </p>
      )}
      {!isSummary && (
        <Warnings
          sentences={[readsSentence(results.findings), fewUnsplicedSentence(results.input), setAsideSentence(results)]}
        />
      )}
      {balancing && <p class="notice">{balancingSentence(balancing)}</p>}
      {quick.length > 0 && (
        <p class="notice">The training schedule of {inWords(quick)} is a quick one, not the published one.</p>
      )}
      <Excluded />
      <LeftOut />
    </>
  );
}
