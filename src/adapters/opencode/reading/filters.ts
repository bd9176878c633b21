// Works out for which tools, or types of event, a callback does anything at all.

import type { Node, TryStatement } from "@babel/types";
import type { Graph } from "./graph.ts";
import {
  asCall,
  asMember,
  bare,
  childrenOf,
  descendants,
  isFunction,
  keyName,
  literalText,
  settle,
} from "./syntax.ts";

export interface Filter {
  /** The compared values for which it acts. */
  values: { text: string; node: Node }[];
  /** It may also act for any other value. */
  open: boolean;
  ignoresCase?: boolean;
}

type Flow = "acts" | "leaves" | "breaks" | "goes on";
/** True or false if certain, `maybe` if not, and `acts` if finding out could have an effect. */
type Truth = boolean | "maybe" | "acts";
const OTHER = "\0";

/** What follows when either of these may. */
function either(flows: Flow[]): Flow {
  if (flows.includes("acts") || (flows.includes("breaks") && flows.includes("goes on")))
    return "acts";
  return flows.includes("goes on") ? "goes on" : flows.includes("breaks") ? "breaks" : "leaves";
}

class Prover {
  ignoresCase = false;
  private value = OTHER;
  /** Counts the expressions on the way that may throw, and so lead into a `catch`. */
  private risks = 0;
  private readonly truths = new Map<Node, Truth>();
  private readonly subjects = new Map<Node, boolean>();

  constructor(
    private readonly graph: Graph,
    private readonly isSubjectChain: (node: Node) => boolean,
  ) {}

  private isConstant(node: Node): boolean {
    const binding = this.graph.bindingOf(bare(node));
    return (
      !binding || binding.parameter !== undefined || this.graph.changesTo(binding).length === 0
    );
  }

  private isSubject = (node: Node): boolean =>
    settle(this.subjects, node, false, () => this.leadsToSubject(node));
  private test = (node: Node): Truth =>
    settle(this.truths, node, "maybe", () => this.truthOf(bare(node)));

  /** The subject itself, or the subject made a string, lower-cased or given a default. */
  private leadsToSubject(expression: Node): boolean {
    if (!this.isConstant(expression)) return false;
    if (this.isSubjectChain(expression)) return true;
    const node = this.graph.valueOf(expression);
    if (node.type === "LogicalExpression")
      return (
        node.operator !== "&&" && literalText(node.right) !== undefined && this.isSubject(node.left)
      );
    const call = asCall(node);
    const method = call && asMember(call.callee);
    if (method?.name === "toLowerCase" && this.isSubject(method.object)) {
      this.ignoresCase = true;
      return true;
    }
    return Boolean(
      call?.args[0] && keyName(call.callee) === "String" && this.isSubject(call.args[0]),
    );
  }

  private text(node: Node): string | undefined {
    return this.isConstant(node) ? literalText(this.graph.valueOf(node)) : undefined;
  }

  /** The values that a test compares the subject with. */
  compared(node: Node): Filter["values"] | undefined {
    const texts = (nodes: (Node | null)[]): Filter["values"] | undefined => {
      const all = nodes.map((each) => ({
        text: (each && this.text(each)) ?? OTHER,
        node: each ?? node,
      }));
      return all.some(({ text }) => text === OTHER) ? undefined : all;
    };
    if (node.type === "SwitchStatement")
      return this.isSubject(node.discriminant)
        ? texts(node.cases.flatMap(({ test }) => test ?? []))
        : undefined;
    if (node.type === "BinaryExpression" && /^[!=]==?$/.test(node.operator)) {
      return this.isSubject(node.left)
        ? texts([node.right])
        : this.isSubject(node.right)
          ? texts([node.left])
          : undefined;
    }
    const call = asCall(node);
    const method = call && asMember(call.callee);
    if (
      !call?.args[0] ||
      !method ||
      !/^(includes|has)$/.test(method.name ?? "") ||
      !this.isSubject(call.args[0]) ||
      !this.isConstant(method.object)
    )
      return undefined;
    const binding = this.graph.bindingOf(method.object);
    if (binding && this.graph.callsWith(binding).length > 0) return undefined;
    const holder = this.graph.valueOf(method.object);
    const list =
      holder.type === "NewExpression" && holder.arguments[0]
        ? this.graph.valueOf(holder.arguments[0])
        : holder;
    return list.type === "ArrayExpression" ? texts(list.elements) : undefined;
  }

