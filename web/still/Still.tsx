// A report's views drawn once, for print and for readers with scripts off.
import type { JSX } from "preact";
import { renderToString } from "preact-render-to-string";
import { methodsParagraph, type Report } from "../../wasm/api.js";
import { Notices } from "../shell/Notices.js";
import { AuthorsWords, ContentsList } from "../shell/ReportHeader.js";
import { SceneContext } from "../state/context.js";
import { Link } from "../state/link.js";
import { useNewScene } from "../state/scene.js";
import { Store } from "../state/store.js";
import { shownViews, views, viewTitle } from "../views/index.js";

interface StillProps extends Report {
  withCounts: boolean;
  store: Store;
  document: Document;
}

function Still({ about, results, portraits, withCounts, store, document }: StillProps): JSX.Element {
  const scene = useNewScene({ results, portraits }, store, store.link);
  return (
    <SceneContext.Provider value={{ ...scene, still: document }}>
      <AuthorsWords {...about} />
      <h2>Methods</h2>
      <p>{methodsParagraph(results)}</p>
      <Notices />
      {shownViews(results, about.views).map((name) => {
        const View = views[name];
        return (
          <article key={name} class="view">
            <h1>{viewTitle(name)}</h1>
            <View />
          </article>
        );
      })}
      <h2>What this file holds</h2>
      <ContentsList results={results} withCounts={withCounts} />
    </SceneContext.Provider>
  );
}

export function stillHtmlIn(document: Document, { about, results, portraits }: Report, withCounts: boolean): string {
  const store = new Store(new Link(), true);
  const html = renderToString(<Still {...{ about, results, portraits, withCounts, store, document }} />);
  return html.replaceAll("></path>", "/>");
}
