// Cursor strips `//…` and `/*…*/` from its file before parsing it, even inside strings.

import { locator } from "../../formats/locator.ts";
import type { Finding } from "../../ir/finding.ts";
import type { SourceFile } from "../../ir/source.ts";

/** JSON in which no slash opens or closes a comment. */
export const withoutCommentMarks = (json: string): string =>
  json.replace(/\/(?=[/*])|(?<=\*)\//g, "\\u002f");

/** The strings that Cursor would cut. */
export function commentFaults(file: SourceFile): Finding[] {
  const { text } = file;
  const lastCloser = text.lastIndexOf("*/");
  const tokens = /\/[/*]/.test(text)
    ? [...text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|\/\/.*|\/\*[\s\S]*?\*\//g)]
    : [];
  const locate = locator(file);
  return tokens.flatMap(({ 0: token, index }): Finding[] => {
    const opener = token.indexOf("/*");
    const mark = token.includes("//")
      ? "//"
      : opener >= 0 && lastCloser > index + opener + 1 && "/*";
    if (!token.startsWith('"') || !mark) return [];
    return [
      {
        message: `Cursor takes the ${mark} in this string for the start of a comment`,
        help: "Move the text into a script, or write that slash as \\u002f.",
        source: locate(index + token.indexOf(mark)),
        // A comment that ends within its string only changes that string.
        code: mark === "//" || !token.includes("*/", opener + 2) ? "file-dropped" : "invalid-entry",
        severity: "error",
      },
    ];
  });
}
