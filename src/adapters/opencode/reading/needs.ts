// What a callback relies on that other hosts do not have.
import type { Node } from "@babel/types";
import type { Finding } from "../../../ir/finding.ts";
import { missingFromShell, suppliedInputs } from "../running/supplied.ts";
import type { Binding, Graph } from "./graph.ts";
import { asCall, asMember, bare, descendants, isFunction, keyName } from "./syntax.ts";

/** The code that a node refers to. With `shallow`, only what it calls. */
function codeBehind(graph: Graph, node: Node, shallow: boolean): Node | undefined {
  const target = shallow ? asCall(node)?.callee : graph.isReference(node) && node;
  if (!target) return undefined;
  const { imported, id } = graph.bindingOf(target) ?? {};
  const whole = id && imported?.name === "*" && graph.importedModule(id, imported.from)?.program;
  if (whole) return whole;
  const value = graph.valueOf(target);
  return value !== target || (shallow && isFunction(value)) ? value : undefined;
}

/**
 * All the code that can run for a callback: its own, what it refers to, and what runs when the
 * plugin loads.
 */
export function reachOf(
  graph: Graph,
  callback: Node,
  factory: Node,
): { own: Set<Node>; all: Set<Node> } {
  const follow = (roots: Node[], shallow: boolean): Set<Node> => {
    const nodes = new Set(roots.flatMap((root) => descendants(root, shallow)));
    for (const node of nodes) {
      const next = codeBehind(graph, node, shallow);
      for (const each of next ? descendants(next, shallow) : []) nodes.add(each);
    }
    return nodes;
  };
  const own = follow([callback], false);
  const loading = follow(
    [factory, ...[...graph.modules.values()].map(({ program }) => program)],
    true,
  );
  // Another subscriber's loop does not run for this callback.
  const loops = new Set(
    [...loading]
      .filter((node) => node.type === "ForOfStatement" && node.await && node !== callback)
      .flatMap((node) => descendants(node)),
  );
  return { own, all: new Set([...own, ...[...loading].filter((node) => !loops.has(node))]) };
}

/**
 * For each use of the factory's argument, the path that is taken from it. It is followed into the
 * plugin's own helpers.
 */
function inputUses(
  graph: Graph,
  factory: Node,
  nodes: Set<Node>,
): { node: Node; path: string[]; escapes: boolean }[] {
  const passed = new Map<Node, Map<number, string[]>>([[factory, new Map([[0, []]])]]);
  const pathOf = (node: Node): string[] | undefined => {
    const { binding, keys } = graph.chainOf(node);
    const start =
      binding?.parameter === undefined
        ? undefined
        : passed.get(binding.owner)?.get(binding.parameter);
    if (start) return [...start, ...keys];
    // Stored in an object or a field, it keeps its name.
    return keys.includes("client") && (binding?.parameter !== undefined || !binding)
      ? keys.slice(keys.indexOf("client"))
      : undefined;
  };
  const calls = [...graph.modules.values()].flatMap((module) =>
    module.nodes.flatMap((node) => asCall(node) ?? []),
  );
  for (let round = 0; round < 5; round++) {
    for (const { callee, args } of calls) {
      const helper = graph.valueOf(callee);
      for (const [index, argument] of isFunction(helper) ? args.entries() : []) {
        const path = pathOf(argument);
        if (path) passed.set(helper, (passed.get(helper) ?? new Map()).set(index, path));
      }
    }
  }
  return [...nodes].flatMap((node) => {
    const parent = graph.ancestors(node).find((each) => bare(each) === each);
    const isWhole =
      (asMember(node) || graph.isReference(node)) &&
      !(parent && asMember(parent)) &&
      graph.bindingOf(node)?.id !== node;
    const path = isWhole ? pathOf(node) : undefined;
    const call = parent && asCall(parent);
    return path
      ? [
          {
            node,
            path,
            escapes: Boolean(
              call && call.callee !== node && !isFunction(graph.valueOf(call.callee)),
            ),
          },
        ]
      : [];
  });
}

