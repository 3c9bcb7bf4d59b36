// Builds, then runs the core's tests natively under sanitizers and the rest against dist/. With --slow, the slow ones.
import "./build.js";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compile, configureNative } from "./compile.js";
import { root, run } from "./shell.js";
import { toolchain } from "./toolchain.js";

const isSlow = process.argv.includes("--slow");
if (!isSlow) {
  const native = configureNative();
  compile(native);
  run("ctest", ["--test-dir", native, "--parallel", "2", "--output-on-failure"], {
    env: toolchain().env,
    stdio: "inherit",
  });
}

const files = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" }).filter((file) =>
  file.endsWith(isSlow ? ".slow.js" : ".test.js"),
);
// Two files run at a time, since each leaves a core idle while it waits. Packing builds dist/ again, so it runs alone.
for (const packs of isSlow ? [false, true] : [false]) {
  const paths = files.filter((file) => file.includes("install") === packs).map((file) => join("tests", file));
  run(process.execPath, ["--test", "--test-concurrency=2", "--test-reporter=spec", ...paths], { stdio: "inherit" });
}
