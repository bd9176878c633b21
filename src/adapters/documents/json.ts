import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { type JsonPath, tryParseJson } from "../../ir/json.ts";
import { InputError, locator, type SourceFile } from "../../ir/source.ts";
import { type Document, limits, tooDeep } from "./document.ts";

/** The child at `step`. Of two equal keys the last counts, as in `JSON.parse`. */
export function childOf(node: Node, step: string | number): Node | undefined {
  if (node.type === "array") return typeof step === "number" ? node.children?.[step] : undefined;
  return node.type === "object" ? node.children?.findLast(({ children }) => children?.[0]?.value === step)?.children?.[1] : undefined;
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

export function parseJson(file: SourceFile): Document {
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
      if (key && keys?.has(key.value)) quirks.push({ kind: "duplicate key", source: locate(key.offset), path: [...path] });
      keys?.add(key?.value);
      if (value?.children) visit(value);
      path.pop();
    });
  };
  visit(tree);

  const text = file.text.replace(/^\uFEFF/, " ");
  if (text !== file.text) quirks.push({ kind: "byte order mark", source: locate(0) });
  const strict = tryParseJson(text);
  if (strict === undefined) {
    for (const [kind, offset] of looseSyntax(text))
      if (!quirks.some((quirk) => quirk.kind === kind)) quirks.push({ kind, source: locate(offset) });
  }
  const at: Document["at"] = (steps, part) => {
    let node = tree;
    for (const step of steps) {
      const child = childOf(node, step);
      if (!child) return locate(node.offset);
      node = child;
    }
    return locate(part && node.parent?.type === "property" ? node.parent.offset : node.offset);
  };
  return { value: strict ?? JSON.parse(JSON.stringify(getNodeValue(tree))), at, quirks };
}