function missingApis(
  graph: Graph,
  factory: Node,
  nodes: Set<Node>,
): { node: Node; what: string; certain: boolean }[] {
  const inputs = inputUses(graph, factory, nodes).flatMap(({ node, path, escapes }) => {
    const what = path.join(".");
    if (suppliedInputs.some((supplied) => `${what}.`.startsWith(`${supplied}.`))) return [];
    const leadsOn =
      what === "" || suppliedInputs.some((supplied) => supplied.startsWith(`${what}.`));
    return leadsOn && !escapes
      ? []
      : [
          {
            node,
            what: leadsOn
              ? `whatever the code that gets ${what || "the plugin's input"} does with it`
              : what,
            certain: !leadsOn,
          },
        ];
  });
  const isBun = (node: Node): boolean =>
    (graph.isReference(node) && node.name === "Bun" && !graph.bindingOf(node)) ||
    (asMember(node)?.name === "Bun" &&
      /^global/.test(keyName(asMember(node)?.object ?? node) ?? ""));
  const checksForBun = [...nodes].some(
    (node) => node.type === "UnaryExpression" && node.operator === "typeof" && isBun(node.argument),
  );
  const bunApi = (node: Node): string | undefined => {
    const member = asMember(node);
    if (member && isBun(member.object)) return `Bun.${member.name}`;
    return isBun(node) && graph.parentOf(node)?.type === "VariableDeclarator" ? "Bun" : undefined;
  };
  const others = [...nodes].flatMap((node) => {
    const bun = bunApi(node);
    const what = bun ?? otherApi(graph, node);
    return what ? [{ node, what, certain: !bun || !checksForBun }] : [];
  });
  return [...inputs, ...others];
}

/** What else a node uses that only Bun can run. */
function otherApi(graph: Graph, node: Node): string | undefined {
  if (node.type === "TSModuleBlock") return "a TypeScript namespace";
  const { id, imported } = (graph.isReference(node) && graph.bindingOf(node)) || {};
  if (imported?.from === "bun" && imported.name !== "$" && id?.start !== node.start)
    return `${imported.name} from "bun"`;
  const member = asMember(node);
  const isShell =
    member &&
    (graph.valueOf(member.object).type === "TaggedTemplateExpression" ||
      keyName(member.object) === "$");
  return isShell && missingFromShell.includes(member.name ?? "")
    ? `$\`…\`.${member.name}`
    : undefined;
}

/** Variables that outlive a call, and that some callback changes. */
function sharedState(graph: Graph, callback: Node, factory: Node, own: Set<Node>): Binding[] {
  const bindings = new Set(
    [...own].flatMap((node) => (graph.isReference(node) && graph.bindingOf(node)) || []),
  );
  const outer = new Set([factory, ...graph.ancestors(callback)]);
  return [...bindings].filter(
    (binding) =>
      binding.parameter === undefined &&
      (outer.has(binding.owner) || binding.owner.type === "Program") &&
      !graph.ancestors(binding.id).includes(callback) &&
      graph
        .changesTo(binding)
        .some(
          (change) =>
            graph.ownerOf(change) !== binding.owner || graph.ancestors(change).includes(callback),
        ),
  );
}

/** A callback that `guards` would block every call if it broke, so it is left out instead. */
export function needsOf(graph: Graph, callback: Node, factory: Node, guards: boolean): Finding[] {
  const { own, all } = reachOf(graph, callback, factory);
  const imports = [...graph.modules.values()]
    .flatMap((module) => module.imports)
    .filter(({ node, eager }) => eager || all.has(node));
  const apis = new Map(
    missingApis(graph, factory, all)
      .reverse()
      .map((api) => [api.what, api]),
  );
  return [
    ...imports.flatMap(({ specifier, node, missing, eager }): Finding[] => {
      if (!missing && !specifier.startsWith("bun:")) return [];
      const message = missing
        ? `The import "${specifier}" does not resolve`
        : `"${specifier}" exists only in Bun`;
      const help = missing
        ? "Install it, or mend the path, then convert again."
        : "Use a module that Node has too.";
      return [
        {
          ...weight(eager || guards),
          code: missing ? "module-import" : "module-api",
          message,
          help,
          source: graph.position(node),
        },
      ];
    }),
    ...[...apis.values()].reverse().map(({ node, what, certain }): Finding => {
      const help =
        "Other hosts supply directory, worktree, $, client.app.log, client.tui.showToast and Node's own modules.";
      const isFatal = certain && (guards || !own.has(node));
      return {
        ...weight(isFatal),
        code: "module-api",
        message: `Outside OpenCode this ${certain ? "fails" : "may fail"}: ${what}`,
        help,
        source: graph.position(node),
      };
    }),
    ...sharedState(graph, callback, factory, own).map((binding): Finding => {
      const { id } = binding;
      // A guard that waits for another callback to fill it would pass everything, or block
      // everything.
      const isFilledElsewhere = graph.changesTo(binding).some((change) => !all.has(change));
      const message = `"${keyName(id)}" is kept between callbacks, but on other hosts it starts anew at every call`;
      return {
        ...weight(guards && isFilledElsewhere),
        code: "module-state",
        message,
        help: "Keep it in a file, by session.",
        source: graph.position(id),
      };
    }),
  ];
}

/** A callback that cannot do without what it needs stays on OpenCode. */
function weight(isFatal?: boolean): Pick<Finding, "severity" | "effect"> {
  return isFatal ? { severity: "error", effect: "unportable" } : { severity: "warning" };
}
