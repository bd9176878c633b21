// Parsing, and walking the tree. Nothing here runs the code.
import type * as Parser from "@babel/parser";
import type { Function as FunctionNode, Node, Program } from "@babel/types";
import lazy from "#lazy";
import { locator } from "../../../formats/locator.ts";
import { InputError, type SourceFile } from "../../../ir/source.ts";

export function parseProgram(file: SourceFile): Program {
  try {
    const plugins: Parser.ParserPlugin[] =
      /\.[cm]?tsx?$/.test(file.path) || !/\.\w+$/.test(file.path)
        ? ["typescript", "decorators"]
        : ["decorators"];
    // A file with no import or export is CommonJS, which may be sloppy and may return.
    const forms = { sourceType: "unambiguous", allowReturnOutsideFunction: true } as const;
    const options = { ...forms, plugins, attachComment: false };
    return lazy.babel().parse(file.text, options).program;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const { message, pos = 0 } = error as SyntaxError & { pos?: number };
    throw new InputError(
      `This module has a syntax error: ${message.replace(/ \(\d+:\d+\)$/, "")}`,
      "Mend it here, then run the command again.",
      locator(file)(pos),
    );
  }
}

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === "string";
const typesOnly =
  /^(typeAnnotation|typeParameters|typeArguments|returnType|superTypeArguments|implements|loc|extra)$/;

export function childrenOf(node: Node): Node[] {
  if (
    /^TS(InterfaceDeclaration|TypeAliasDeclaration|DeclareFunction)$/.test(node.type) ||
    ("declare" in node && node.declare)
  )
    return [];
  return Object.entries(node).flatMap(([key, value]) =>
    typesOnly.test(key) ? [] : [value].flat().filter(isNode),
  );
}

export const isFunction = (node?: Node | null): node is FunctionNode =>
  /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/.test(
    node?.type ?? "",
  );

/** The node and all below it. With `shallow`, not what stands in the functions inside it. */
export function descendants(root: Node, shallow = false): Node[] {
  const nodes = [root];
  for (const node of nodes)
    if (node === root || !shallow || !isFunction(node))
      for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

/** An expression without the casts and `await` around it. */
export function bare(node: Node): Node {
  if (node.type === "AwaitExpression") return bare(node.argument);
  return /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|ParenthesizedExpression)$/.test(
    node.type,
  )
    ? bare((node as { expression: Node }).expression)
    : node;
}

export function literalText(node?: Node | null): string | undefined {
  const value = node && bare(node);
  if (value?.type === "TemplateLiteral")
    return value.expressions.length === 0
      ? (value.quasis[0]?.value.cooked ?? undefined)
      : undefined;
  return value?.type === "StringLiteral" ? value.value : undefined;
}

export const keyName = (key: Node, computed?: boolean | null): string | undefined =>
  key.type === "Identifier" && !computed ? key.name : literalText(key);

export const asMember = (node: Node): { object: Node; name?: string } | undefined =>
  node.type === "MemberExpression" || node.type === "OptionalMemberExpression"
    ? { object: bare(node.object), name: keyName(node.property, node.computed) }
    : undefined;

export const asCall = (node: Node): { callee: Node; args: Node[] } | undefined =>
  node.type === "CallExpression" || node.type === "OptionalCallExpression"
    ? { callee: bare(node.callee), args: node.arguments }
    : undefined;

export const argumentsOf = (node: Node): Node[] =>
  node.type === "NewExpression" ? node.arguments : (asCall(node)?.args ?? []);

/** The variables that a target leads from: `a` for `a.b`, and both for `[a, b]`. */
function rootsOf(target: Node): Node[] {
  const node = bare(target);
  const inner = asMember(node)?.object ?? (node.type === "ObjectProperty" ? node.value : undefined);
  return inner
    ? rootsOf(inner)
    : /Pattern$|^RestElement$/.test(node.type)
      ? childrenOf(node).flatMap(rootsOf)
      : [node];
}

/** The variables that a node changes, or whose content it does. */
export function changedBy(node: Node): Node[] {
  if (
    node.type === "AssignmentExpression" ||
    node.type === "ForOfStatement" ||
    node.type === "ForInStatement"
  )
    return rootsOf(node.left);
  if (
    node.type === "UpdateExpression" ||
    (node.type === "UnaryExpression" && node.operator === "delete")
  )
    return rootsOf(node.argument);
  const method = asCall(node) && asMember(asCall(node)?.callee ?? node);
  return method && /^(add|set|delete|clear|push|pop|shift|unshift|splice)$/.test(method.name ?? "")
    ? rootsOf(method.object)
    : [];
}

/** The expressions that a function returns. */
export function returnsOf(node: FunctionNode): Node[] {
  if (node.body.type !== "BlockStatement") return [node.body];
  return descendants(node, true).flatMap(
    (each) => (each.type === "ReturnStatement" && each.argument) || [],
  );
}

/** Works a node out once. Names can lead back to themselves, and then get `meanwhile`. */
export function settle<Result>(
  known: Map<Node, Result>,
  node: Node,
  meanwhile: Result,
  compute: () => Result,
): Result {
  if (!known.has(node)) known.set(node, meanwhile).set(node, compute());
  return known.get(node) as Result;
}
