import type { JSX } from "preact";
import type { ShownProgress } from "../state/state.js";

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.max(1, Math.round(seconds))} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} hours`;
}

export function Proposal({ seconds, onAnswer }: { seconds: number; onAnswer(start: boolean): void }): JSX.Element {
  return (
    <div class="progress proposal">
      <span role="status">
        With the training of these models, the analysis will take <strong>about {duration(seconds)}</strong> on this
        computer. Fewer splits take less.
      </span>
      <button type="button" class="primary" onClick={() => onAnswer(true)}>
        Start
      </button>
      <button type="button" onClick={() => onAnswer(false)}>
        Not now
      </button>
    </div>
  );
}

export function ProgressBar({ progress, onCancel }: { progress: ShownProgress; onCancel(): void }): JSX.Element {
  return (
    <div class="progress">
      <span role="status">{progress.stage}</span>
      <progress value={progress.fraction} aria-label="Progress" />
      <span class="muted">{progress.secondsLeft !== undefined && `about ${duration(progress.secondsLeft)} left`}</span>
      <button type="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}
