import type { Portraits } from "../analysis/portraits.js";
import type { Results } from "../analysis/results.js";

export interface ReportData {
  results: Results;
  portraits: Portraits;
}

/** The page's files. A report with counts also carries the engine, so that its options can be changed. */
export type Asset = "app.js" | "app.css" | "engine.js" | "core.wasm";
export type InlineAsset = "engine.js" | "core.wasm" | "counts.velosplit";

const arrayTypes = { Float32Array, Uint32Array, Uint8Array };

const policy = [
  "default-src 'none'",
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:",
  "style-src 'unsafe-inline'",
  "worker-src blob:",
  "img-src blob: data:",
].join("; ");

function toBase64(bytes: Uint8Array): string {
  const step = 3 * 4096;
  const parts: string[] = [];
  for (let at = 0; at < bytes.length; at += step)
    parts.push(btoa(String.fromCharCode(...bytes.subarray(at, at + step))));
  return parts.join("");
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

/** JSON has no typed arrays, NaN or Infinity, so those become tagged objects. */
function encode(data: ReportData): string {
  const json = JSON.stringify(data, (_, value) => {
    if (typeof value === "number" && !Number.isFinite(value)) return { $number: String(value) };
    if (!ArrayBuffer.isView(value)) return value;
    return {
      $array: value.constructor.name,
      bytes: toBase64(new Uint8Array(value.buffer, value.byteOffset, value.byteLength)),
    };
  });
  // A name such as "</script>" must stay text.
  return json.replaceAll("<", "\\u003c");
}

export function decodeReport(json: string): ReportData {
  return JSON.parse(json, (_, value) => {
    if (value?.$number) return Number(value.$number);
    return value?.$array
      ? new arrayTypes[value.$array as keyof typeof arrayTypes](fromBase64(value.bytes).buffer)
      : value;
  });
}

export async function reportHtml(
  data: ReportData,
  load: (asset: Asset) => Promise<Uint8Array>,
  counts?: Uint8Array,
): Promise<string> {
  const text = async (asset: Asset): Promise<string> => new TextDecoder().decode(await load(asset));
  const inline: [InlineAsset, Uint8Array][] = counts
    ? [
        ["engine.js", await load("engine.js")],
        ["core.wasm", await load("core.wasm")],
        ["counts.velosplit", counts],
      ]
    : [];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>velosplit report</title>
<link rel="icon" href="data:,">
<style id="app.css">${await text("app.css")}</style>
</head>
<body>
<noscript>This report draws its figures with JavaScript.</noscript>
<div id="app"></div>
<script type="application/json" id="report">${encode(data)}</script>
${inline.map(([name, bytes]) => `<script type="application/octet-stream" id="${name}">${toBase64(bytes)}</script>\n`).join("")}<script id="app.js">${await text("app.js")}</script>
</body>
</html>
`;
}
