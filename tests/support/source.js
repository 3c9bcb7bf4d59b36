import { build } from "esbuild";
import { root } from "../../scripts/shell.js";

const withoutCore = {
  name: "without-core",
  setup: (bundler) => bundler.onResolve({ filter: /^#core$/ }, () => ({ external: true, sideEffects: false })),
};

/** Imports a TypeScript file that the package does not export, and that does not start the core. */
export async function importSource(path) {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: [path],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
    banner: {
      js: `import { createRequire } from "node:module"; const require = createRequire(${JSON.stringify(root)});`,
    },
    plugins: [withoutCore],
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}
