import { readFile } from "node:fs/promises";
import { InputError, listed } from "../../model/errors.js";
import { type Report, type StoredReport, storedIn } from "../../outputs/report/format.js";
import { reportHtml, singleFileName } from "../../outputs/report/html.js";
import { onDisk } from "./files.js";
import { readAsset } from "./platform.js";

export async function reportFile(report: Parameters<typeof reportHtml>[1]): Promise<string> {
  // The page's own views, built for Node. Like the single file, it is an asset: this layer knows nothing of the page.
  const views: { stillHtml(report: Report, withCounts: boolean): string } = await import(
    new URL("still.js", import.meta.url).href
  );
  return reportHtml(String(await readAsset(singleFileName)), report, views.stillHtml);
}

/** The results that a report.html holds, with its counts if it has them. Nothing is computed. */
export async function openReport(path: string): Promise<StoredReport> {
  const report = await storedIn(await onDisk("read", path, readFile(path, "utf8")));
  if (!report) throw new InputError(`${listed([path])} is not a velosplit report.`);
  return report;
}
