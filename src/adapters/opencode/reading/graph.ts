// A plugin's files, and what each name in them refers to.

import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type { Node, Program } from "@babel/types";
import { memo } from "../../../formats/collections.ts";
import { locator } from "../../../formats/locator.ts";
import type { Position, Project, SourceFile } from "../../../ir/source.ts";
import { isHostPackage } from "../running/supplied.ts";
import { exportsIn, importedName } from "./exports.ts";
import {
  argumentsOf,
  asCall,
  asMember,
  bare,
  changedBy,
  childrenOf,
  descendants,
  isFunction,
  keyName,
  literalText,
  parseProgram,
} from "./syntax.ts";

export interface Binding {
  /** The identifier that declares it, and the function or program that it lives in. */
  id: Node;
  owner: Node;
  /** What it is given, and the keys by which a pattern takes it from that. */
  value?: Node;
  keys: string[];
  parameter?: number;
  imported?: { from: string; name: string };
}

export interface Import {
  specifier: string;
  node: Node;
  /** Loaded before the file runs, rather than on demand. */
  eager: boolean;
  path?: string;
  missing?: boolean;
}

export interface Module {
  file: SourceFile;
  program: Program;
  nodes: Node[];
  imports: Import[];
  locate(offset: number): Position;
}

const endings = ["", ".ts", ".js", ".mts", ".mjs", ".cjs", ".json", "/index.ts", "/index.js"];

export class Graph {
  readonly modules = new Map<string, Module>();
  private readonly parents = new Map<Node, Node>();
  private readonly scopes = new Map<Node, Map<string, Binding>>();

  constructor(private readonly project: Project) {}

  /** The file that a relative specifier or a config's path means, as Bun finds it. */
  find(from: string, specifier: string): SourceFile | undefined {
    const base = posix.join(posix.dirname(from), specifier).replace(/\/$/, "");
    // A folder can be named like a file, as in chart.js/.
    const isFolder = ["index.ts", "index.js", "package.json"].some(
      (name) => this.project(`${base}/${name}`) !== undefined,
    );
    for (const path of [
      ...endings.map((ending) => base + ending),
      base.replace(/\.(m?)js$/, ".$1ts"),
    ]) {
      const text =
        /\.([cm]?[jt]s|json)$/.test(path) && !(isFolder && path === base)
          ? this.project(path)
          : undefined;
      if (text !== undefined) return { path, text };
    }
    return undefined;
  }

