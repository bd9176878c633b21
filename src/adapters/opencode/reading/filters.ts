// Works out for which tools, or types of event, a callback does anything at all.

import type {
  IfStatement,
  LogicalExpression,
  Node,
  SwitchStatement,
  TryStatement,
} from "@babel/types";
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
    const members = this.searchedList(node);
    return members && texts(members);
  }

  /** For `list.includes(subject)` or `set.has(subject)`: the members, if they never change. */
  private searchedList(node: Node): (Node | null)[] | undefined {
    const call = asCall(node);
    const method = call && asMember(call.callee);
    if (!call?.args[0] || !method || !/^(includes|has)$/.test(method.name ?? "")) return undefined;
    if (!this.isSubject(call.args[0]) || !this.isConstant(method.object)) return undefined;
    const binding = this.graph.bindingOf(method.object);
    if (binding && this.graph.callsWith(binding).length > 0) return undefined;
    const holder = this.graph.valueOf(method.object);
    const list =
      holder.type === "NewExpression" && holder.arguments[0]
        ? this.graph.valueOf(holder.arguments[0])
        : holder;
    return list.type === "ArrayExpression" ? list.elements : undefined;
  }

  private truthOfLogic({ left, right, operator }: LogicalExpression): Truth {
    const decisive = operator === "||";
    const first = this.test(left);
    if (first === "acts" || first === decisive) return first;
    const second = this.test(right);
    return first === "maybe" && second === !decisive ? "maybe" : second;
  }

  /**
   * For any other expression: what the constant that it names is known to be, unless evaluating it
   * has an effect.
   */
  private truthOfValue(node: Node): Truth {
    const alias =
      this.graph.isReference(node) && this.isConstant(node) ? this.graph.valueOf(node) : node;
    const known = alias === node ? "maybe" : this.test(alias);
    const hasEffect =
      /(Call|New|Assignment|Update|Yield|TaggedTemplate|Import)Expression$/.test(node.type) ||
      (node.type === "UnaryExpression" && node.operator === "delete");
    if (hasEffect || childrenOf(node).some((child) => this.test(child) === "acts")) return "acts";
    return known === "acts" ? "maybe" : known;
  }

  private truthOf(node: Node): Truth {
    const values = this.compared(node);
    const isNegated = node.type === "BinaryExpression" && node.operator.startsWith("!");
    if (values) return values.some(({ text }) => text === this.value) !== isNegated;
    if (this.isSubject(node) || isFunction(node)) return "maybe";
    if (node.type === "UnaryExpression" && node.operator === "!") {
      const inner = this.test(node.argument);
      return typeof inner === "boolean" ? !inner : inner;
    }
    return node.type === "LogicalExpression" && node.operator !== "??"
      ? this.truthOfLogic(node)
      : this.truthOfValue(node);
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

  private isIdle(expression?: Node | null): boolean {
    if (expression && !this.isSafe(expression)) this.risks++;
    return !expression || this.test(expression) !== "acts";
  }

  private flowOfSwitch(node: SwitchStatement): Flow {
    if (!this.compared(node)) return "acts";
    const hit = node.cases.findIndex(({ test }) => test && this.text(test) === this.value);
    const start = hit >= 0 ? hit : node.cases.findIndex(({ test }) => !test);
    if (start < 0) return "goes on";
    const flow = this.sequence(node.cases.slice(start).flatMap(({ consequent }) => consequent));
    return flow === "breaks" ? "goes on" : flow;
  }

  private flowOfIf({ test, consequent, alternate }: IfStatement): Flow {
    if (!this.isIdle(test)) return "acts";
    const truth = this.test(test);
    return either([
      ...(truth === false ? [] : [this.flow(consequent)]),
      ...(truth === true ? [] : [this.flow(alternate)]),
    ]);
  }

  private flow(node: Node | null | undefined): Flow {
    if (!node) return "goes on";
    switch (node.type) {
      case "EmptyStatement":
      case "FunctionDeclaration":
        return "goes on";
      case "BlockStatement":
        return this.sequence(node.body);
      case "TryStatement":
        return this.attempt(node);
      case "VariableDeclaration":
        return node.declarations.every(({ init }) => this.isIdle(init)) ? "goes on" : "acts";
      case "ReturnStatement":
        return this.isIdle(node.argument) ? "leaves" : "acts";
      case "ContinueStatement":
        return "leaves";
      case "BreakStatement":
        return node.label ? "acts" : "breaks";
      case "SwitchStatement":
        return this.flowOfSwitch(node);
      case "IfStatement":
        return this.flowOfIf(node);
      default:
        return /Expression$/.test(node.type) && this.isIdle(node) ? "goes on" : "acts";
    }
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
