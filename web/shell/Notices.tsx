import type { JSX } from "preact";
import { balancingSentence, ownFitSentence, reductionSentence } from "../../wasm/analysis/direction/words.js";
import { isTrained } from "../../wasm/analysis/method-traits.js";
import { readsSentence } from "../../wasm/analysis/signal/words.js";
import { droppedBarcodes } from "../../wasm/input/account.js";
import { inWords } from "../../wasm/words.js";
import { counted } from "../format.js";
import { useScene } from "../state/context.js";
import { intakeName } from "../state/intake.js";
import { Warnings } from "../views/parts.js";

function LeftOut(): JSX.Element | null {
  const { results, data } = useScene();
  const reading = data?.engine.contents.reading;
  const { belowCut = 0, notInTables = 0 } = reading ? droppedBarcodes(reading) : {};
  const { byGroup, shallow, undrawn } = results.leftOut;
  const parts = [
    belowCut > 0 && `${counted(belowCut, "barcode")} below the cut for empty droplets`,
    notInTables > 0 && `${counted(notInTables, "cell")} that the tables lack`,
    byGroup > 0 && `${counted(byGroup, "cell")} in dropped groups`,
    shallow > 0 && `${counted(shallow, "cell")} with too few molecules`,
    undrawn > 0 && `${counted(undrawn, "cell")} outside the random subsample`,
  ].filter((part) => part !== false);
  return parts.length > 0 ? (
    <p class="notice">
      Every analysis leaves out {inWords(parts)}. <a href="#data">The Data view</a> has the details.
    </p>
  ) : null;
}

function Replaced(): JSX.Element | null {
  const { data, store } = useScene();
  const { intake, replaced } = data ?? {};
  return intake && replaced ? (
    <div class="notice row">
      <p>This took the place of {intakeName(replaced)}.</p>
      <button
        type="button"
        onClick={() =>
          store.addFiles(intake.files, { ...replaced, options: { ...replaced.options, ...intake.options } })
        }
      >
        Stack them as samples
      </button>
      <button type="button" onClick={() => store.forgetReplaced()}>
        Keep it so
      </button>
    </div>
  ) : null;
}

/** What holds for every view. */
export function Notices(): JSX.Element {
  const { results, running, store } = useScene();
  const { ownFit, balancing } = results.findings;
  const quick = results.options.schedule === "quick" ? results.options.methods.filter(isTrained) : [];
  return (
    <>
      {!running && !results.complete && (
        <div class="notice row">
          <p>The analysis was stopped. Figures show only the part that finished.</p>
          <button type="button" onClick={() => store.change({})}>
            Resume
          </button>
          {store.canGoBack && (
            <button type="button" onClick={() => store.goBack()}>
              Back to the last finished result
            </button>
          )}
        </div>
      )}
      <Replaced />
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
      <Warnings sentences={[readsSentence(results.findings)]} />
      {balancing && <p class="notice">{balancingSentence(balancing)}</p>}
      {quick.length > 0 && (
        <p class="notice">The training schedule of {inWords(quick)} is a quick one, not the published one.</p>
      )}
      <LeftOut />
    </>
  );
}
