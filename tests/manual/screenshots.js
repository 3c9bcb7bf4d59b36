// Takes the pancreas through docs/tutorial.md, and saves its pictures: `npm run screenshots`.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/shell.js";
import { launchBrowser, staticHost } from "../support/browser.js";
import { Tab } from "../support/page.js";
import { shared } from "../support/shared.js";

const [browser, host] = await Promise.all([launchBrowser(), staticHost()]);
const tab = await Tab.open(browser, host.url, { width: 1366, height: 768 }, true);
const pathOf = (name) => join(root, "docs/pictures", name);

async function shoot(name, selector) {
  await tab.settled();
  const part = selector ? await tab.waitFor(selector) : tab.page;
  await part.screenshot({ path: pathOf(`${name}.png`), captureBeyondViewport: false });
}

await tab.drop(shared("data/pancreas.h5ad"));
await tab.waitFor(".verdicts");
await shoot("summary");
await tab.view("Direction");
await shoot("direction", ".figures");
await tab.view("Paper");
await tab.waitFor(".sheet");
writeFileSync(pathOf("figure.png"), await tab.saved("Save as PNG"));
await tab.view("Summary");
await tab.press("Would more sequencing");
await tab.page.mouse.move(0, 0);
await shoot("forecast", ".view section .figures");
await Promise.all([browser.close(), host.close()]);
