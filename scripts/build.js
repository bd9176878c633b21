// Bundles the bridge, then the library and the command, which both carry the bridge as text.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { build } from "esbuild";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const common = { bundle: true, platform: "node", target: "node20.19", mainFields: ["module", "main"], logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });

const ownRegistry = {
  name: "own-registry",
  setup: ({ onResolve }) => onResolve({ filter: /adapters\/protocols\.ts$/ }, () => ({ path: resolve("src/bridge/protocols.ts") })),
};
const protocols = readdirSync("src/adapters").filter((id) => existsSync(`src/adapters/${id}/protocol.ts`));
const runtime = await build({
  ...common,
  entryPoints: {
    bridge: "src/bridge/main.ts",
    ...Object.fromEntries(protocols.map((id) => [`protocols/${id}`, `src/adapters/${id}/protocol.ts`])),
  },
  format: "cjs",
  outdir: "runtime",
  outExtension: { ".js": ".cjs" },
  plugins: [ownRegistry],
  write: false,
  metafile: true,
  banner: { js: "// Written by hookport (MIT licence), which overwrites edits. It runs hooks that were made for another coding agent." },
});
const foreign = Object.keys(runtime.metafile.inputs).filter((path) => !path.startsWith("src/"));
if (foreign.length > 0) throw new Error(`The bridge must hold no third-party code, but imports ${foreign[0]}`);

const texts = Object.fromEntries(runtime.outputFiles.map(({ path, text }) => [relative("runtime", path), text]));
const define = { RUNTIME_FILES: JSON.stringify(texts), VERSION: JSON.stringify(version) };
/** The command has yaml inside, where it is in the code cache. It still runs only on first use. */
const withYaml = {
  name: "with-yaml",
  setup: ({ onLoad }) =>
    onLoad({ filter: /documents\/lazy\.ts$/ }, ({ path }) => ({
      contents: `${readFileSync(path, "utf8").replace("export const load", "const loadFile")}
export const load = (name) => (name === "yaml" ? require("yaml") : loadFile(name));`,
      loader: "ts",
    })),
};
const start = (outfile, FILLS_CACHE) =>
  build({ ...common, define: { FILLS_CACHE }, entryPoints: ["src/cli/start.ts"], outfile, banner: { js: "#!/usr/bin/env node" } });
await Promise.all([
  build({ ...common, define, entryPoints: ["src/index.ts"], outfile: "dist/index.js", format: "esm" }),
  build({
    ...common,
    define: { ...define, "import.meta.url": "__filename" },
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/cli.cjs",
    format: "cjs",
    minifyWhitespace: true,
    legalComments: "external",
    alias: {
      "yargs/yargs": "./node_modules/yargs/index.cjs",
      assert: "./scripts/shims/assert.cjs",
      worker_threads: "./scripts/shims/worker-threads.cjs",
    },
    plugins: [withYaml],
    banner: { js: "(function (require, __filename, __dirname) {" },
    footer: { js: "})" },
  }),
  start("dist/hookport.cjs", "false"),
  start("dist/fill-cache.cjs", "true"),
]);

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
