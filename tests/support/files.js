import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { root } from "../../scripts/shell.js";

const scratchRoot = mkdtempSync(join(tmpdir(), "velosplit-"));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A path in a new, empty folder. */
export function scratch(name = "") {
  return join(mkdtempSync(join(scratchRoot, "test-")), name);
}

/** Empty fields are null. */
export function parseCsv(text) {
  const transform = (field) => (/^inf(inity)?$/i.test(field) ? "1e999" : field);
  const typed = (field) => (field === "" ? null : Number.isNaN(Number(field)) ? field : Number(field));
  return Papa.parse(String(text), { header: true, skipEmptyLines: true, transform: (field) => typed(transform(field)) })
    .data;
}

export function readText(...path) {
  return readFileSync(join(...path), "utf8");
}

/** All that a report holds, with its results unzipped, for a search for what must not be in it. */
export function reportText(html) {
  const stored = Buffer.from(/id="report">([^<]*)/.exec(html)[1], "base64");
  return html.replace(/(octet-stream" id="[^"]+">)[^<]*/g, "$1") + gunzipSync(stored).toString("latin1");
}

export function fixture(name) {
  return join(root, "tests/fixtures", name);
}
