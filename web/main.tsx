import "./styles/base.css";
import "./styles/shell.css";
import "./styles/views.css";
import "./styles/figures.css";
import "./styles/report.css";
import "./styles/lessons.css";
import { render } from "preact";
import { App } from "./shell/App.js";
import { locateAssets, singleFileHtml } from "./state/assets.js";
import { Link } from "./state/link.js";
import { Store } from "./state/store.js";

locateAssets();

const showInAddress = (fragment: string): void =>
  history.replaceState(null, "", location.href.split("#")[0] + fragment);
const link = new Link(location.hash, (fragment) => {
  showInAddress(fragment);
  store.onChange();
});
const store = new Store(link, document.getElementById("report") !== null);
// From the event, since a running analysis may have rewritten the address meanwhile.
window.onhashchange = ({ newURL }) => {
  const describesAnalysis = link.follow(new URL(newURL).hash);
  showInAddress(link.fragment);
  if (describesAnalysis) store.followLink();
  store.onChange();
  scrollTo(0, 0);
};

if (store.isReport) void singleFileHtml().then((html) => store.openReport(html));
else if (link.view !== "lessons") store.followLink();
document.body.classList.add("live");
render(<App store={store} />, document.getElementById("app") as HTMLElement);
