import { BlobReader, BlobWriter, ZipWriter } from "@zip.js/zip.js/lib/zip-core-native.js";
import { diagnosticFindings } from "../../analyses/analyze.js";
import { arrowsIn, columnValues, geneValues } from "../../analyses/colouring.js";
import { scoreFitPair } from "../../analyses/fit-pair.js";
import { Dataset } from "../../dataset.js";
import { experiment } from "../../lessons/experiment.js";
import { inOneThread } from "../../lessons/one-thread.js";
import { sendable } from "../../model/errors.js";
import { chooseGroups } from "../../model/groups.js";
import { mapNames } from "../../model/maps.js";
import blankFit from "../../outputs/blank.h5";
import { writeFit } from "../../outputs/fit-file.js";
import { fileNamesIn } from "../../outputs/report/private.js";
import { groupDepths } from "../../pipeline/depths.js";
import type { Platform, Reply } from "../../runtime/pool.js";
import { type BrowserFiles, browserFiles } from "./files.js";
import type { Coordinator, FromCoordinator, ToCoordinator, WorkerStart } from "./protocol.js";

/** Only Chromium tells, in gigabytes. */
const memory = ((navigator as { deviceMemory?: number }).deviceMemory ?? 8) * 2 ** 30;

/** Owns one data set, so that the page's own thread only draws. */
export function coordinate(
  { module, libraries }: WorkerStart,
  send: (message: FromCoordinator, transfer?: Transferable[]) => void,
): (call: ToCoordinator) => Promise<void> {
  let data: Dataset;
  let files: BrowserFiles | undefined;
  const running = new Map<number, AbortController>();
  const replyTo: ((reply: Reply) => void)[] = [];

  // The page starts the compute workers, because Firefox can hang for good when a worker starts one just after ending another.
  const spawn: Platform["spawn"] = (onReply) => {
    const worker = replyTo.push(onReply) - 1;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data: reply }) => onReply(reply);
    send({ start: worker, port: port2 }, [port2]);
    return {
      post: (request) => port1.postMessage(request),
      terminate() {
        port1.close();
        send({ end: worker });
      },
    };
  };

  const methodsFor = (id: number, signal: AbortSignal): Coordinator => ({
    async open(source) {
      data = await Dataset.open({ module, cores: navigator.hardwareConcurrency, memory, spawn }, source, {
        signal,
        onReading: (update) => send({ id, update }),
      });
      const { cells, tableNames, columns, measurements = [] } = data.annotations;
      return {
        checksum: data.input.checksum,
        cellNames: cells,
        tableNames,
        reading: data.reading,
        columns: columns.map(({ name, levels }) => ({ name, levels })),
        measurements: measurements.map(({ name }) => name),
        maps: mapNames(data.annotations),
        usualGroups: chooseGroups(data.annotations, undefined).column,
        fileNames: fileNamesIn(data.annotations),
        parts: data.parts,
        settings: data.settings,
      };
    },
    analyze: (options, lacksDiagnostics) =>
      data.analyze(options, {
        signal,
        lacksDiagnostics,
        onUpdate: (results, progress) => send({ id, update: { results, progress } }),
      }),
    diagnose: (options) => diagnosticFindings(data.request(options, signal)),
    estimate: (options) => data.estimate(options),
    scoreFitPair: (files) => scoreFitPair({ module, cores: 2, memory, spawn }, files, {}, signal),
    async split(options) {
      const { files } = await data.split("", options, { signal, onProgress: (update) => send({ id, update }) });
      // The files are compressed already.
      const zip = new ZipWriter(new BlobWriter("application/zip"), { level: 0 });
      for (const { path, stored } of files) await zip.add(path, new BlobReader(stored as Blob), { signal });
      return zip.close();
    },
    gene: (name, options) => data.gene(name, options, { signal, onUpdate: (update) => send({ id, update }) }),
    portraits: (options) => data.portraits(options, { signal }),
    studies: (options) => data.studies(options, { signal }),
    cellEdges: (options) => data.cellEdges(options, { signal }),
    trendCurves: (options, gene) => data.trend(gene, options, { signal }),
    async depths(options) {
      const { shared, groups } = data.request(options);
      return groupDepths(shared, groups);
    },
    geneValues: (options, gene, quantity) => geneValues(data.request(options, signal), gene, quantity),
    columnValues: async (options, column) => columnValues(data.request(options), column),
    arrowsIn: (options, ...wanted) => arrowsIn(data.request(options, signal), ...wanted),
    packed: async () => data.packed,
    verify: (stored, attached) =>
      data.verify(stored, attached, { signal, onUpdate: (_, update) => send({ id, update }) }),
    async h5ad(results) {
      const fit = await data.fit(results.options, { signal });
      const onProgress = (update: number): void => send({ id, update });
      files ??= browserFiles(libraries);
      return files.hdf5Blob((file) => writeFit(file, data.annotations, fit, results, onProgress), blankFit);
    },
    experiment: (plan) => experiment(inOneThread(module, memory), plan),
  });

  return async (call) => {
    if ("died" in call)
      return replyTo[call.died]({
        error: sendable(new Error("A worker stopped unexpectedly, perhaps for lack of memory.")),
      });
    const { id } = call;
    if ("cancel" in call) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      data?.planFor(call.memory);
      const method = methodsFor(id, controller.signal)[call.method] as (...args: unknown[]) => Promise<unknown>;
      send({ id, value: await method(...call.args) });
    } catch (error) {
      send({ id, error: sendable(error) });
    } finally {
      running.delete(id);
    }
  };
}
