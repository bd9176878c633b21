// Parsing, and walking the tree. Nothing here runs the code.
import type * as Parser from "@babel/parser";
import type { Function as FunctionNode, Node, Program } from "@babel/types";
import { InputError, locator, type SourceFile } from "../../../ir/source.ts";
import { tooDeep } from "../../documents/document.ts";
import { load } from "../../documents/lazy.ts";

export function parseProgram(file: SourceFile): Program {
  try {
    const plugins: Parser.ParserPlugin[] = /\.[cm]?tsx?$/.test(file.path) || !/\.\w+$/.test(file.path) ? ["typescript"] : [];
    const options = { sourceType: "module", plugins, attachComment: false, createImportExpressions: true } as const;
    return load<typeof Parser>("@babel/parser").parse(file.text, options).program;
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep(locator(file)(0));
    const { message, pos = 0 } = error as SyntaxError & { pos?: number };
    throw new InputError(
      `This module has a syntax error: ${message.replace(/ \(\d+:\d+\)$/, "")}`,
      "Mend it here, then run the command again.",
      locator(file)(pos),
    );
  }
}

const isNode = (value: unknown): value is Node => typeof (value as Node | null)?.type === "string";
const typesOnly = /^(typeAnnotation|typeParameters|typeArguments|returnType|superTypeParameters|implements|loc|extra)$/;

export function childrenOf(node: Node): Node[] {
  if (/^TS(InterfaceDeclaration|TypeAliasDeclaration|DeclareFunction)$/.test(node.type) || ("declare" in node && node.declare)) return [];
  return Object.entries(node).flatMap(([key, value]) => (typesOnly.test(key) ? [] : [value].flat().filter(isNode)));
}

export const isFunction = (node?: Node | null): node is FunctionNode =>
  /^(Function(Declaration|Expression)|ArrowFunctionExpression|(Object|Class|ClassPrivate)Method)$/.test(node?.type ?? "");

/** The node and all below it. With `shallow`, not what stands in the functions inside it. */
export function descendants(root: Node, shallow = false): Node[] {
  const nodes = [root];
  for (const node of nodes) if (node === root || !shallow || !isFunction(node)) nodes.push(...childrenOf(node));
  return nodes;
}

/** An expression without the casts and `await` around it. */
export function bare(node: Node): Node {
  if (node.type === "AwaitExpression") return bare(node.argument);
  return /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|ParenthesizedExpression)$/.test(node.type)
    ? bare((node as { expression: Node }).expression)
    : node;
}

export function literalText(node?: Node | null): string | undefined {
  const value = node && bare(node);
  if (value?.type === "TemplateLiteral") return value.expressions.length === 0 ? (value.quasis[0]?.value.cooked ?? undefined) : undefined;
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

/** The expressions that a function returns. */
export function returnsOf(node: FunctionNode): Node[] {
  if (node.body.type !== "BlockStatement") return [node.body];
  return descendants(node, true).flatMap((each) => (each.type === "ReturnStatement" && each.argument) || []);
}
