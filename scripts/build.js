// Bundles the library and the command, which both carry the bridge as text.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import * as assets from "./assets.js";
import { notices } from "./notices.js";

const common = { bundle: true, platform: "node", target: "node20.19", mainFields: ["module", "main"], logLevel: "warning", metafile: true };

rmSync("dist", { recursive: true, force: true });

const withAssets = {
  name: "with-assets",
  setup: ({ onLoad }) => onLoad({ filter: /scripts[/\\]assets\.js$/ }, () => ({ contents: JSON.stringify(assets), loader: "json" })),
};
/** The command has yaml inside, where it is in the code cache. It still runs only on first use. */
const withYaml = {
  name: "with-yaml",
  setup: ({ onLoad }) =>
    onLoad({ filter: /formats\/lazy\.ts$/ }, ({ path }) => ({
      contents: `${readFileSync(path, "utf8").replace("export const load", "const loadFile")}
export const load = (name) => (name === "yaml" ? require("yaml") : loadFile(name));`,
      loader: "ts",
    })),
};
const start = (outfile, FILLS_CACHE) =>
  build({ ...common, define: { FILLS_CACHE }, entryPoints: ["src/cli/start.ts"], outfile, banner: { js: "#!/usr/bin/env node" } });
const bundles = await Promise.all([
  build({ ...common, entryPoints: ["src/index.ts"], outfile: "dist/index.js", format: "esm", plugins: [withAssets] }),
  build({
    ...common,
    define: { "import.meta.url": "__filename" },
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/cli.cjs",
    format: "cjs",
    minifyWhitespace: true,
    alias: {
      "yargs/yargs": "./node_modules/yargs/index.cjs",
      assert: "./scripts/shims/assert.cjs",
      worker_threads: "./scripts/shims/worker-threads.cjs",
    },
    plugins: [withAssets, withYaml],
    banner: { js: "(function (require, __filename, __dirname) {" },
    footer: { js: "})" },
  }),
  start("dist/hookport.cjs", "false"),
  start("dist/fill-cache.cjs", "true"),
]);

writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices(bundles.map(({ metafile }) => metafile)));

// The bin reads the command as Latin-1, which is faster, and right only for ASCII.
if (/\P{ASCII}/u.test(readFileSync("dist/cli.cjs", "latin1")))
  throw new Error("dist/cli.cjs must be ASCII: escape the character in its source");
// Each run starts from the cache of the one before, and adds what it has compiled.
for (const line of [
  "--help",
  "lint -C examples/toolkit",
  "generate --dry-run -C examples/toolkit",
  "normalize examples/afk/legacy-buckets/hooks.json --from afk",
  "convert --to all --dry-run -C examples/team",
]) {
  const { status, stderr } = spawnSync(process.execPath, ["dist/fill-cache.cjs", ...line.split(" ")], { env: { HOME: "/nonexistent" } });
  if (status > 1) throw new Error(`hookport ${line} failed: ${stderr}`);
}
rmSync("dist/fill-cache.cjs");

const schema = await build({ ...common, entryPoints: ["scripts/schema.ts"], format: "esm", write: false });
writeFileSync("dist/hookport.schema.json", execFileSync(process.execPath, ["--input-type=module"], { input: schema.outputFiles[0].text }));
