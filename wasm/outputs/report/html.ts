import type { Column } from "../../model/annotations.js";
import { type OptionTable, withDefaults } from "../../model/option-table.js";
import { viewNames } from "../../model/options.js";
import { holdsView, type Results } from "../../pipeline/results.js";
import { cellMeasures } from "../tables.js";
import { type About, type Report, type StoredReport, storedElements } from "./format.js";
import { publishable } from "./private.js";
import { withOnlyViews } from "./views.js";

/** The whole analyser in one file, of which a report is a filled-in copy. */
export const singleFileName = "velosplit-offline.html";

export const aboutOptionTable: OptionTable<About> = {
  title: { kind: "name", default: undefined, placeholder: "text", label: "Title", help: "the report's title" },
  notes: {
    kind: "name",
    default: undefined,
    placeholder: "text",
    label: "Notes",
    help: "your own words, shown under it",
  },
  views: { kind: "choices", default: viewNames, choices: viewNames, label: "Views", help: "the views that it shows" },
};

export function aboutOf(given: Partial<About>): About {
  const { title, notes = "", views } = withDefaults(aboutOptionTable, given);
  return { title: title || "velosplit report", notes, views };
}

/** Any other colour could not be shown, and its name may be private. */
function showableLooks(results: Results, looks: Record<string, string>): Record<string, string> {
  const measures = Object.keys(cellMeasures(results, results.findings)).map((name) => `result:${name}`);
  return Object.fromEntries(Object.entries(looks).filter(([, look]) => !look.includes(":") || measures.includes(look)));
}

/** What goes into the file: only what its views show, and without the counts nothing private. */
export function published(given: StoredReport, fileNames?: Pick<Column, "name" | "levels">): StoredReport {
  const results = withOnlyViews(given.results, given.about.views);
  const hasGenes = holdsView(results, "genes");
  const report = { ...given, results, ...(!hasGenes && { portraits: {}, studies: undefined }) };
  if (given.counts) return report;
  // A study names its groups in its sentences.
  const namesFiles = fileNames !== undefined && results.groups.column === fileNames.name;
  const shared = publishable(results, fileNames);
  return {
    ...report,
    geneSets: undefined,
    results: shared,
    ...(given.looks && { looks: showableLooks(shared, given.looks) }),
    ...(namesFiles && { studies: undefined }),
  };
}

/** `draw` gives what shows with scripts off, and in print. */
export async function reportHtml(
  singleFile: string,
  { fileNames, ...given }: StoredReport & { fileNames?: Pick<Column, "name" | "levels"> },
  draw: (report: Report, withCounts: boolean) => string,
): Promise<string> {
  const report = published(given, fileNames);
  const still = draw(report, report.counts !== undefined);
  const title = report.about.title.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const contents = `<div id="still">${still}</div>\n${await storedElements(report)}`;
  const [start, end] = [singleFile.indexOf("<!--contents-->"), singleFile.indexOf("<!--/contents-->")];
  const head = singleFile.slice(0, start).replace(/<title>.*?<\/title>/s, () => `<title>${title}</title>`);
  return `${head}<!--contents-->${contents}${singleFile.slice(end)}`;
}
