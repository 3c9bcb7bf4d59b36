import { type About, aboutOf, type Report, reportHtml } from "../../wasm/api.js";
import { withDiagnostics } from "../state/asking.js";
import { singleFileHtml } from "../state/assets.js";
import type { Shown } from "../state/state.js";
import { stillHtmlIn } from "../still/Still.js";

/** What the author chooses. */
export interface ReportPlan {
  about: About;
  withCounts: boolean;
  /** Those whose studies it includes, beside any that were picked. */
  genes: string[];
}

export async function reportOf(
  shown: Shown,
  { about, withCounts, genes }: ReportPlan,
  looks: Report["looks"],
  signal: AbortSignal,
): Promise<string> {
  const { results, recipe, data, portraits, studies } = shown;
  const geneSets = withCounts ? (recipe?.attached.geneSets?.[0].stored as Blob | undefined) : undefined;
  const options = { ...results.options, pick: [...(results.options.pick ?? []), ...genes] };
  const report = {
    about: aboutOf(about),
    results: await withDiagnostics(shown, signal),
    portraits: (await data?.engine.call("portraits", [options], { signal })) ?? portraits ?? {},
    studies: { ...studies, ...(await data?.engine.call("studies", [options], { signal })) },
    looks,
    fileNames: data?.engine.contents.fileNames,
    counts: withCounts ? await data?.engine.call("packed", [], { signal }) : undefined,
    geneSets: geneSets && new Uint8Array(await geneSets.arrayBuffer()),
  };
  return reportHtml(await singleFileHtml(), report, stillHtmlIn.bind(undefined, document));
}
