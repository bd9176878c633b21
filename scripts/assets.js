// What the source imports as `#assets`. It is computed on import, so that tests need no build; the build inlines the values.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

export const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

const protocols = readdirSync(join(root, "src/adapters"))
  .map((id) => [`protocols/${id}`, `src/adapters/${id}/protocol.ts`])
  .filter(([, path]) => existsSync(join(root, path)));

const { outputFiles, metafile } = buildSync({
  absWorkingDir: root,
  entryPoints: { bridge: "src/bridge/main.ts", ...Object.fromEntries(protocols) },
  bundle: true,
  platform: "node",
  // A hook starts whichever Node is first on the agent's PATH, and a guard must hold on an old one too.
  target: "node16",
  format: "cjs",
  outdir: "runtime",
  outExtension: { ".js": ".cjs" },
  write: false,
  metafile: true,
  banner: { js: "// Written by hookport (MIT licence), which overwrites edits. It runs hooks that were made for another coding agent." },
});

const foreign = Object.keys(metafile.inputs).find((path) => !path.startsWith("src/"));
if (foreign) throw new Error(`The bridge must hold no third-party code, but imports ${foreign}`);

export const runtimeFiles = Object.fromEntries(outputFiles.map(({ path, text }) => [relative(join(root, "runtime"), path), text]));
