import type * as Toml from "toml-eslint-parser";
import lazy from "#lazy";
import type { JsonPath } from "../ir/json.ts";
import { InputError, type SourceFile } from "../ir/source.ts";
import { checkBrackets, type Document, limits, tooDeep, tooMany } from "./document.ts";
import { locator } from "./locator.ts";

export function parseToml(file: SourceFile): Document {
  const { parseTOML, getStaticTOMLValue, ParseError } = lazy.toml();
  const locate = locator(file);
  const offsets = new Map<string, number>();
  const mark = (path: JsonPath, offset: number): void => {
    for (
      let length = path.length;
      length > 0 && !offsets.has(JSON.stringify(path.slice(0, length)));
      length--
    ) {
      offsets.set(JSON.stringify(path.slice(0, length)), offset);
    }
  };
  const pathOf = (node: Toml.AST.TOMLNode, parent: JsonPath): JsonPath => {
    if (node.type === "TOMLTable") return node.resolvedKey;
    return node.type === "TOMLKeyValue" ? [...parent, ...getStaticTOMLValue(node.key)] : parent;
  };
  const visit = (node: Toml.AST.TOMLNode, path: JsonPath): void => {
    const here = pathOf(node, path);
    if (here.length > limits.depth) throw tooDeep(locate(node.range[0]));
    mark(here, node.range[0]);
    if (node.type === "TOMLKeyValue") visit(node.value, here);
    else if (node.type === "TOMLArray")
      for (const [index, element] of node.elements.entries()) visit(element, [...here, index]);
    else if ("body" in node) for (const child of node.body) visit(child, here);
  };
  checkBrackets(file, file.text);
  if ((file.text.match(/\btype *=/g)?.length ?? 0) > limits.hooks) throw tooMany(file);
  try {
    const program = parseTOML(file.text.replace(/^\uFEFF/, " "));
    visit(program, []);
    const at = (path: JsonPath): number =>
      offsets.get(JSON.stringify(path)) ?? (path.length > 0 ? at(path.slice(0, -1)) : 0);
    return { value: getStaticTOMLValue(program), at: (path) => locate(at(path)), quirks: [] };
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep(locate(0));
    if (!(error instanceof ParseError)) throw error;
    throw new InputError(
      `This is not valid TOML: ${error.message}`,
      "Mend the syntax here, then run the command again.",
      locate(error.index),
    );
  }
}