  private isInstalled(from: string, specifier: string): boolean {
    const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0];
    const folders = from.split("/").map((_, index, parts) => parts.slice(0, index).join("/"));
    return folders.some(
      (folder) =>
        this.project(posix.join(folder, `node_modules/${name}/package.json`)) !== undefined,
    );
  }

  add(file: SourceFile): Module {
    const known = this.modules.get(file.path);
    if (known) return known;
    const program = parseProgram(file.path.endsWith(".json") ? { ...file, text: "" } : file);
    const module: Module = {
      file,
      program,
      nodes: descendants(program),
      imports: [],
      locate: locator(file),
    };
    this.modules.set(file.path, module);
    for (const node of module.nodes)
      for (const child of childrenOf(node)) this.parents.set(child, node);
    for (const node of module.nodes) this.declare(node);
    for (const each of module.nodes.flatMap((node) => this.importIn(node, module) ?? [])) {
      const { specifier } = each;
      const local = specifier.startsWith(".") ? this.find(file.path, specifier) : undefined;
      const isFound = specifier.startsWith(".")
        ? local
        : isBuiltin(specifier) ||
          isHostPackage(specifier) ||
          /^bun(:|$)/.test(specifier) ||
          this.isInstalled(file.path, specifier);
      module.imports.push({ ...each, path: local && this.add(local).file.path, missing: !isFound });
    }
    return module;
  }

  /** TypeScript drops an import whose names are used only as types. */
  private importIn(node: Node, { file, nodes }: Module): Import | undefined {
    const call = asCall(node);
    const isRequire = call?.callee.type === "Identifier" && call.callee.name === "require";
    const specifier = literalText(
      isRequire ? call.args[0] : "source" in node ? node.source : undefined,
    );
    if (
      specifier === undefined ||
      ("importKind" in node && node.importKind === "type") ||
      ("exportKind" in node && node.exportKind === "type")
    )
      return undefined;
    if (node.type === "ImportDeclaration" && node.specifiers.length > 0 && /ts$/.test(file.path)) {
      const isUsed = node.specifiers.some(({ local }) =>
        nodes.some(
          (each) =>
            each.type === "Identifier" && each.name === local.name && each.start !== local.start,
        ),
      );
      if (!isUsed) return undefined;
    }
    return {
      specifier,
      node,
      eager: isRequire ? specifier.startsWith(".") : node.type !== "ImportExpression",
    };
  }

  parentOf = (node: Node): Node | undefined => this.parents.get(node);

  ancestors(node: Node): Node[] {
    const all: Node[] = [];
    for (let parent = this.parentOf(node); parent; parent = this.parentOf(parent)) all.push(parent);
    return all;
  }

  ownerOf = (node: Node): Node =>
    this.ancestors(node).find((each) => isFunction(each) || each.type === "Program") ?? node;

  moduleOf(node: Node): Module {
    const program = this.ancestors(node).at(-1) ?? node;
    return [...this.modules.values()].find((module) => module.program === program) as Module;
  }

  position = (node: Node): Position => this.moduleOf(node).locate(node.start ?? 0);

  private bind(
    pattern: Node,
    scope: Node,
    binding: Omit<Binding, "id" | "keys" | "owner">,
    keys: string[] = [],
  ): void {
    if (pattern.type === "Identifier") {
      const owner = isFunction(scope) ? scope : this.ownerOf(scope);
      this.scopes.set(
        scope,
        (this.scopes.get(scope) ?? new Map()).set(pattern.name, {
          ...binding,
          id: pattern,
          keys,
          owner,
        }),
      );
    } else if (pattern.type === "AssignmentPattern") this.bind(pattern.left, scope, binding, keys);
    else if (pattern.type === "ObjectProperty")
      this.bind(pattern.value, scope, binding, [
        ...keys,
        keyName(pattern.key, pattern.computed) ?? "?",
      ]);
    else
      for (const part of childrenOf(pattern))
        this.bind(part, scope, binding, pattern.type === "ArrayPattern" ? [...keys, "?"] : keys);
  }

  private declare(node: Node): void {
    const block = (): Node =>
      this.ancestors(node).find(({ type }) =>
        /^(BlockStatement|Program|For\w*Statement|SwitchStatement)$/.test(type),
      ) ?? node;
    if (isFunction(node))
      for (const [parameter, pattern] of node.params.entries())
        this.bind(pattern, node, { parameter });
    if ((node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") && node.id)
      this.bind(node.id, block(), { value: node });
    if (node.type === "VariableDeclarator")
      this.bind(node.id, block(), { value: node.init ?? undefined });
    if (node.type === "CatchClause" && node.param) this.bind(node.param, node, {});
    if (node.type !== "ImportDeclaration") return;
    for (const specifier of node.specifiers) {
      this.bind(specifier.local, block(), {
        imported: { from: node.source.value, name: importedName(specifier) },
      });
    }
  }

  /** Whether an identifier stands for a variable, and is not a key. */
  isReference(node: Node): node is Node & { type: "Identifier" } {
    const parent = this.parentOf(node) as
      | { key?: Node; property?: Node; computed?: boolean }
      | undefined;
    return (
      node.type === "Identifier" &&
      (parent?.computed === true || (parent?.key !== node && parent?.property !== node))
    );
  }

  bindingOf(node: Node): Binding | undefined {
    if (node.type !== "Identifier") return undefined;
    return this.ancestors(node)
      .map((scope) => this.scopes.get(scope)?.get(node.name))
      .find(Boolean);
  }

  importedModule(node: Node, specifier: string): Module | undefined {
    return this.modules.get(
      this.moduleOf(node).imports.find((each) => each.specifier === specifier)?.path ?? "",
    );
  }

  /** What a module exports, by name. `module.exports` counts as the default. */
  exportsOf(module: Module, seen = new Set<Module>()): Map<string, Node> {
    const entries = (seen.has(module) ? [] : module.program.body).flatMap((node) => {
      const source =
        "source" in node && node.source && this.importedModule(node, node.source.value);
      return exportsIn(
        node,
        source ? this.exportsOf(source, new Set(seen).add(module)) : new Map(),
      );
    });
    return new Map(entries);
  }

  /** The expression that a name stands for, followed through constants and imports. */
  valueOf(expression: Node, depth = 0): Node {
    const node = bare(expression);
    const binding = depth < 20 ? this.bindingOf(node) : undefined;
    const { imported, value, keys } = binding ?? {};
    const module = imported && binding && this.importedModule(binding.id, imported.from);
    const next = module
      ? this.exportsOf(module).get(imported.name)
      : keys?.length === 0
        ? value
        : undefined;
    return next ? this.valueOf(next, depth + 1) : node;
  }

  /** An expression as a variable that is not an alias, and the keys that lead from it. */
  chainOf(expression: Node, depth = 0): { root: Node; binding?: Binding; keys: string[] } {
    const node = bare(expression);
    const member = asMember(node);
    const binding = this.bindingOf(node);
    const isAlias =
      binding?.value &&
      depth < 20 &&
      (asMember(bare(binding.value)) || bare(binding.value).type === "Identifier");
    const inner = member?.object ?? (isAlias ? binding.value : undefined);
    if (!inner) return { root: node, binding, keys: binding?.keys ?? [] };
    const chain = this.chainOf(inner, depth + 1);
    return {
      ...chain,
      keys: [...chain.keys, ...(member ? [member.name ?? "?"] : (binding?.keys ?? []))],
    };
  }

  private usesIn = (
    module: Module,
    targetsOf: (node: Node) => Node[],
  ): Map<Binding | undefined, Node[]> => {
    const uses = new Map<Binding | undefined, Node[]>();
    for (const node of module.nodes)
      for (const binding of new Set(targetsOf(node).map((target) => this.bindingOf(bare(target)))))
        if (!uses.get(binding)?.push(node)) uses.set(binding, [node]);
    return uses;
  };
  private calls = memo((module: Module) => this.usesIn(module, argumentsOf));
  private changes = memo((module: Module) => this.usesIn(module, changedBy));

  /** The calls that are given a variable, and so may change what it holds. */
  callsWith = (binding: Binding): Node[] =>
    this.calls(this.moduleOf(binding.id)).get(binding) ?? [];

  /** The places where a variable, or what it holds, is changed. */
  changesTo = (binding: Binding): Node[] =>
    this.changes(this.moduleOf(binding.id)).get(binding) ?? [];
}
