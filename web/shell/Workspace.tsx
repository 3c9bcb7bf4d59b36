import type { JSX } from "preact";
import { SceneContext } from "../state/context.js";
import { useNewScene } from "../state/scene.js";
import type { Shown } from "../state/state.js";
import type { Store } from "../state/store.js";
import { shownViews, views, viewTitle } from "../views/index.js";
import { Notices } from "./Notices.js";
import { ReportHeader } from "./ReportHeader.js";
import { Selection } from "./Selection.js";

export function Workspace({ shown, store }: { shown: Shown; store: Store }): JSX.Element {
  const { link } = store;
  const { report } = shown;
  const scene = useNewScene(shown, store, link);
  const { results } = scene;
  const names = shownViews(results, shown.data?.engine.contents, store.isReport ? report?.about.views : undefined);
  const current = names.find((name) => name === link.view) ?? names[0];
  const View = views[current];
  return (
    <SceneContext.Provider value={scene}>
      {report && <ReportHeader report={report} />}
      <nav class="tabs" aria-label="Views">
        {names.map((name) => (
          <a key={name} href={`#${name}`} aria-current={name === current ? "page" : undefined}>
            {viewTitle(name)}
          </a>
        ))}
        <Selection />
      </nav>
      <main class="view">
        {!report && <h1 class="unseen">{viewTitle(current)}</h1>}
        <Notices isSummary={current === "summary"} />
        <View />
      </main>
    </SceneContext.Provider>
  );
}
