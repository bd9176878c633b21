// Writes the module that the source imports as `#assets`: the version, and the bridge as text.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { relative } from "node:path";
import { buildSync } from "esbuild";

function bundleRuntime() {
  const protocols = readdirSync("src/adapters")
    .map((id) => [`protocols/${id}`, `src/adapters/${id}/protocol.ts`])
    .filter(([, path]) => existsSync(path));
  const { outputFiles, metafile } = buildSync({
    entryPoints: { bridge: "src/bridge/main.ts", ...Object.fromEntries(protocols) },
    bundle: true,
    platform: "node",
    // A hook starts whichever Node is first on the agent's PATH, and a guard must hold on an old
    // one too.
    target: "node16",
    format: "cjs",
    outdir: "runtime",
    outExtension: { ".js": ".cjs" },
    write: false,
    metafile: true,
    banner: {
      js: "// Written by hookport (MIT licence), which overwrites edits. It runs hooks that were made for another coding agent.",
    },
  });
  const foreign = Object.keys(metafile.inputs).find((path) => !path.startsWith("src/"));
  if (foreign) throw new Error(`The bridge must hold no third-party code, but imports ${foreign}`);
  return Object.fromEntries(outputFiles.map(({ path, text }) => [relative("runtime", path), text]));
}

/** The build and vitest both call this first. */
export default function writeAssets() {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const values = Object.entries({ version, runtimeFiles: bundleRuntime() });
  mkdirSync("dist", { recursive: true });
  writeFileSync(
    "dist/assets.js",
    values.map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`).join(""),
  );
}
