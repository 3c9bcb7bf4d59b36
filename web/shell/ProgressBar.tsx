import type { JSX } from "preact";
import type { State } from "../state/store.js";

function timeLeft(seconds: number | undefined): string {
  if (seconds === undefined) return "";
  return seconds < 90
    ? `about ${Math.max(1, Math.round(seconds))} s left`
    : `about ${Math.round(seconds / 60)} min left`;
}

export function ProgressBar({
  running,
  onCancel,
}: {
  running: NonNullable<State["running"]>;
  onCancel(): void;
}): JSX.Element {
  const { progress, options } = running;
  return (
    <div class="progress">
      <span role="status">{progress?.stage ?? (options ? "Starting the analysis" : "Reading the counts")}</span>
      <progress value={progress?.fraction} aria-label="Progress" />
      <span class="muted">{timeLeft(progress?.secondsLeft)}</span>
      <button type="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}
