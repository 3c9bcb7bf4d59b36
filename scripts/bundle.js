// Turns the TypeScript and the compiled core into dist/.
import { execFileSync } from "node:child_process";
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { asComment, coreNotices, packageNotices } from "./notices.js";
import { root, run } from "./shell.js";
import { toolchain } from "./toolchain.js";

/**
 * zarr.ts registers the codecs itself, so zarrita's imports of 1.4 MB of them never run.
 * @type {import("esbuild").Plugin}
 */
const withoutZarritaCodecs = {
  name: "without zarrita's codecs",
  setup: (build) =>
    build.onResolve({ filter: /^numcodecs/ }, ({ path, importer }) =>
      importer.includes("zarrita") ? { path, external: true } : undefined,
    ),
};

/** @param {Buffer} input */
function xzOf(input) {
  const script =
    "import lzma, sys; sys.stdout.buffer.write(lzma.compress(sys.stdin.buffer.read(), check=lzma.CHECK_CRC32))";
  return execFileSync("python", ["-c", script], { input, env: toolchain().env, maxBuffer: input.length + 1000 });
}

/** @param {string} page */
function writeSingleFile(page) {
  const names = [
    "app.js",
    "engine.js",
    "core.wasm",
    "hdf5.js",
    "codecs.js",
    "libH5Zlzf.so",
    "libH5Zzstd.so",
    "notices.txt",
  ];
  const assets = names.map((name) => {
    // A browser can unpack gzip by itself, and app.js then unpacks the rest, which xz makes a quarter smaller.
    const bytes = readFileSync(join(page, name));
    const packed = (name === "app.js" ? gzipSync(bytes, { level: 9 }) : xzOf(bytes)).toString("base64");
    return `<script type="application/octet-stream" id="${name}">${packed}</script>`;
  });
  const html = readFileSync(join(root, "web/single.html"), "utf8")
    .replace("<!--style-->", () => `<style>${readFileSync(join(page, "app.css"), "utf8")}</style>`)
    .replace("<!--assets-->", () => assets.join("\n"));
  writeFileSync(join(page, "velosplit-offline.html"), html);
}

/** @param {string} coreFolder */
export async function bundle(coreFolder) {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const page = join(root, "dist/page");
  rmSync(join(root, "dist"), { recursive: true, force: true });
  mkdirSync(page, { recursive: true });

  /** @type {import("esbuild").BuildOptions} */
  const common = {
    absWorkingDir: root,
    bundle: true,
    alias: { "#core": join(coreFolder, "core.mjs") },
    loader: { ".h5": "binary" },
    define: { VELOSPLIT_VERSION: JSON.stringify(version) },
    logLevel: "warning",
  };
  const classic = { ...common.define, "import.meta.url": '"about:blank"' };
  const [, still, scripts] = await Promise.all([
    build({
      ...common,
      entryPoints: ["wasm/hosts/node/cli.ts", "wasm/hosts/node/library.ts", "wasm/hosts/node/worker.ts"],
      outdir: "dist/node",
      platform: "node",
      target: "node20",
      format: "esm",
      splitting: true,
      // The bundled CommonJS packages ask for Node's own modules by `require`.
      banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
      external: ["commander", "h5wasm", "papaparse"],
      plugins: [withoutZarritaCodecs],
    }),
    build({
      ...common,
      entryPoints: { still: "web/still/node.ts" },
      outdir: "dist/node",
      format: "esm",
      minify: true,
      metafile: true,
      external: ["canvas"],
    }),
    // Classic scripts, since a page opened from disk can load no module.
    build({
      ...common,
      entryPoints: { app: "web/main.tsx", engine: "wasm/hosts/browser/engine.ts" },
      outdir: page,
      format: "iife",
      target: ["es2023", "safari17"],
      minify: true,
      metafile: true,
      plugins: [withoutZarritaCodecs],
      define: classic,
    }),
    build({
      ...common,
      entryPoints: { library: "web/library.ts" },
      outdir: page,
      format: "iife",
      globalName: "velosplit",
      define: classic,
      minify: true,
    }),
    build({
      ...common,
      entryPoints: { codecs: "wasm/read/formats/zarr-codecs.ts" },
      outdir: page,
      format: "iife",
      globalName: "zarrCodecs",
      minify: true,
    }),
    build({
      ...common,
      entryPoints: { hdf5: "h5wasm" },
      outdir: page,
      format: "iife",
      globalName: "h5wasm",
      minify: true,
      charset: "utf8",
      logLevel: "error",
    }),
  ]);
  for (const filter of ["libH5Zlzf.so", "libH5Zzstd.so"])
    copyFileSync(join(root, "node_modules/h5wasm-plugins/plugins", filter), join(page, filter));
  copyFileSync(join(coreFolder, "core.wasm"), join(page, "core.wasm"));
  copyFileSync(join(root, "web/index.html"), join(page, "index.html"));
  const [ofApp, ofEngine] = ["app", "engine"].map((name) =>
    packageNotices(Object.keys(scripts.metafile.outputs[`dist/page/${name}.js`].inputs)),
  );
  const ofReaders = packageNotices(["h5wasm", "h5wasm-plugins", "numcodecs"].map((name) => `node_modules/${name}`));
  appendFileSync(join(page, "app.js"), asComment(ofApp));
  appendFileSync(join(page, "engine.js"), asComment(coreNotices() + ofEngine));
  writeFileSync(join(page, "notices.txt"), coreNotices() + ofEngine + ofReaders + ofApp);
  appendFileSync(join(root, "dist/node/still.js"), asComment(packageNotices(Object.keys(still.metafile.inputs))));
  writeSingleFile(page);
  run(join(root, "node_modules/.bin/tsc"), [
    "-p",
    "wasm",
    "--noEmit",
    "false",
    "--declaration",
    "--emitDeclarationOnly",
    "--noCheck",
    "--stripInternal",
    "--outDir",
    "dist/types",
  ]);
}
