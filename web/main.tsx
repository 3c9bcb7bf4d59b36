import "./styles/base.css";
import "./styles/shell.css";
import "./styles/views.css";
import "./styles/figures.css";
import { render } from "preact";
import { decodeReport } from "../wasm/io/report.js";
import { App } from "./shell/App.js";
import { Store } from "./state/store.js";

const report = document.getElementById("report")?.textContent;
render(
  <App store={new Store(report ? decodeReport(report) : undefined)} />,
  document.getElementById("app") as HTMLElement,
);
