// What `analyze` says on stderr.
import { traits } from "../analysis/method-traits.js";
import type { Progress } from "../analysis/progress.js";
import type { Findings, Results } from "../analysis/results.js";
import { listed } from "../errors.js";

/** One line that updates on a terminal, and a line for each stage in a log. */
export function progressPrinter(): { show(progress: Progress): void; clear(): void } {
  const { stderr } = process;
  let lastStage = "";
  const clear = (): void => void (stderr.isTTY && stderr.write("\r\x1b[K"));
  return {
    clear,
    show({ stage, fraction, secondsLeft }) {
      const line = `${Math.round(100 * fraction)}% ${stage}${secondsLeft === undefined ? "" : `, about ${Math.ceil(secondsLeft)} s left`}`;
      clear();
      if (stderr.isTTY) stderr.write(line);
      else if (stage !== lastStage) stderr.write(`${line}\n`);
      lastStage = stage;
    },
  };
}

function findingLines({ options, groups }: Results, { coherence, pseudotime }: Findings): string[] {
  const lines = options.methods.flatMap((method) => {
    const found = coherence[method];
    return found
      ? [
          `Coherence, ${method}: median ${found.replicate.median.toFixed(3)} (shuffled ${found.shuffled.median.toFixed(3)})`,
        ]
      : [];
  });
  if (!pseudotime) return lines;
  const { root, spearmanMedian, failures, unreachable } = pseudotime;
  const group = listed([groups.names[root.group]]);
  const where = root.rule === "group" ? group : `inferred${groups.column === undefined ? "" : `, mostly in ${group}`}`;
  const agreement = Number.isNaN(spearmanMedian) ? "" : `median Spearman ${spearmanMedian.toFixed(3)}, `;
  return [
    ...lines,
    `Pseudotime (root ${where}): ${agreement}${failures.length} of ${options.refits} refits failed`,
    ...[...new Set(failures)].map((cause) => `  ${cause}`),
    ...(unreachable > 0 ? [`  ${unreachable} cells are not joined to the root, and have no pseudotime`] : []),
  ];
}

export function shallowLines(cells: number): string[] {
  return cells > 0 ? [`Cells left out for having too few molecules (--min-depth): ${cells}`] : [];
}

export function closingLines(results: Results): string[] {
  const { unmatchedGenes, without, options } = results;
  const { column } = results.groups;
  const unpicked = options.only.includes("intervals") && traits[options.methods[0]].slow && !options.pick?.length;
  return [
    ...shallowLines(results.input.cells - results.findings.cells.index.length),
    column === undefined ? "No column of groups was chosen (--groups)" : `Groups: ${listed([column])}`,
    ...(unpicked ? [`The ${options.methods[0]} model is bootstrapped only for the genes that --pick names`] : []),
    ...(unmatchedGenes.length > 0 ? [`Listed genes that are not in the file: ${listed(unmatchedGenes)}`] : []),
    ...findingLines(results, results.findings),
    ...(without
      ? [
          `Without ${listed(options.leaveOut ?? [])}:`,
          ...findingLines(results, without.findings).map((line) => `  ${line}`),
        ]
      : []),
  ];
}
