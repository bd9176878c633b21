// Bundles the library and the command. Both carry the bridge as text.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import writeAssets from "./assets.js";
import { lateStringWidth } from "./late-string-width.js";
import { notices } from "./notices.js";

const bundle = (entry, outfile, options) =>
  build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: "node",
    target: "node26",
    logLevel: "warning",
    metafile: true,
    ...options,
  });

rmSync("dist", { recursive: true, force: true });
writeAssets();

const [command] = await Promise.all([
  // The command has its everyday libraries inside, where they start from the code cache.
  bundle("src/cli/main.ts", "dist/cli.cjs", {
    external: ["@babel/parser", "ignore", "sucrase", "toml-eslint-parser"],
    minifyWhitespace: true,
    plugins: [lateStringWidth],
    // yargs is an ES module, and asks where it is.
    define: { "import.meta.url": "moduleUrl" },
    banner: { js: 'const moduleUrl = require("node:url").pathToFileURL(__filename).href;' },
  }),
  bundle("src/cli/start.ts", "dist/hookport.cjs", { banner: { js: "#!/usr/bin/env node" } }),
  bundle("src/index.ts", "dist/index.js", {
    format: "esm",
    packages: "external",
    external: ["#jsonc", "#lazy"],
  }),
  bundle("scripts/fill-cache.ts", "dist/fill-cache.cjs"),
  bundle("scripts/schemas.ts", "dist/schemas.cjs"),
]);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices(command.metafile));
if (/\P{ASCII}/u.test(readFileSync("dist/cli.cjs", "latin1"))) {
  throw new Error("dist/cli.cjs must be ASCII: escape the character in its source");
}

execFileSync(process.execPath, ["dist/schemas.cjs"]);
rmSync("dist/schemas.cjs");

for (const line of [
  "--help",
  "lint -C examples/toolkit",
  "generate --dry-run -C examples/toolkit",
  "normalize examples/afk/legacy-buckets/hooks.json --from afk",
  "convert --to all --dry-run -C examples/team",
]) {
  const { status, stderr } = spawnSync(
    process.execPath,
    ["dist/fill-cache.cjs", ...line.split(" ")],
    { env: { HOME: "/nonexistent" } },
  );
  if (status > 1 || (stderr.length > 0 && status !== 0))
    throw new Error(`hookport ${line} failed: ${stderr}`);
}
rmSync("dist/fill-cache.cjs");
