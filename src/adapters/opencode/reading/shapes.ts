// Finds a module's factories, and the callbacks that each returns or registers.

import type { Function as FunctionNode, Node } from "@babel/types";
import { eventFact } from "../../facts.ts";
import { facts } from "../facts.ts";
import type { Graph, Module } from "./graph.ts";
import {
  asCall,
  asMember,
  bare,
  isFunction,
  keyName,
  literalText,
  returnsOf,
  settle,
} from "./syntax.ts";

export interface Callback {
  /** Absent for a part that cannot be resolved without running it. */
  key?: string;
  /** Where it is written, and what it is. */
  node: Node;
  value: Node;
}

export interface Factory {
  export: string;
  node: Node;
  callbacks: Callback[];
  /** Why OpenCode never calls it. */
  dead?: string;
}

/** Wrappers that return their argument at this index, or something that acts like it. */
function wrapped(node: Node): Node | undefined {
  const call = asCall(node);
  const name = (call && (asMember(call.callee)?.name ?? keyName(call.callee))) ?? "";
  if (name === "guardAdvisory") return call?.args[1];
  return /^(define(\w*Plugin\w*)?|freeze)$/.test(name) ? call?.args.at(-1) : undefined;
}

export class Shapes {
  private readonly values = new Map<Node, Node>();
  private readonly objects = new Map<Node, Callback[]>();

  constructor(private readonly graph: Graph) {}

  resolve(node: Node): Node {
    const value = this.graph.valueOf(node);
    const inner = wrapped(value);
    return inner ? settle(this.values, inner, value, () => this.resolve(inner)) : value;
  }

  /** The properties that an object may have. */
  private properties(expression: Node): Callback[] {
    const unknown = [{ node: expression, value: expression }];
    return settle(this.objects, expression, unknown, () => [
      ...new Set(this.propertiesOf(expression) ?? unknown),
    ]);
  }

  private propertiesOf(expression: Node): Callback[] | undefined {
    const node = this.resolve(expression);
    if (node.type === "ConditionalExpression")
      return [node.consequent, node.alternate].flatMap((each) => this.properties(each));
    if (node.type === "LogicalExpression")
      return (node.operator === "&&" ? [node.right] : [node.left, node.right]).flatMap((each) =>
        this.properties(each),
      );
    if (node.type === "NullLiteral" || keyName(node) === "undefined") return [];
    const maker = asCall(node) && this.resolve(asCall(node)?.callee ?? node);
    if (isFunction(maker)) return returnsOf(maker).flatMap((each) => this.properties(each));
    if (node.type !== "ObjectExpression") return undefined;

    const written = node.properties.flatMap((property): Callback[] => {
      if (property.type === "SpreadElement") return this.properties(property.argument);
      const key = keyName(
        property.computed ? this.graph.valueOf(property.key) : property.key,
        property.computed,
      );
      return [
        {
          key,
          node: property,
          value: property.type === "ObjectProperty" ? property.value : property,
        },
      ];
    });
    const binding = this.graph.bindingOf(bare(expression));
    const assigned = (
      binding
        ? [
            ...this.graph.changesTo(binding),
            ...this.graph.callsWith(binding).filter((call) => !wrapped(call)),
          ]
        : []
    ).map(
      (change): Callback =>
        change.type === "AssignmentExpression"
          ? { key: asMember(change.left)?.name, node: change, value: change.right }
          : { node: change, value: change },
    );
    return [...written, ...assigned];
  }

  /** Whether a call hands the whole context to a package, which may register anything. */
  private givesAwayContext(node: Node, setup: FunctionNode): boolean {
    const { graph } = this;
    const call = asCall(node);
    const isContext = ({ binding, keys }: ReturnType<Graph["chainOf"]>): boolean =>
      binding?.owner === setup && binding.parameter === 0 && keys.length === 0;
    if (!call?.args.some((each) => isContext(graph.chainOf(each)))) return false;
    const imported = graph.chainOf(call.callee).binding?.imported;
    return imported !== undefined && !graph.importedModule(node, imported.from);
  }

