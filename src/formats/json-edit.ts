// Edits JSON text in place. All that is not edited keeps its bytes, and removing what was added
// restores the text.

import type { Node } from "jsonc-parser";
import type { Fields, JsonPath } from "../ir/json.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import type { Empties } from "./document.ts";
import { childOf, jsonTree } from "./json.ts";
import { locator } from "./locator.ts";

export interface JsonEdits {
  replace: [JsonPath, unknown][];
  /**
   * Adds an item to the list at each path, making the list and its parents where they are missing.
   */
  append: [string[], unknown][];
  remove: JsonPath[];
  /** Changes how new values are written, without changing their meaning. */
  respell?(json: string): string;
}

export type Splice = [start: number, end: number, text: string];

export const endOf = (node: Node): number => node.offset + node.length;
const nodeAt = (root: Node, path: JsonPath): Node | undefined =>
  path.reduce<Node | undefined>((node, step) => node && childOf(node, step), root);

function pathOf({ parent, offset }: Node): string {
  if (!parent) return "";
  if (parent.type === "property") return `${pathOf(parent)}/${parent.children?.[0]?.value}`;
  return parent.type === "array"
    ? `${pathOf(parent)}/${parent.children?.findIndex((child) => child.offset === offset)}`
    : pathOf(parent);
}

export function splice(text: string, splices: Splice[]): string {
  let result = "";
  let at = 0;
  for (const [start, end, insert] of splices.sort((a, b) => a[0] - b[0])) {
    result += text.slice(at, start) + insert;
    at = end;
  }
  return result + text.slice(at);
}

export class Layout {
  readonly newline: string;
  readonly unit: string;
  constructor(
    private readonly text: string,
    private readonly respell = (json: string): string => json,
  ) {
    this.newline = text.includes("\r\n") ? "\r\n" : "\n";
    this.unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  }

  private before(node: Node): string {
    // Bounded, since a minified file is one long line.
    const near = this.text.slice(Math.max(node.offset - 400, 0), node.offset);
    return near.slice(near.lastIndexOf("\n") + 1);
  }

  indentOf(node: Node): string {
    return /^[ \t]*/.exec(this.before(node))?.[0] ?? "";
  }

  startsLine(node: Node): boolean {
    return /^[ \t]*$/.test(this.before(node));
  }

  /** Without `indent`, on one line. */
  format(value: unknown, indent?: string): string {
    if (indent === undefined) return this.respell(JSON.stringify(value));
    return this.respell(JSON.stringify(value, null, this.unit)).replaceAll(
      "\n",
      this.newline + indent,
    );
  }

  /** The splice that adds these keys or items at the end of a container. */
  extend(container: Node, additions: Fields | unknown[]): Splice {
    const last = container.children?.at(-1);
    const inline = last && !this.startsLine(last);
    const indent = last ? this.indentOf(last) : this.indentOf(container) + this.unit;
    const lead = inline ? " " : this.newline + indent;
    const members = Object.entries(additions).map(([key, value]) => {
      const label = Array.isArray(additions) ? "" : `${JSON.stringify(key)}: `;
      return lead + label + this.format(value, inline ? undefined : indent);
    });
    if (last) return [endOf(last), endOf(last), `,${members.join(",")}`];
    const comments = this.text.slice(container.offset + 1, endOf(container) - 1).trimEnd();
    return [
      container.offset + 1,
      endOf(container) - 1,
      comments + members.join(",") + this.newline + this.indentOf(container),
    ];
  }
}

type Members = Fields | unknown[];

/** The deepest container on the way to a list, and the keys below it that are missing. */
function containerOf(
  file: SourceFile,
  root: Node,
  path: string[],
): { container: Node; missing: string[] } {
  const depth = path.findIndex((_, index) => !nodeAt(root, path.slice(0, index + 1)));
  const missing = depth < 0 ? [] : path.slice(depth);
  const container = nodeAt(root, path.slice(0, path.length - missing.length)) ?? root;
  if (container.type === (depth < 0 ? "array" : "object")) return { container, missing };
  const message = `hookport cannot add to "${path.join(".")}", because this is not ${depth < 0 ? "a list" : "an object"}`;
  throw new InputError(
    message,
    "Mend this value; hookport normalize may be able to.",
    locator(file)(container.offset),
  );
}

