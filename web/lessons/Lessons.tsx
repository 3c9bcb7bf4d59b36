import type { JSX } from "preact";
import type { Experiment } from "../../wasm/api.js";
import { SceneContext } from "../state/context.js";
import { useNewScene } from "../state/scene.js";
import type { Store } from "../state/store.js";
import { correctLesson, smoothLesson, splittingLesson } from "./coherence.js";
import { portraitLesson, uncertaintyLesson } from "./genes.js";
import type { Lesson } from "./lesson.js";
import { rankLesson } from "./ranks.js";
import { restingLesson } from "./resting.js";
import { useExperiment } from "./useExperiment.js";

const lessons = [
  portraitLesson,
  splittingLesson,
  smoothLesson,
  correctLesson,
  uncertaintyLesson,
  rankLesson,
  restingLesson,
];

function Outcome({ lesson, found, store }: { lesson: Lesson; found: Experiment; store: Store }): JSX.Element {
  const scene = useNewScene({ results: found.analyses[0] }, store, store.link);
  return (
    <SceneContext.Provider value={scene}>
      <p class="reading" role="status">
        {lesson.reading(found)}
      </p>
      <div class="figures">
        <lesson.Figures found={found} />
      </div>
    </SceneContext.Provider>
  );
}

export function Lessons({ store }: { store: Store }): JSX.Element {
  const { link } = store;
  const number = Math.max(
    0,
    lessons.findIndex(({ id }) => id === link.get("lesson")),
  );
  const lesson = lessons[number];
  const { steps, sliders } = lesson;
  const step = Math.max(
    0,
    steps.findIndex((_, at) => String(at + 1) === link.get("step")),
  );
  const values = sliders.map(
    ({ stops }, at) => stops.find((stop) => String(stop) === link.get(`slider${at + 1}`)) ?? steps[step].values[at],
  );
  const { found, failure, isCurrent } = useExperiment(lesson.id, lesson.plan(values));
  const go = (to: Lesson, at: number): void => {
    for (const name of ["slider1", "slider2", "group"]) link.set(name, undefined);
    link.set("lesson", to.id);
    link.set("step", at > 0 ? String(at + 1) : undefined);
  };
  const next = step + 1 < steps.length ? lesson : lessons.at(number + 1);
  return (
    <main class="view lessons" aria-busy={!isCurrent}>
      <nav class="row" aria-label="Lessons">
        {lessons.map((other, at) => (
          <button type="button" key={other.id} aria-current={other === lesson} onClick={() => go(other, 0)}>
            {at + 1}. {other.name}
          </button>
        ))}
      </nav>
      <h1>{lesson.title}</h1>
      <p class="lead">
        <span class="muted">
          Step {step + 1} of {steps.length}.{" "}
        </span>
        {steps[step].text}
      </p>
      <div class="row">
        <button type="button" disabled={step === 0} onClick={() => go(lesson, step - 1)}>
          Back
        </button>
        <button
          type="button"
          class="primary"
          disabled={!next}
          onClick={() => next && go(next, next === lesson ? step + 1 : 0)}
        >
          {next === lesson ? "Next step" : "Next lesson"}
        </button>
        {sliders.map(({ label, stops }, at) => (
          <label key={label} class="choice">
            {label}
            <input
              type="range"
              max={stops.length - 1}
              value={stops.indexOf(values[at])}
              aria-valuetext={String(values[at])}
              onInput={({ currentTarget }) => link.set(`slider${at + 1}`, String(stops[currentTarget.valueAsNumber]))}
            />
            <output>{values[at]}</output>
          </label>
        ))}
      </div>
      <h2 class="unseen">The simulation</h2>
      {found ? (
        <Outcome key={lesson.id} lesson={lesson} found={found} store={store} />
      ) : (
        <p class="pending tall">{failure ?? "Simulating…"}</p>
      )}
      <section>
        <h2>A question</h2>
        <p>{lesson.question}</p>
        <details key={lesson.id}>
          <summary>The answer</summary>
          <p>{lesson.answer}</p>
        </details>
      </section>
    </main>
  );
}
