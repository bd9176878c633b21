// Runs the compiled copies of a plugin's files as if they stood where their sources do.
import { createRequire, isBuiltin } from "node:module";
import { basename, dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { compileFunction, constants } from "node:vm";
import type { Fields } from "../../../ir/json.ts";
import type { ModuleCall } from "../../protocol.ts";
import { isHostPackage } from "./supplied.ts";

/** Takes any call and any property, as a tool's schema needs, which no other host reads. */
const anything: unknown = new Proxy(() => {}, {
  get: (_, key) => (key === "then" ? undefined : anything),
  apply: () => anything,
});
const itself = (value: unknown): unknown => value;
const hostPackage = {
  tool: Object.assign((value: unknown) => value, { schema: anything }),
  Plugin: { define: itself },
  define: itself,
};

export const locate = (path: string, base: string): string =>
  resolve(base, path.replace(/^~\//, ""));

export function loadPlugin({ action, files, base }: ModuleCall, shell: object): Promise<Fields> {
  const modules = new Map<string, { exports: Fields }>();

  async function load(path: string): Promise<Fields> {
    const known = modules.get(path);
    const file = files[path];
    if (known) return known.exports;
    if (!file) throw new Error(`the compiled copy of ${path} is missing. Run hookport again`);
    const module = { exports: {} };
    modules.set(path, module);

    const filename = locate(path, base);
    const required = createRequire(filename);
    const options = {
      filename,
      importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
    };
    const importOf = async (specifier: string): Promise<unknown> => {
      const local = file.imports[specifier];
      if (local) return load(local);
      if (isHostPackage(specifier)) return hostPackage;
      if (specifier === "bun") return { $: shell };
      if (isBuiltin(specifier)) return required(specifier);
      return {
        ...(await compileFunction("return import(specifier)", ["specifier"], options)(specifier)),
        __esModule: true,
      };
    };
    const loaded = new Map<string, unknown>();
    for (const specifier of file.eager) loaded.set(specifier, await importOf(specifier));

    const meta = {
      url: pathToFileURL(filename).href,
      path: filename,
      filename,
      file: basename(filename),
      dir: dirname(filename),
      dirname: dirname(filename),
      env: process.env,
    };
    const scope = {
      module,
      exports: module.exports,
      __filename: filename,
      __dirname: dirname(filename),
      require: (specifier: string) => loaded.get(specifier) ?? required(specifier),
      __hookport: { meta, import: importOf },
    };
    await compileFunction(
      `return (async () => {${file.lines.join("\n")}\n}).call(exports)`,
      Object.keys(scope),
      options,
    )(...Object.values(scope));
    return module.exports;
  }
  return load(action.path);
}
