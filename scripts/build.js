// Leaves the page in dist/page, and the library and command in dist/node.
import { compileCore } from "./compile.js";
import { installPackages } from "./toolchain.js";

installPackages();
const coreFolder = compileCore();
// Imported only now, because it needs the packages.
const { bundle } = await import("./bundle.js");
await bundle(coreFolder);