/** The members with one more item, in the list that these keys lead to. */
function withItem(members: Members | undefined, [key, ...rest]: string[], item: unknown): Members {
  if (key === undefined) {
    const list = (members ?? []) as unknown[];
    list.push(item);
    return list;
  }
  // Without a prototype, any key is only a key.
  const fields = (members ?? Object.create(null)) as Fields;
  fields[key] = withItem(fields[key] as Members | undefined, rest, item);
  return fields;
}

function add(file: SourceFile, { replace, append, respell }: JsonEdits, empties: Empties): string {
  const root = jsonTree(file);
  const layout = new Layout(file.text, respell);
  const additions = new Map<Node, Members>();
  for (const [path, item] of append) {
    const { container, missing } = containerOf(file, root, path);
    additions.set(container, withItem(additions.get(container), missing, item));
  }
  for (const node of additions.keys())
    if (!node.children?.length) empties[pathOf(node)] = file.text.slice(node.offset, endOf(node));
  const replacements = replace.flatMap(([path, value]): Splice[] => {
    const node = nodeAt(root, path);
    return node
      ? [
          [
            node.offset,
            endOf(node),
            layout.format(value, layout.startsLine(node) ? layout.indentOf(node) : undefined),
          ],
        ]
      : [];
  });
  return splice(file.text, [
    ...replacements,
    ...[...additions].map(([node, members]) => layout.extend(node, members)),
  ]);
}

function commaAfter(text: string, node: Node): Splice[] {
  const gap = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
  gap.lastIndex = endOf(node);
  gap.test(text);
  return text[gap.lastIndex] === "," ? [[gap.lastIndex, gap.lastIndex + 1, ""]] : [];
}

/**
 * Where the blanks before a node start. A line comment before it keeps the line break that ends it.
 */
function startOfGap(text: string, { offset }: Node): number {
  let start = offset;
  while (/\s/.test(text.charAt(start - 1))) start--;
  const line = text.slice(text.lastIndexOf("\n", start - 1) + 1, start);
  return /\/\/[^"]*$/.test(line) ? offset : start;
}

function remove(file: SourceFile, paths: JsonPath[], empties: Empties): string {
  const { text } = file;
  const root = jsonTree(file);
  const doomed = new Set(paths.map((path) => nodeAt(root, path)));
  /** A container goes with its last child, unless it was there before anything was added. */
  const emptied = (node: Node): Splice[] | "gone" => {
    const original = empties[pathOf(node)] ?? (node === root ? "{}" : undefined);
    delete empties[pathOf(node)];
    return original === undefined ? "gone" : [[node.offset, endOf(node), original]];
  };
  /** The splices for a node, or `gone` when nothing is left of it. */
  const prune = (node: Node): Splice[] | "gone" => {
    if (doomed.has(node)) return "gone";
    const children = node.children ?? [];
    if (node.type === "property") return children[1] ? prune(children[1]) : [];
    const results = children.map(prune);
    if (children.length > 0 && results.every((result) => result === "gone")) return emptied(node);
    const firstKept = results.findIndex((result) => result !== "gone");
    return children.flatMap((child, index) => {
      const result = results[index] ?? [];
      if (result !== "gone") return result;
      const withComma = (index > firstKept && children[index - 1]) || child;
      return [
        [startOfGap(text, child), endOf(child), ""],
        ...commaAfter(text, withComma),
      ] satisfies Splice[];
    });
  };
  const splices = prune(root);
  return splices === "gone" ? text : splice(text, splices);
}

/** Updates `empties` as containers are filled and emptied. */
export function editJson(file: SourceFile, edits: JsonEdits, empties: Empties): string {
  const text =
    edits.replace.length + edits.append.length > 0 ? add(file, edits, empties) : file.text;
  return edits.remove.length > 0 ? remove({ ...file, text }, edits.remove, empties) : text;
}
