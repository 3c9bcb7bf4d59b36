import assert from "node:assert/strict";
import { totalmem } from "node:os";
import { test } from "node:test";
import { attempt, velosplit } from "../support/command.js";
import { scratch } from "../support/files.js";
import { folderOf } from "../support/formats.js";
import { importSource } from "../support/source.js";

test("the lowest limit counts, on whichever cgroup above the process it is set", async () => {
  const { memoryLimit } = await importSource("wasm/hosts/node/memory-limit.ts");
  const second = {
    "proc/self/cgroup": "0::/slurm/job_7/step_0\n",
    "sys/fs/cgroup/slurm/memory.max": "9000000\n",
    "sys/fs/cgroup/slurm/job_7/memory.max": "5000000\n",
    "sys/fs/cgroup/slurm/job_7/step_0/memory.max": "max\n",
    "sys/fs/cgroup/slurm/job_8/memory.max": "1000\n",
  };
  // A container that names its cgroup as the host does, and has it mounted at the top.
  const first = {
    "proc/self/cgroup": "5:cpu,cpuacct:/other\n4:memory:/docker/abc\n",
    "sys/fs/cgroup/memory/memory.limit_in_bytes": "7000000\n",
  };
  assert.deepEqual(
    [second, first, { "not-linux": "" }].map((files) => memoryLimit(folderOf(files))),
    [5e6, 7e6, totalmem()],
  );
});

test("every command that fits or splits refuses a job that is too large for the memory", () => {
  const counts = scratch("counts.h5ad");
  velosplit("simulate", "--out", counts, "--cells", 300, "--genes", 120);
  for (const command of [["analyze"], ["fit"], ["split"], ["gene", "--gene", "gene-1"]]) {
    const { status, stderr } = attempt(...command, counts, "--out", scratch("out"), "--memory", 0.1);
    assert.equal(status, 2, command[0]);
    assert.match(stderr, /300 cells need about .* it needs more memory \(--memory\)/);
  }
});
