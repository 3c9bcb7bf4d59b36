import { readFile } from "node:fs/promises";
import { InputError, listed } from "../../model/errors.js";
import { type Report, type StoredReport, storedIn } from "../../outputs/report/format.js";
import { reportHtml, singleFileName } from "../../outputs/report/html.js";
import { onDisk } from "./files.js";
import { readAsset } from "./platform.js";

/** The page's own views, built for Node. Like the single file, it is an asset: this layer knows nothing of the page. */
export function reportViews(): Promise<{ stillHtml(report: Report, withCounts: boolean): string }> {
  return import(new URL("still.js", import.meta.url).href);
}

export async function reportFile(report: Parameters<typeof reportHtml>[1]): Promise<string> {
  return reportHtml(String(await readAsset(singleFileName)), report, (await reportViews()).stillHtml);
}

/** The results that a report.html holds, with its counts if it has them. Nothing is computed. */
export async function openReport(path: string): Promise<StoredReport> {
  const report = await storedIn(await onDisk("read", path, readFile(path, "utf8")));
  if (!report) throw new InputError(`${listed([path])} is not a velosplit report.`);
  return report;
}