  private truthOf(node: Node): Truth {
    const values = this.compared(node);
    if (values)
      return (
        values.some(({ text }) => text === this.value) !==
        (node.type === "BinaryExpression" && node.operator.startsWith("!"))
      );
    if (this.isSubject(node) || isFunction(node)) return "maybe";
    if (node.type === "UnaryExpression" && node.operator === "!") {
      const inner = this.test(node.argument);
      return typeof inner === "boolean" ? !inner : inner;
    }
    if (node.type === "LogicalExpression" && node.operator !== "??") {
      const [left, decisive] = [this.test(node.left), node.operator === "||"];
      if (left === "acts" || left === decisive) return left;
      const right = this.test(node.right);
      return left === "maybe" && right === !decisive ? "maybe" : right;
    }
    const alias =
      this.graph.isReference(node) && this.isConstant(node) ? this.graph.valueOf(node) : node;
    const known = alias === node ? "maybe" : this.test(alias);
    const hasEffect =
      /(Call|New|Assignment|Update|Yield|TaggedTemplate|Import)Expression$/.test(node.type) ||
      (node.type === "UnaryExpression" && node.operator === "delete");
    return hasEffect || childrenOf(node).some((child) => this.test(child) === "acts")
      ? "acts"
      : known === "acts"
        ? "maybe"
        : known;
  }

  private sequence(statements: Node[]): Flow {
    for (const statement of statements) {
      const flow = this.flow(statement);
      if (flow !== "goes on") return flow;
    }
    return "goes on";
  }

  private isSafe(expression: Node): boolean {
    const node = bare(expression);
    const isLogic =
      node.type === "LogicalExpression" ||
      (node.type === "UnaryExpression" && node.operator === "!");
    return isLogic
      ? childrenOf(node).every((each) => this.isSafe(each))
      : Boolean(this.compared(node)) || this.isSubject(node);
  }

  private attempt({ block, handler, finalizer }: TryStatement): Flow {
    const before = this.risks;
    const tried = this.flow(block);
    const caught =
      handler && this.risks > before ? either([tried, this.flow(handler.body)]) : tried;
    return finalizer && this.flow(finalizer) !== "goes on" ? "acts" : caught;
  }

  private flow(node: Node | null | undefined): Flow {
    const isIdle = (expression?: Node | null): boolean => {
      if (expression && !this.isSafe(expression)) this.risks++;
      return !expression || this.test(expression) !== "acts";
    };
    if (!node || node.type === "EmptyStatement" || node.type === "FunctionDeclaration")
      return "goes on";
    if (node.type === "BlockStatement") return this.sequence(node.body);
    if (node.type === "TryStatement") return this.attempt(node);
    if (node.type === "VariableDeclaration")
      return node.declarations.every(({ init }) => isIdle(init)) ? "goes on" : "acts";
    if (node.type === "ReturnStatement") return isIdle(node.argument) ? "leaves" : "acts";
    if (node.type === "ContinueStatement") return "leaves";
    if (node.type === "BreakStatement") return node.label ? "acts" : "breaks";
    if (node.type === "SwitchStatement" && this.compared(node)) {
      const hit = node.cases.findIndex(({ test }) => test && this.text(test) === this.value);
      const start = hit >= 0 ? hit : node.cases.findIndex(({ test }) => !test);
      const flow =
        start < 0
          ? "goes on"
          : this.sequence(node.cases.slice(start).flatMap(({ consequent }) => consequent));
      return flow === "breaks" ? "goes on" : flow;
    }
    if (node.type !== "IfStatement")
      return /Expression$/.test(node.type) && isIdle(node) ? "goes on" : "acts";
    if (!isIdle(node.test)) return "acts";
    const test = this.test(node.test);
    return either([
      ...(test === false ? [] : [this.flow(node.consequent)]),
      ...(test === true ? [] : [this.flow(node.alternate)]),
    ]);
  }

  acts(body: Node, value: string): boolean {
    this.value = value;
    this.truths.clear();
    return this.flow(body) === "acts";
  }
}

/** `keys` lead to the subject from the callback's first parameter, or from a loop's variable. */
export function filterOf(graph: Graph, callback: Node, keys: string[]): Filter {
  if (!isFunction(callback) && callback.type !== "ForOfStatement")
    return { values: [], open: true };
  const prover = new Prover(graph, (node) => {
    const { binding, keys: found } = graph.chainOf(node);
    const isOwn = isFunction(callback)
      ? binding?.owner === callback && binding.parameter === 0
      : binding && graph.ancestors(binding.id).includes(callback.left);
    return Boolean(isOwn) && found.join() === keys.join();
  });
  const compared = descendants(callback.body)
    .sort((a, b) => (a.start ?? 0) - (b.start ?? 0))
    .flatMap((node) => prover.compared(node) ?? []);
  const values = compared.filter(
    ({ text }, index) =>
      compared.findIndex((each) => each.text === text) === index &&
      prover.acts(callback.body, text),
  );
  return { values, open: prover.acts(callback.body, OTHER), ignoresCase: prover.ignoresCase };
}
