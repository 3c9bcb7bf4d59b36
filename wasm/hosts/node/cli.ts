#!/usr/bin/env node
import { constants } from "node:os";
import { Command, CommanderError } from "commander";
import { splitOptionNames } from "../../analyses/selection/split-files.js";
import { InputError } from "../../model/errors.js";
import { unmatchedLines } from "../../model/gene-list.js";
import { geneMethodOption } from "../../model/method-traits.js";
import { fitOptionTable, methodOption, optionTable, trainingOptionTable } from "../../model/options.js";
import { rootOptionTable } from "../../model/pseudotime-options.js";
import { readOptionTable } from "../../model/read-options.js";
import { simulationOptionTable } from "../../model/simulation-options.js";
import { aboutOptionTable } from "../../outputs/report/html.js";
import type { Reading } from "../../read/reading.js";
import { readDrawnTable } from "./drawn-table.js";
import { addFlags, parseExternal, parseNumber } from "./flags.js";
import { printGeneStudy } from "./gene-command.js";
import { analyze, coherence, fit, inspect, pack, simulate, split } from "./library.js";
import { serve } from "./serve.js";
import { closingLines, progressPrinter, readingLines, shallowLines } from "./terminal.js";

const badInput = 2;
const workersFlag = [
  "--workers <n>",
  "threads to use; the results do not depend on it (default: the cores, up to 8)",
  parseNumber,
] as const;
const memoryFlag = ["--memory <gb>", "the memory to plan for (default: the computer's)", parseNumber] as const;
const geneSetsFlag = ["--gene-sets <file>", "a GMT file, for pathways and --informative-set"] as const;

const program = new Command("velosplit")
  .description("How far to trust RNA velocity. With no command, serves the page on this computer.")
  .version(VELOSPLIT_VERSION)
  .exitOverride()
  .enablePositionalOptions()
  .option("--port <n>", "port for the page", parseNumber)
  .allowExcessArguments()
  .hook("preAction", async (_, chosen) => {
    const tables: string[] | undefined = chosen.opts().drawn;
    if (tables) chosen.setOptionValue("drawn", (await Promise.all(tables.map(readDrawnTable))).flat());
  })
  .action(async ({ port }, { args }: Command) => {
    if (args.length > 0) throw new InputError(`There is no command "${args[0]}". See velosplit --help.`);
    console.log(`velosplit is at ${await serve(port)} (Ctrl+C stops it)`);
  });

