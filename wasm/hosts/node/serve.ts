import { once } from "node:events";
import { readdir } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { InputError } from "../../model/errors.js";
import { pageFolder, readAsset } from "./platform.js";

const usualPort = 8321;

const mediaTypes: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".wasm": "application/wasm",
};

/** Serves the page's own files, and nothing else, to this computer only. Returns the address. */
export async function serve(port?: number): Promise<string> {
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65535)) {
    throw new InputError(`The port must be a whole number from 0 to 65535, not ${port}.`);
  }
  const names = await readdir(pageFolder);
  const server = createServer(async (request, response) => {
    const name = request.url?.split("?")[0].slice(1) || "index.html";
    const body = names.includes(name) ? await readAsset(name).catch(() => undefined) : undefined;
    const type = (body && mediaTypes[extname(name)]) ?? "text/plain; charset=utf-8";
    response
      .writeHead(body ? 200 : 404, { "content-type": type, "cache-control": "no-cache" })
      .end(body ?? "Not found");
  });
  const listen = (on: number): Promise<unknown> => once(server.listen(on, "127.0.0.1"), "listening");
  await listen(port ?? usualPort).catch((error: NodeJS.ErrnoException) => {
    if (port !== undefined)
      throw new InputError(`Cannot serve on port ${port} (${error.code}). Choose another with --port.`);
    return listen(0);
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}
