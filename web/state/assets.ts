import { XzReadableStream } from "xz-decompress";
import { fromBase64, type Libraries, libraryNames, singleFileName } from "../../wasm/api.js";

/** A single file's own text, before the page draws in it. */
let ownHtml: string | undefined;
/** Where the page's files lie. */
let base = "";

/** Must be called while the script first runs, after which a browser forgets where it came from. */
export function locateAssets(): void {
  const script = document.currentScript as HTMLScriptElement;
  base = script.src;
  if (base) return;
  script.remove();
  ownHtml = `<!doctype html>\n${document.documentElement.outerHTML}`;
}

export function isSingleFile(): boolean {
  return ownHtml !== undefined;
}

export async function loadAsset(name: string): Promise<Response> {
  const inline = document.getElementById(name)?.textContent;
  if (inline) return new Response(new XzReadableStream(new Blob([fromBase64(inline)]).stream()));
  const response = await fetch(new URL(name, base)).catch(() => undefined);
  if (!response?.ok)
    throw new Error(
      `The page could not load its own ${name}. Serve it from a web server with all of its files, or open ${singleFileName}.`,
    );
  return response;
}

export async function singleFileHtml(): Promise<string> {
  return ownHtml ?? (await loadAsset(singleFileName)).text();
}

export async function loadLibraries(): Promise<Libraries> {
  const source = async (name: string): Promise<string | Blob> =>
    isSingleFile()
      ? new Blob([await (await loadAsset(name)).arrayBuffer()], { type: "text/javascript" })
      : new URL(name, base).href;
  return Object.fromEntries(await Promise.all(libraryNames.map(async (name) => [name, await source(name)])));
}