function command(name: string, description: string): Command {
  return program.command(name).description(description).allowExcessArguments(false);
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const onRead = (reading: Reading): void => console.error(readingLines(reading).join("\n"));

function commandOnInput(name: string, description: string): Command {
  const reading = command(name, description)
    .argument("<input...>", "files, folders or zips of counts; several samples are stacked")
    .optionsGroup("Reading:")
    .option(
      "--metadata <file>",
      "table of cells, or a Seurat or SingleCellExperiment object, joined by barcode; may be repeated",
      repeated,
    )
    .option("--embedding <file>", "table of the cells' coordinates; may be repeated", repeated)
    .option("--fit <file>", "your own fitted .h5ad, whose cells, genes, map and settings are then used");
  return addFlags(reading, readOptionTable).optionsGroup("Options:");
}

commandOnInput("inspect", "print what the input holds, as JSON").action(async (inputs, options) => {
  console.log(JSON.stringify(await inspect(inputs, options), null, 2));
});

addFlags(
  commandOnInput("analyze", "measure directed signal, coherence, intervals and pseudotime stability").requiredOption(
    "--out <dir>",
    "folder for summary.json, the tables and report.html",
  ),
  { ...optionTable, ...aboutOptionTable },
)
  .option(...geneSetsFlag)
  .option("--external <name=dir>", "an outside method's fits of the files of split; may be repeated", parseExternal)
  .option("--h5ad", "also write results.h5ad, for scanpy and scVelo; it holds expression and barcodes")
  .option("--include-counts", "put the counts, barcodes and cell metadata in the report")
  .option(...workersFlag)
  .option(...memoryFlag)
  .action(async (inputs, options) => {
    const printer = progressPrinter();
    let columns: string[] = [];
    const results = await analyze(inputs, {
      ...options,
      onRead(reading) {
        printer.clear();
        columns = reading.columns;
        onRead(reading);
      },
      onReading: printer.show,
      onUpdate: (_, progress) => printer.show(progress),
    }).finally(printer.clear);
    console.error(
      [
        ...closingLines(results, columns),
        ...(options.includeCounts ? ["report.html holds the counts, barcodes and cell metadata"] : []),
        ...(options.h5ad ? ["results.h5ad holds expression, barcodes and cell metadata"] : []),
        `Wrote ${options.out}`,
      ].join("\n"),
    );
  });

addFlags(commandOnInput("fit", "fit one method on all counts").requiredOption("--out <file>", "the .h5ad to write"), {
  ...methodOption,
  ...trainingOptionTable,
  ...fitOptionTable,
  map: optionTable.map,
  seed: optionTable.seed,
  groups: optionTable.groups,
  drawn: optionTable.drawn,
  keep: optionTable.keep,
  drop: optionTable.drop,
  ...rootOptionTable,
})
  .option(...workersFlag)
  .option(...memoryFlag)
  .action(async (inputs, options) => {
    for (const line of shallowLines((await fit(inputs, { ...options, onRead })).shallowCells)) console.error(line);
  });

const { at, groups, drawn, keep, drop, resamples, strata, donors, redoPreprocessing, seed } = optionTable;
addFlags(
  commandOnInput("gene", "study one gene's velocity and its uncertainty, and print the result as JSON").requiredOption(
    "--gene <name>",
    "the gene",
  ),
  {
    ...geneMethodOption,
    at,
    groups,
    drawn,
    keep,
    drop,
    resamples,
    strata,
    donors,
    redoPreprocessing,
    seed,
    ...fitOptionTable,
  },
)
  .option("--cell <name>", "give the velocity in this cell, not in a group")
  .option("--without-cells <file>", "also refit without the cells listed in this file; may be repeated", repeated)
  .option("--out <dir>", "folder for the result, each cell's interval and each resample")
  .option(...workersFlag)
  .option(...memoryFlag)
  .action((inputs, options) => printGeneStudy(inputs, { ...options, onRead }));

addFlags(
  commandOnInput(
    "split",
    "write the halves of each seed and the resting twins as .h5ad files, for an outside method",
  ).requiredOption("--out <dir>", "folder for the files"),
  Object.fromEntries(splitOptionNames.map((name) => [name, optionTable[name]])),
)
  .option(...geneSetsFlag)
  .option(...workersFlag)
  .option(...memoryFlag)
  .action(async (inputs, options) => {
    const printer = progressPrinter();
    const onProgress = (fraction: number): void => printer.show({ stage: "Writing the halves", fraction });
    const { files, unmatchedGenes } = await split(inputs, { ...options, onRead, onProgress }).finally(printer.clear);
    console.error([...unmatchedLines(unmatchedGenes), `Wrote ${files.length} files to ${options.out}`].join("\n"));
  });

addFlags(
  command("coherence", "score an outside method's fits of two halves, by their velocity layers")
    .argument("<first>", "an .h5ad")
    .argument("<second>", "the .h5ad of the other half")
    .requiredOption("--out <dir>", "folder for summary.json, the tables and report.html")
    .option("--name <name>", "the method's name (default: external)"),
  { externalGenes: optionTable.externalGenes, groups, seed },
).action(async (first, second, options) => {
  console.error([...closingLines(await coherence(first, second, options)), `Wrote ${options.out}`].join("\n"));
});

commandOnInput("pack", "write the counts in the small, quick .velosplit format")
  .requiredOption("--out <file>", "the .velosplit to write")
  .action((inputs, options) => pack(inputs, { ...options, onRead }));

addFlags(
  command("simulate", "write counts with known truth").requiredOption("--out <file>", "the .h5ad to write"),
  simulationOptionTable,
).action((options) => simulate(options));

// Exiting, unlike being killed, removes unfinished files.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
// Nobody reading the progress is no reason to lose the results.
process.stderr.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof InputError) console.error(`velosplit: ${error.message}`);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : badInput;
}
