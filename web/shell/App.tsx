import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { download } from "../download.js";
import { Lessons } from "../lessons/Lessons.js";
import { isSingleFile, loadAsset } from "../state/assets.js";
import { droppedFiles, sourceName } from "../state/intake.js";
import type { Store } from "../state/store.js";
import { Failure } from "./Failure.js";
import { FileButton } from "./FileButton.js";
import { Opening } from "./Opening.js";
import { ProgressBar, Proposal } from "./ProgressBar.js";
import { SaveMenu } from "./SaveMenu.js";
import { Workspace } from "./Workspace.js";

/** Whether a file is being dragged over the page, any part of which takes the drop. */
function useDrop(store: Store): boolean {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    window.ondragover = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(true);
    };
    window.ondragleave = (event) => setDragging(event.relatedTarget !== null);
    window.ondrop = (event) => {
      setDragging(false);
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (store.link.view === "lessons") location.hash = "summary";
      droppedFiles(event.dataTransfer).then(
        (files) => store.openFiles(files),
        (error) => store.fail(`The dropped files could not be read (${error.message}).`),
      );
    };
  }, [store]);
  return dragging;
}

function UndoButtons({ store }: { store: Store }): JSX.Element {
  const { past, future } = store.state;
  const steps = { past: past.length > 0 || store.jobs.isPending, future: future.length > 0 };
  useEffect(() => {
    window.onkeydown = (event) => {
      const from = event.shiftKey ? "future" : "past";
      const isTyping = (event.target as Element).matches("textarea, input:not([type=checkbox], [type=file])");
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || isTyping || !steps[from]) return;
      event.preventDefault();
      store.step(from);
    };
    return () => {
      window.onkeydown = null;
    };
  });
  return (
    <>
      <button type="button" disabled={!steps.past} onClick={() => store.step("past")}>
        Undo
      </button>
      {steps.future && (
        <button type="button" onClick={() => store.step("future")}>
          Redo
        </button>
      )}
    </>
  );
}

export function App({ store }: { store: Store }): JSX.Element {
  const { shown, running, aside, failure, proposal } = store.state;
  const [, redraw] = useState({});
  const inLessons = !store.isReport && store.link.view === "lessons";
  useLayoutEffect(() => {
    store.onChange = () => redraw({});
    store.onChange();
  }, [store]);
  const dragging = useDrop(store);
  const progress =
    aside ??
    (running && (running.progress ?? { stage: running.data ? "Starting the analysis" : "Reading the counts" }));
  const idleState = shown?.results.complete ? "done" : "idle";

  return (
    <div
      class="app"
      data-dragging={dragging}
      data-state={running || aside || (proposal && !proposal.seconds) ? "running" : idleState}
    >
      <header class="masthead">
        <span class="brand">
          velo<span>split</span>
        </span>
        {!store.isReport && (inLessons ? <a href="#summary">Back to the analyser</a> : <a href="#lessons">Lessons</a>)}
        {shown && !inLessons && (
          <>
            <span class="data-name">
              {shown.report ? "Report" : shown.data ? sourceName(shown.data.source) : "Two fits"}
            </span>
            {shown.results.input.simulated && <span class="badge">Simulated data</span>}
            <span class="masthead-actions">
              <UndoButtons store={store} />
              {!store.isReport && !shown.data?.source.simulation && (
                <button type="button" onClick={() => store.simulate()}>
                  Example
                </button>
              )}
              {!store.isReport && <FileButton onFiles={(files) => store.openFiles(files)}>Open files</FileButton>}
              {!store.isReport && (
                <FileButton folder onFiles={(files) => store.openFiles(files)}>
                  Open a folder
                </FileButton>
              )}
              <SaveMenu shown={shown} store={store} />
            </span>
          </>
        )}
      </header>
      {failure && <Failure failure={failure} store={store} />}
      {inLessons ? (
        <Lessons store={store} />
      ) : shown ? (
        <Workspace key={shown.report ? "report" : shown.data?.number} shown={shown} store={store} />
      ) : (
        !store.isReport && <Opening store={store} />
      )}
      <footer>
        velosplit {shown?.results.version ?? VELOSPLIT_VERSION}. Replicate coherence follows the paper “Quantifying
        stability via count splitting to guide model selection in RNA velocity analyses”.{" "}
        {isSingleFile() ? (
          <button
            type="button"
            class="quiet"
            onClick={async () => download("notices.txt", await (await loadAsset("notices.txt")).text())}
          >
            Third-party notices
          </button>
        ) : (
          <a href="notices.txt">Third-party notices</a>
        )}
      </footer>
      {proposal?.seconds ? (
        <Proposal
          seconds={proposal.seconds}
          onAnswer={(start) => (start ? store.apply(proposal.recipe) : store.jobs.set({ proposal: undefined }))}
        />
      ) : (
        progress && <ProgressBar progress={progress} onCancel={() => store.jobs.cancel()} />
      )}
    </div>
  );
}
