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
import { Citations } from "../views/paper/PaperView.js";

interface StillProps extends Report {
  withCounts: boolean;
  store: Store;
  document: Document;
}

function Still({ about, results, portraits, studies, withCounts, store, document }: StillProps): JSX.Element {
  const scene = useNewScene({ results, portraits, studies }, store, store.link);
  const names = shownViews(results, undefined, about.views).filter((name) => name !== "paper");
  return (
    <SceneContext.Provider value={{ ...scene, still: document }}>
      <AuthorsWords {...about} />
      <Notices isSummary={names.includes("summary")} />
      {names.map((name) => {
        const View = views[name];
        return (
          <article key={name} class="view">
            <h1>{viewTitle(name)}</h1>
            <View />
          </article>
        );
      })}
      <h2>Methods</h2>
      <p>{methodsParagraph(results)}</p>
      <Citations />
      <h2>What this file holds</h2>
      <ContentsList results={results} studies={studies} withCounts={withCounts} />
    </SceneContext.Provider>
  );
}

export function stillHtmlIn(document: Document, report: Report, withCounts: boolean): string {
  const store = new Store(new Link(), true);
  const html = renderToString(<Still {...{ ...report, withCounts, store, document }} />);
  return html.replace(/(<path [^<>]*)><\/path>/g, "$1/>");
}
