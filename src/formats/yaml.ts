import lazy from "#lazy";
import { InputError, type SourceFile } from "../ir/source.ts";
import { checkBrackets, checkDepth, type Document, limits, tooMany } from "./document.ts";
import { locator } from "./locator.ts";

/** Parses the file, or only the part from `start` to `end`. */
export function parseYaml(file: SourceFile, start = 0, end = file.text.length): Document {
  const { parseDocument, isCollection, isMap, isNode, isScalar } = lazy.yaml();
  const locate = locator(file);
  const invalid = (cause: string, offset: number): InputError =>
    new InputError(
      `This is not valid YAML: ${cause}`,
      "Mend the syntax here, then run the command again.",
      locate(start + offset),
    );
  const text = file.text.slice(start, end);
  checkBrackets(file, text);
  if ((text.match(/^ *- +[{"']? *\w+["']?:/gm)?.length ?? 0) > limits.hooks) throw tooMany(file);
  const document = parseDocument(text, { prettyErrors: false, merge: true });
  const [error] = document.errors;
  if (error) throw invalid(error.message, error.pos[0]);

  const at: Document["at"] = (path, part) => {
    let [node, key]: unknown[] = [document.contents];
    for (const step of path) {
      const child = isCollection(node) ? node.get(step, true) : undefined;
      if (!isNode(child)) break;
      key = isMap(node)
        ? node.items.find((pair) => isScalar(pair.key) && pair.key.value === step)?.key
        : undefined;
      node = child;
    }
    const found = (part && key) || node;
    return locate(start + ((isNode(found) && found.range?.[0]) || 0));
  };
  let value: unknown;
  try {
    // Through JSON, so that an alias that contains itself is refused here.
    value = JSON.parse(JSON.stringify(document.toJS() ?? null));
  } catch (cause) {
    throw invalid(cause instanceof ReferenceError ? cause.message : "an alias contains itself", 0);
  }
  checkDepth(value, at);
  return { value, at, quirks: [] };
}

/**
 * One top-level key of a Markdown file's frontmatter. The other keys are often not strict YAML, and
 * do not matter.
 */
export function parseFrontmatterKey(file: SourceFile, key: string): Document | undefined {
  const frontmatter =
    /^\uFEFF?---[ \t]*\r?\n(?:.*\r?\n)*?(?=---[ \t]*(?:\r?\n|$))/.exec(file.text)?.[0] ?? "";
  const blocks = [
    ...frontmatter.matchAll(
      new RegExp(`^["']?${key}["']?[ \\t]*:.*\\r?\\n(?:(?:[ \\t#}\\]-].*)?\\r?\\n)*`, "gm"),
    ),
  ];
  const first = blocks[0];
  const last = blocks.at(-1);
  if (!first || !last) return undefined;
  try {
    return parseYaml(file, 0, frontmatter.length);
  } catch {
    return parseYaml(file, first.index, last.index + last[0].length);
  }
}
