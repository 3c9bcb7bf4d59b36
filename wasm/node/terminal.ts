// What `analyze` says on stderr.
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
  if (pseudotime) {
    const { root, spearmanMedian, failures } = pseudotime;
    const where = `${root.rule === "inferred" ? "inferred, mostly in " : ""}${listed([groups.names[root.group]])}`;
    lines.push(
      `Pseudotime (root ${where}): median Spearman ${spearmanMedian.toFixed(3)}, ${failures.length} of ${options.refits} refits failed`,
    );
  }
  return lines;
}

export function closingLines(results: Results): string[] {
  const { unmatchedGenes, without, options } = results;
  return [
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
