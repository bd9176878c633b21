// Makes JSON text hold a new value, by the smallest edits that it can find.
import type { Node } from "jsonc-parser";
import type { JsonPath } from "../ir/json.ts";
import type { SourceFile } from "../ir/source.ts";
import { jsonTree, looseSyntax } from "./json.ts";
import { editJson, endOf, Layout, type Splice, splice } from "./json-edit.ts";
import { isFields } from "./values.ts";

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export const commentsIn = (text: string): number[] =>
  [...looseSyntax(text)].flatMap(([kind, offset]) => (kind === "comment" ? offset : []));

export function syncJson(file: SourceFile, before: unknown, after: unknown): string {
  const layout = new Layout(file.text);
  const splices: Splice[] = [];
  const remove: JsonPath[] = [];

  const visit = (node: Node, old: unknown, next: unknown, path: JsonPath): void => {
    if (same(old, next)) return;
    const children = node.children ?? [];
    if (Array.isArray(old) && Array.isArray(next) && old.length === next.length) {
      for (const [index, child] of children.entries())
        visit(child, old[index], next[index], [...path, index]);
    } else if (
      isFields(old) &&
      isFields(next) &&
      (path.length === 0 ||
        Object.keys(old).length === Object.keys(next).length ||
        Object.keys(old).every((key) => key in next))
    ) {
      const added = Object.keys(next).filter((key) => !Object.hasOwn(old, key));
      for (const [index, { children: [key, value] = [] }] of children.entries()) {
        if (!key || !value) continue;
        // A new key in the place of one that goes is that key, renamed.
        const name = Object.hasOwn(next, key.value)
          ? key.value
          : added.find((each) => Object.keys(next)[index] === each);
        if (name === undefined) remove.push([...path, key.value]);
        else visit(value, old[key.value], next[name], [...path, name]);
        if (name === undefined || name === key.value) continue;
        splices.push([key.offset, endOf(key), JSON.stringify(name)]);
        added.splice(added.indexOf(name), 1);
      }
      if (added.length > 0)
        splices.push(layout.extend(node, Object.fromEntries(added.map((key) => [key, next[key]]))));
    } else {
      const isInline =
        !file.text.slice(node.offset, endOf(node)).includes("\n") &&
        !file.text.trim().includes("\n");
      splices.push([
        node.offset,
        endOf(node),
        isInline ? JSON.stringify(next) : layout.format(next, layout.indentOf(node)),
      ]);
    }
  };
  visit(jsonTree(file), before, after, []);
  return editJson(
    { ...file, text: splice(file.text, splices) },
    { replace: [], append: [], remove },
    {},
  );
}
