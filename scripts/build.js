// Bundles the bridge, then the library and the command, which both carry the bridge as text.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const common = { bundle: true, platform: "node", target: "node20.19", mainFields: ["module", "main"], logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });

const bridge = await build({
  ...common,
  entryPoints: ["src/bridge/main.ts"],
  format: "cjs",
  write: false,
  metafile: true,
  banner: { js: "// Written by hookport (MIT licence), which overwrites edits. It runs hooks that were made for another coding agent." },
});
const foreign = Object.keys(bridge.metafile.inputs).filter((path) => !path.startsWith("src/"));
if (foreign.length > 0) throw new Error(`The bridge must hold no third-party code, but imports ${foreign[0]}`);

const define = { BRIDGE_SOURCE: JSON.stringify(bridge.outputFiles[0].text), VERSION: JSON.stringify(version) };
await Promise.all([
  build({ ...common, define, entryPoints: ["src/index.ts"], outfile: "dist/index.js", format: "esm" }),
  build({
    ...common,
    define: { ...define, "import.meta.url": "__filename" },
    entryPoints: ["src/cli/main.ts"],
    outfile: "dist/hookport.cjs",
    format: "cjs",
    alias: { "yargs/yargs": "./node_modules/yargs/index.cjs" },
    banner: { js: "#!/usr/bin/env node" },
  }),
]);
