// Compiling the command takes longer than most runs, so the build leaves V8's code cache beside it.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";

export const cacheIn = (folder: string): string =>
  `${folder}/cli.${process.version}-${process.platform}-${process.arch}.cache`;

/** Runs the bundled command in this folder, and returns it as it has been compiled so far. */
export function runCommandIn(folder: string): Script {
  const filename = `${folder}/cli.cjs`;
  const cache = cacheIn(folder);
  // Latin-1 is read faster, and the build makes sure that the file is ASCII.
  const code = `(function (require, __filename, __dirname) {${readFileSync(filename, "latin1")}\n})`;
  const script = new Script(code, {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  script.runInThisContext()(createRequire(filename), filename, folder);
  return script;
}
