import { parseHTML } from "linkedom";
import type { Report } from "../../wasm/api.js";
import { stillHtmlIn } from "./Still.js";

export function stillHtml(report: Report, withCounts: boolean): string {
  return stillHtmlIn(parseHTML("<html></html>").document, report, withCounts);
}