  /** `ctx.<domain>.hook(name, callback)` or `for await (… of ctx.event.subscribe())`. */
  private registration(node: Node): Callback[] {
    const isLoop = node.type === "ForOfStatement";
    const call = asCall(isLoop ? this.graph.valueOf(node.right) : node);
    const keys = call ? this.graph.chainOf(call.callee).keys : [];
    const [domain, method] = keys.slice(-2);
    if (isLoop) return method === "subscribe" ? [{ key: "ctx.event", node, value: node }] : [];
    if (method !== "hook") return [];
    const [name, value = node] = call?.args ?? [];
    const event = name && literalText(this.graph.valueOf(name));
    return [{ key: event && `ctx.${domain}.${event}`, node, value }];
  }

  /**
   * Version 2's callbacks. The context can travel through classes and lists, so each such call in
   * the plugin's files counts.
   */
  private registered(setup: FunctionNode): Callback[] {
    return [...this.graph.modules.values()]
      .flatMap(({ nodes }) => nodes)
      .flatMap((node) =>
        this.givesAwayContext(node, setup) ? [{ node, value: node }] : this.registration(node),
      );
  }

  private factory(name: string, node: Node, isSetup = false): Factory {
    const value = this.resolve(node);
    if (!isFunction(value)) return { export: name, node, callbacks: [{ node, value: node }] };
    return {
      export: name,
      node: value,
      callbacks: isSetup
        ? this.registered(value)
        : returnsOf(value).flatMap((each) => this.properties(each)),
    };
  }

  /**
   * An export that is `{id, server}` or `{id, setup}`. With both, `setup` counts only for events
   * that `server` lacks.
   */
  private definition(name: string, node: Node): Factory[] | undefined {
    const properties = this.resolve(node).type === "ObjectExpression" ? this.properties(node) : [];
    const [id, server, setup] = ["id", "server", "setup"].map((key) =>
      properties.findLast((each) => each.key === key),
    );
    const first = server && this.factory(name, server.value);
    const second = setup && this.factory(name, setup.value, true);
    const eventOf = ({ key = "" }: Callback): string | undefined =>
      /^(ctx\.)?event$/.test(key) ? "stop" : eventFact(facts, key)?.event;
    const served = new Set(first?.callbacks.map(eventOf));
    const rest =
      second && first
        ? {
            ...second,
            callbacks: second.callbacks.filter(
              (each) => eventOf(each) && !served.has(eventOf(each)),
            ),
          }
        : second;
    const dead = !id && name === "default" ? 'its default export has no "id"' : undefined;
    return first || rest
      ? [first, rest].flatMap((factory) => (factory ? { ...factory, dead } : []))
      : undefined;
  }

  factories(module: Module): Factory[] {
    const exports = this.graph.exportsOf(module);
    const main = exports.get("default") ?? exports.get("module.exports");
    const definition = main && this.definition("default", main);
    if (definition) return definition;
    if (main && !exports.has("default"))
      return [{ ...this.factory("default", main), dead: "module.exports is not {id, server}" }];

    // Every export is called as a factory, and aliases of one function once.
    const distinct = new Map(
      [...exports]
        .sort(([a], [b]) => (a < b ? 1 : -1))
        .map(([name, node]) => [this.resolve(node), name]),
    );
    const isData = (node: Node): boolean =>
      /Literal$|^(Array|Object|New)Expression$/.test(node.type) && !this.definition("", node);
    const data = [...distinct].find(([node]) => isData(node));
    const dead = data && `its export "${data[1]}" is not a function`;
    return [...distinct].reverse().flatMap(([node, name]): Factory[] => {
      if (isData(node))
        return name === "default"
          ? [{ export: name, node, callbacks: this.properties(node), dead }]
          : [];
      // A helper that returns a text or a flag has no callbacks.
      const isCallback = ({ key, value }: Callback): unknown =>
        key || !/Literal$|^(Binary|Unary)Expression$/.test(this.resolve(value).type);
      return (this.definition(name, node) ?? [this.factory(name, node)]).map((factory) => ({
        ...factory,
        callbacks: factory.callbacks.filter(isCallback),
        dead,
      }));
    });
  }
}
