import type { Annotations } from "../model/annotations.js";
import { range } from "../model/arrays.js";
import type { SplitMark } from "../model/split-mark.js";
import type { Access, Files } from "../read/entries.js";
import { readGeneSets } from "../read/gene-sets.js";
import { openSource, type SourceToOpen } from "../read/open.js";
import { readOutsideFit } from "../read/outside-fit.js";
import type { ClassHandle, Core, EmbindModule, PackedCounts, Selection } from "../runtime/core.js";
import type { TaskProgress } from "../runtime/pool.js";
import { writeCounts } from "../write/count-files.js";

/** The tasks that need more than the core: files, or a clock. */
export function hostTasks(core: Core, files: Files, counts: PackedCounts, report: (progress: TaskProgress) => void) {
  const access: Access = { core, files, advance() {} };
  return {
    open: (source: SourceToOpen) => openSource(core, files, source, report),
    readGeneSets: readGeneSets.bind(undefined, access),
    readOutsideFit: readOutsideFit.bind(undefined, access),
    writeCounts: (path: string, selection: Selection, genes: Uint32Array, annotations: Annotations, mark: SplitMark) =>
      files.writeHdf5(path, (file) => writeCounts(file, core, counts, selection, genes, annotations, mark)),
    /** This computer's operations per second, in a matrix product. The first rounds only warm it up. */
    productRate: () =>
      Math.max(
        ...range(4).map(() => {
          const started = performance.now();
          return (1000 * core.timedProduct(2)) / (performance.now() - started);
        }),
      ),
  };
}

type Functions<Holder> = {
  [Name in keyof Holder as Holder[Name] extends (...args: never[]) => unknown ? Name : never]: Holder[Name];
};

/** Everything that a worker can be asked to do. A task depends on its arguments and the counts, and on nothing else. */
export type Tasks = Functions<EmbindModule & Omit<PackedCounts, keyof ClassHandle> & ReturnType<typeof hostTasks>>;
