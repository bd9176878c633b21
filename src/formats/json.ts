import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "#jsonc";
import type { Fields, JsonPath } from "../ir/json.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { checkBrackets, type Document, limits, tooDeep } from "./document.ts";
import { locator } from "./locator.ts";
import { tryParseJson, valueAt } from "./values.ts";

/** The child at `step`. Of two equal keys the last counts, as in `JSON.parse`. */
export function childOf(node: Node, step: string | number): Node | undefined {
  if (node.type === "array") return typeof step === "number" ? node.children?.[step] : undefined;
  return node.type === "object"
    ? node.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1]
    : undefined;
}

export function jsonTree(file: SourceFile): Node {
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    // A blank in place of the byte order mark keeps every offset.
    tree = parseTree(file.text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(locator(file)(0)) : error;
  }
  const [first] = errors;
  if (tree && !first) return tree;
  const cause = first
    ? printParseErrorCode(first.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()
    : "value expected";
  throw new InputError(
    `This is not valid JSON: ${cause}`,
    "Mend the syntax here, then run the command again.",
    locator(file)(first?.offset ?? 0),
  );
}

export function* looseSyntax(text: string): Iterable<["comment" | "trailing comma", number]> {
  const scanner = createScanner(text);
  let comma: number | undefined;
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const offset = scanner.getTokenOffset();
    const first = text.charAt(offset);
    if (first === "/") yield ["comment", offset];
    else if (comma !== undefined && "]}".includes(first)) yield ["trailing comma", comma];
    if (first !== "/" && first.trim()) comma = first === "," ? offset : undefined;
  }
}

function parseLoosely(file: SourceFile): Document {
  const tree = jsonTree(file);
  const locate = locator(file);
  const quirks: Document["quirks"] = [];
  const path: JsonPath = [];
  const visit = (node: Node): void => {
    if (path.length > limits.depth) throw tooDeep(locate(node.offset));
    const keys = node.type === "object" ? new Set<string>() : undefined;
    node.children?.forEach((child, index) => {
      const [key, value] = keys ? (child.children ?? []) : [undefined, child];
      path.push(key?.value ?? index);
      if (key && keys?.has(key.value))
        quirks.push({ kind: "duplicate key", source: locate(key.offset), path: [...path] });
      keys?.add(key?.value);
      if (value?.children) visit(value);
      path.pop();
    });
  };
  visit(tree);

  const text = file.text.replace(/^\uFEFF/, " ");
  if (text !== file.text) quirks.push({ kind: "byte order mark", source: locate(0) });
  for (const [kind, offset] of looseSyntax(text))
    if (!quirks.some((quirk) => quirk.kind === kind)) quirks.push({ kind, source: locate(offset) });
  const at: Document["at"] = (steps, part) => {
    let node = tree;
    for (const step of steps) {
      const child = childOf(node, step);
      if (!child) return locate(node.offset);
      node = child;
    }
    return locate(part && node.parent?.type === "property" ? node.parent.offset : node.offset);
  };
  return { value: JSON.parse(JSON.stringify(getNodeValue(tree))), at, quirks };
}

/**
 * Where each object of valid JSON starts: the nth brace outside strings is the nth object. Nothing,
 * if the keys do not line up.
 */
function objectOffsets(text: string, root: unknown): Map<unknown, number> | undefined {
  const marks = /(?:[^"{:]+|"[^"\\]*(?:\\.[^"\\]*)*"){0,1000}[{:]?/y;
  const braces = [] as number[];
  const offsets = new Map<unknown, number>();
  let keys = 0;
  while (marks.lastIndex < text.length && marks.test(text)) {
    const mark = text[marks.lastIndex - 1];
    if (mark === "{") braces.push(marks.lastIndex - 1);
    else if (mark === ":") keys++;
  }
  const visit = (value: unknown, depth: number): boolean => {
    if (typeof value !== "object" || value === null) return true;
    if (depth > limits.depth) return false;
    if (Array.isArray(value)) return value.every((item) => visit(item, depth + 1));
    offsets.set(value, braces[offsets.size] ?? 0);
    // Keys that are numbers change their order.
    return Object.keys(value).every(
      (key) => keys-- > 0 && !/^\d/.test(key) && visit((value as Fields)[key], depth + 1),
    );
  };
  return visit(root, 0) && keys === 0 ? offsets : undefined;
}

/**
 * Most files are strict JSON, and most positions are of objects. Only the rest needs a syntax tree,
 * which is ten times slower.
 */
export function parseJson(file: SourceFile): Document {
  checkBrackets(file, /[[{]{500}/.test(file.text.slice(0, 10_000)) ? file.text : "");
  const value = tryParseJson(file.text);
  const offsets = value === undefined ? undefined : objectOffsets(file.text, value);
  if (!offsets) return parseLoosely(file);
  const locate = locator(file);
  let loose: Document | undefined;
  const at: Document["at"] = (path, part) => {
    const offset = part ? undefined : offsets.get(valueAt(value, path));
    loose ??= offset === undefined ? parseLoosely(file) : undefined;
    return offset === undefined ? (loose as Document).at(path, part) : locate(offset);
  };
  return { value, at, quirks: [] };
}
