// Copies of a plugin's files that any Node can run: no types, and no module syntax. Lines stay
// where they were.

import { compileFunction } from "node:vm";
import type * as Sucrase from "sucrase";
import lazy from "#lazy";
import { fingerprint } from "../../../formats/fingerprint.ts";
import { splice } from "../../../formats/json-edit.ts";
import type { CompiledFile, Modules } from "../../../ir/bridge-data.ts";
import type { Finding } from "../../../ir/finding.ts";
import { InputError, type Project } from "../../../ir/source.ts";
import { Graph, type Module } from "./graph.ts";
import { keyName } from "./syntax.ts";

function codeOf({ file, program, nodes }: Module): string {
  if (file.path.endsWith(".json")) return `module.exports = ${file.text}`;
  const text = splice(
    file.text,
    nodes.flatMap((node): [number, number, string][] => {
      const start = node.start ?? 0;
      if (node.type === "MetaProperty" && node.meta.name === "import")
        return [[start, node.end ?? 0, "__hookport.meta"]];
      // A plugin's own `require` would hide the one that its imports become.
      if (
        node.type === "Identifier" &&
        keyName(node) === "require" &&
        /\b(const|let|var)\s+require\b/.test(file.text) &&
        !/\.\s*$/.test(file.text.slice(start - 1, start))
      )
        return [[start, start, "own_"]];
      return node.type === "ImportExpression" ? [[start, start, "__hookport."]] : [];
    }),
  );
  const code = text.replace(/^\uFEFF?(#!.*)?/, "");
  const isJavaScript = /\.[cm]?js$/.test(file.path);
  if (isJavaScript && program.sourceType === "script") return code;
  const transforms: Sucrase.Transform[] = isJavaScript ? ["imports"] : ["typescript", "imports"];
  return lazy.sucrase().transform(code, { transforms, disableESTransforms: true }).code;
}

/**
 * Why a module's copy would not load, such as syntax that only Bun has. The copy is compiled, and
 * not run.
 */
export function compileProblem(module: Module): Finding | undefined {
  try {
    compileFunction(`(async () => {${codeOf(module)}\n})`);
    return undefined;
  } catch (error) {
    const { message, pos = 0 } = error as Error & { pos?: number };
    return {
      severity: "error",
      effect: "unportable",
      code: "module-api",
      message: `Node cannot run the syntax of ${module.file.path}: ${message}`,
      help: "Write that part in plainer syntax.",
      source: module.locate(pos),
    };
  }
}

export function compile(path: string, project: Project): Modules {
  const text = project(path);
  if (text === undefined)
    throw new InputError(
      `There is no file ${path}`,
      "A hook runs this plugin. Restore it, or convert from the original hooks.",
    );
  const graph = new Graph(project);
  graph.add({ path, text });
  return Object.fromEntries(
    [...graph.modules].map(([name, module]): [string, CompiledFile] => [
      name,
      {
        source: fingerprint(module.file.text),
        imports: Object.fromEntries(
          module.imports.map(({ specifier, path: local }) => [specifier, local ?? null]),
        ),
        eager: module.imports.flatMap(({ specifier, eager }) => (eager ? specifier : [])),
        lines: codeOf(module).split(/\r?\n/),
      },
    ]),
  );
}
