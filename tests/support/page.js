import { readFile } from "node:fs/promises";
import { basename } from "node:path";

const patience = { timeout: 150_000 };

function unfoldAll() {
  const unfold = () => {
    for (const fold of document.querySelectorAll("#app .fold:not([open])")) fold.open = true;
  };
  new MutationObserver(unfold).observe(document, { childList: true, subtree: true });
}

/** A tab, driven as a user would, that notes its requests, errors and downloads. */
export class Tab {
  requests = [];
  errors = [];

  /** Unless it is `folded`, every fold is opened as it appears. */
  static async open(browser, url, viewport = { width: 1360, height: 900 }, folded = false) {
    const tab = new Tab();
    tab.page = await browser.newPage();
    await tab.page.setViewport(viewport);
    tab.page.on("request", (request) => tab.requests.push(request.url()));
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    tab.page.on("console", (message) => message.type() === "error" && tab.errors.push(message.text()));
    if (!folded) await tab.page.evaluateOnNewDocument(unfoldAll);
    await tab.page.goto(url);
    await tab.page.waitForSelector(".app");
    await tab.page.evaluate(() => {
      const blobs = new Map();
      const create = URL.createObjectURL;
      URL.createObjectURL = (blob) => {
        const address = create(blob);
        blobs.set(address, blob);
        return address;
      };
      HTMLAnchorElement.prototype.click = function () {
        window.saved = blobs.get(this.href);
        window.savedName = this.download;
      };
    });
    return tab;
  }

  drop(...paths) {
    return this.dropAs(paths.map((path) => [basename(path), path]));
  }

  /** Takes pairs of a name and a path. A name with slashes stands for a file in a folder. */
  async dropAs(pairs) {
    const files = await Promise.all(
      pairs.map(async ([name, path]) => [name, (await readFile(path)).toString("base64")]),
    );
    await this.page.evaluate((named) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of named)
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
      for (const type of ["dragover", "drop"]) {
        const event = new Event(type, { bubbles: true, cancelable: true });
        document.querySelector("main").dispatchEvent(Object.assign(event, { dataTransfer }));
      }
    }, files);
  }

  waitFor(selector) {
    return this.page.waitForSelector(selector, patience);
  }

  async text(selector) {
    return (await this.waitFor(selector)).evaluate((element) => element.textContent);
  }

  /** Waits until nothing is running and the figures have been drawn. */
  async settled() {
    await this.frames();
    await this.waitFor('.app:not([data-state="running"])');
    await this.frames();
  }

  frames() {
    return this.page.evaluate(async () => {
      for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
    });
  }

  async press(label, within = "body") {
    const button = await this.page.waitForFunction(
      (text, scope) =>
        [...document.querySelectorAll(`${scope} :is(button, summary, a)`)].find((element) =>
          element.textContent.trim().startsWith(text),
        ),
      patience,
      label,
      within,
    );
    // Figures that arrive can move it from under the pointer.
    for (let tries = 0; tries < 5 && !(await button.evaluate((element) => element.wasPressed)); tries++) {
      await button.evaluate((element) => {
        element.addEventListener("click", () => Object.assign(element, { wasPressed: true }), { once: true });
        element.scrollIntoView({ block: "center" });
      });
      await button.click();
    }
    await button.evaluate((element) => delete element.wasPressed);
    await this.frames();
  }

  view(name) {
    return this.press(name, "nav");
  }

  /** Gives files to a button that chooses them. */
  async choose(selector, ...paths) {
    await (await this.waitFor(selector)).uploadFile(...paths);
    await this.waitFor('.app[data-state="running"]');
    await this.settled();
  }

  async enter(name, value) {
    const field = await this.waitFor(`[name="${name}"]`);
    await field.evaluate((element) => element.select());
    await field.type(String(value));
    await field.press("Tab");
  }

  /** Where a point of a figure is in the window, once the figure is in view. */
  spotOf(figure, { x, y }) {
    const find = (svg, across, up) => {
      svg.scrollIntoView({ block: "center" });
      const { left, top } = svg.getBoundingClientRect();
      return [left + svg.scale("x").apply(across), top + svg.scale("y").apply(up)];
    };
    return this.page.$eval(`[data-figure="${figure}"] .plot svg`, find, x, y);
  }

  /** The bytes of the file that pressing a button saves. */
  async saved(label, within) {
    await this.page.evaluate(() => delete window.saved);
    await this.press(label, within);
    await this.page.waitForFunction(() => window.saved, patience);
    const address = await this.page.evaluate(
      () =>
        new Promise((resolve) =>
          Object.assign(new FileReader(), { onload: ({ target }) => resolve(target.result) }).readAsDataURL(
            window.saved,
          ),
        ),
    );
    return Buffer.from(address.split(",")[1], "base64");
  }

  async savedReport({ withCounts = false, title } = {}) {
    await this.press("Save", ".masthead");
    await this.press("Report", ".menu");
    if (title) await this.page.type('dialog [name="title"]', title);
    if (withCounts) await this.page.click('dialog [name="includeCounts"]');
    await this.frames();
    return (await this.saved("Save with", "dialog")).toString();
  }

  async savedFromMenu(label) {
    await this.press("Save", ".masthead");
    return (await this.saved(label, ".menu")).toString();
  }
}
