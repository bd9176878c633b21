// The names that import and export statements give.

import type { ExportNamedDeclaration, ImportDeclaration, Node } from "@babel/types";
import { asMember, keyName } from "./syntax.ts";

type Export = [name: string, value: Node];

export function importedName(specifier: ImportDeclaration["specifiers"][number]): string {
  if (specifier.type === "ImportSpecifier") return keyName(specifier.imported) ?? "";
  return specifier.type === "ImportDefaultSpecifier" ? "default" : "*";
}

function declaredBy({ declaration }: ExportNamedDeclaration): Node[] {
  if (!declaration || declaration.type.startsWith("TS")) return [];
  return declaration.type === "VariableDeclaration"
    ? declaration.declarations.map(({ id }) => id)
    : [(declaration as { id: Node }).id];
}

function namedExports(node: ExportNamedDeclaration, theirs: Map<string, Node>): Export[] {
  const listed = node.specifiers.flatMap((each): Export[] => {
    if (each.type !== "ExportSpecifier" || each.exportKind === "type") return [];
    return [
      [
        keyName(each.exported) ?? "",
        node.source ? (theirs.get(keyName(each.local) ?? "") ?? each) : each.local,
      ],
    ];
  });
  return [...declaredBy(node).map((id): Export => [keyName(id) ?? "", id]), ...listed];
}

/**
 * What one statement exports. `theirs` are the exports of the module that it names, if it names
 * one.
 */
export function exportsIn(node: Node, theirs: Map<string, Node>): Export[] {
  if (node.type === "ExportDefaultDeclaration") return [["default", node.declaration]];
  if (node.type === "ExportAllDeclaration")
    return [...theirs].filter(([name]) => name !== "default");
  if (node.type === "ExportNamedDeclaration")
    return node.exportKind === "type" ? [] : namedExports(node, theirs);
  if (node.type !== "ExpressionStatement" || node.expression.type !== "AssignmentExpression")
    return [];
  const target = asMember(node.expression.left);
  return target?.name === "exports" && keyName(target.object) === "module"
    ? [["module.exports", node.expression.right]]
    : [];
}
