import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { scratch } from "../support/files.js";
import { checkInstall, run } from "../support/install.js";

test("installed from a git URL, it builds itself", async (context) => {
  const repository = scratch();
  const files = run(root, "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files.filter((name) => name && existsSync(join(root, name))))
    cpSync(join(root, file), join(repository, file));
  run(repository, "git", ["init", "--quiet"]);
  run(repository, "git", ["add", "."]);
  run(repository, "git", [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.org",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "--quiet",
    "-m",
    "Copy",
  ]);
  await checkInstall(context, `git+file://${repository}`);
});
