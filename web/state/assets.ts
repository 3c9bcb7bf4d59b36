import { type Asset, fromBase64, type InlineAsset } from "../../wasm/io/report.js";

export function isInline(name: InlineAsset): boolean {
  return document.getElementById(name) !== null;
}

/** From the document if it is a single file, else from beside it. */
export async function loadAsset(name: Asset | InlineAsset): Promise<Uint8Array<ArrayBuffer>> {
  const inline = document.getElementById(name);
  if (inline) {
    const text = inline.textContent ?? "";
    return inline.getAttribute("type") === "application/octet-stream"
      ? fromBase64(text)
      : new TextEncoder().encode(text);
  }
  const response = await fetch(name).catch(() => undefined);
  if (!response?.ok)
    throw new Error(
      `The page could not load its own ${name}. It has to be served by a web server, with all of its files.`,
    );
  return new Uint8Array(await response.arrayBuffer());
}
