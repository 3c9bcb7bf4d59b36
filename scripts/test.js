// Builds, then runs the core's tests natively under sanitizers and the rest against dist/.
import "./build.js";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compile, configureNative } from "./compile.js";
import { root, run } from "./shell.js";
import { toolchain } from "./toolchain.js";

const native = configureNative();
compile(native);
run("ctest", ["--test-dir", native, "--parallel", "2", "--output-on-failure"], {
  env: toolchain().env,
  stdio: "inherit",
});

const files = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" }).filter((file) =>
  file.endsWith(".test.js"),
);
// One file at a time, since each uses every core.
run(
  process.execPath,
  ["--test", "--test-concurrency=1", "--test-reporter=spec", ...files.map((file) => join("tests", file))],
  { stdio: "inherit" },
);
