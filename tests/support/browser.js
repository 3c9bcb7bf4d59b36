import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, delimiter, extname, join } from "node:path";
import puppeteer from "puppeteer-core";
import { root } from "../../scripts/shell.js";
import { condaEnvironment } from "../../scripts/toolchain.js";

const quietChromium = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--disable-quic",
];

function installedBrowser() {
  const onPath = (name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  const names = ["chromium", "chromium-browser", "google-chrome", "firefox", "firefox-esr"];
  const onMac = [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
  ];
  return process.env.VELOSPLIT_BROWSER ?? [...names.flatMap(onPath), ...onMac].find(existsSync);
}

export function launchBrowser() {
  const installed = installedBrowser();
  if (installed && !/firefox/i.test(basename(installed))) {
    return puppeteer.launch({
      executablePath: installed,
      args: [...quietChromium, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
    });
  }
  if (installed) return puppeteer.launch({ browser: "firefox", executablePath: installed });
  const prefix = condaEnvironment("browser", join(root, "tests/support/firefox.yml"));
  const env = { ...process.env, LD_LIBRARY_PATH: join(prefix, "lib"), FONTCONFIG_PATH: join(prefix, "etc/fonts") };
  return puppeteer.launch({ browser: "firefox", executablePath: join(prefix, "bin/firefox"), env });
}

/** A plain static host: the page under a sub-path, with no header but the media type. */
export async function staticHost(folder = join(root, "dist/page")) {
  const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
  const requested = [];
  const server = createServer(async (request, response) => {
    requested.push(`${request.method} ${request.url}`);
    const name = /^\/lab\/tools\/((?:\w+\/)?[\w.-]*)(\?.*)?$/.exec(request.url)?.[1].replace(/^$/, "index.html");
    const body = name && (await readFile(join(folder, name)).catch(() => undefined));
    response
      .writeHead(body ? 200 : 404, { "content-type": types[extname(name ?? "")] ?? "application/octet-stream" })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}/lab/tools/`, requested, close };
}
