import "./styles/base.css";
import "./styles/shell.css";
import "./styles/views.css";
import "./styles/summary.css";
import "./styles/figures.css";
import "./styles/report.css";
import "./styles/lessons.css";
import { render } from "preact";
import { App } from "./shell/App.js";
import { followAddress, showInAddress } from "./state/address.js";
import { locateAssets, singleFileHtml } from "./state/assets.js";
import { Link } from "./state/link.js";
import { Store } from "./state/store.js";

locateAssets();

const link = new Link(location.hash, (fragment) => {
  showInAddress(fragment);
  store.onChange();
});
const store = new Store(link, document.getElementById("report") !== null);
followAddress(link, () => store.followLink());

if (store.isReport) void store.openReport(singleFileHtml(), "Report");
else if (link.view !== "lessons") store.followLink();
document.body.classList.add("live");
render(<App store={store} />, document.getElementById("app") as HTMLElement);
