import { existsSync, readFileSync } from "node:fs";
import { totalmem } from "node:os";
import { join } from "node:path";

/** By the controllers that /proc/self/cgroup names: none in version 2, and memory in version 1. */
const limitFiles = new Map([
  ["", ["sys/fs/cgroup", "memory.max"]],
  ["memory", ["sys/fs/cgroup/memory", "memory.limit_in_bytes"]],
]);

const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");

/** In bytes. Node's `constrainedMemory` looks only at the process's own cgroup, and Slurm sets its limit on a parent. */
export function memoryLimit(root = "/"): number {
  const limits = [...textOf(join(root, "proc/self/cgroup")).matchAll(/^\d+:([^:]*):(.*)$/gm)].flatMap(
    ([, controllers, path]) => {
      const [mount, file] = limitFiles.get(controllers) ?? [];
      const folders = mount ? path.split("/") : [];
      return folders.map((_, last) => Number(textOf(join(root, mount, ...folders.slice(0, last + 1), file))));
    },
  );
  return Math.min(totalmem(), ...limits.filter((bytes) => bytes > 0));
}
