// Makes JSON text hold a new value, by the smallest edits that it can find.

import type { Node } from "jsonc-parser";
import type { Fields, JsonPath } from "../ir/json.ts";
import type { SourceFile } from "../ir/source.ts";
import { jsonTree, looseSyntax } from "./json.ts";
import { editJson, endOf, Layout, type Splice, splice } from "./json-edit.ts";
import { isFields } from "./values.ts";

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export const commentsIn = (text: string): number[] =>
  [...looseSyntax(text)].flatMap(([kind, offset]) => (kind === "comment" ? offset : []));

/** Whether an object is better edited key by key than written anew. */
function isAlike(old: Fields, next: Fields): boolean {
  return (
    Object.keys(old).length === Object.keys(next).length ||
    Object.keys(old).every((key) => key in next)
  );
}

class Differ {
  readonly splices: Splice[] = [];
  readonly remove: JsonPath[] = [];
  private readonly layout: Layout;

  constructor(private readonly text: string) {
    this.layout = new Layout(text);
  }

  private compareObjects(node: Node, old: Fields, next: Fields, path: JsonPath): void {
    const names = Object.keys(next);
    const added = new Set(names.filter((name) => !Object.hasOwn(old, name)));
    for (const [index, { children: [key, value] = [] }] of (node.children ?? []).entries()) {
      if (!key || !value) continue;
      const inItsPlace = names[index] ?? "";
      if (Object.hasOwn(next, key.value))
        this.compare(value, old[key.value], next[key.value], [...path, key.value]);
      else if (added.delete(inItsPlace)) {
        // A new key in the place of one that goes is that key, renamed.
        this.compare(value, old[key.value], next[inItsPlace], [...path, inItsPlace]);
        this.splices.push([key.offset, endOf(key), JSON.stringify(inItsPlace)]);
      } else this.remove.push([...path, key.value]);
    }
    if (added.size > 0)
      this.splices.push(
        this.layout.extend(node, Object.fromEntries([...added].map((name) => [name, next[name]]))),
      );
  }

  compare(node: Node, old: unknown, next: unknown, path: JsonPath): void {
    const { layout } = this;
    if (same(old, next)) return;
    if (Array.isArray(old) && Array.isArray(next) && old.length === next.length) {
      for (const [index, child] of (node.children ?? []).entries())
        this.compare(child, old[index], next[index], [...path, index]);
    } else if (isFields(old) && isFields(next) && (path.length === 0 || isAlike(old, next))) {
      this.compareObjects(node, old, next, path);
    } else {
      const indent = this.text.trim().includes("\n") ? layout.indentOf(node) : undefined;
      this.splices.push([node.offset, endOf(node), layout.format(next, indent)]);
    }
  }
}

export function syncJson(file: SourceFile, before: unknown, after: unknown): string {
  const differ = new Differ(file.text);
  differ.compare(jsonTree(file), before, after, []);
  return editJson(
    { ...file, text: splice(file.text, differ.splices) },
    { replace: [], append: [], remove: differ.remove },
    {},
  );
}
