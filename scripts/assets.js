// Writes the module that the source imports as `#assets`: the version, and the bridge as text.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

function bundleBridge() {
  const { outputFiles, metafile } = buildSync({
    entryPoints: ["src/bridge/main.ts"],
    bundle: true,
    platform: "node",
    // Unlike the command, a hook starts whichever Node is first on the agent's PATH, such as the
    // one that a project pins. A guard must hold on an old one too.
    target: "node16",
    format: "cjs",
    write: false,
    metafile: true,
  });
  const foreign = Object.keys(metafile.inputs).find((path) => !path.startsWith("src/"));
  if (foreign) throw new Error(`The bridge must hold no third-party code, but imports ${foreign}`);
  // Linters are switched off for the whole file, and would report a directive that is left over.
  return outputFiles[0].text.replace(/^ *\/\/ biome-ignore .*\n/gm, "");
}

/** The build and vitest both call this first. */
export default function writeAssets() {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const values = Object.entries({ version, bridgeCode: bundleBridge() });
  mkdirSync("dist", { recursive: true });
  writeFileSync(
    "dist/assets.js",
    values.map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`).join(""),
  );
}
