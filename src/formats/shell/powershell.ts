// PowerShell text, in the syntax that version 5.1 has too.

import { posix } from "node:path";
import type { PathWord } from "./path-words.ts";
import { endsInSingleQuotes } from "./quoting.ts";

/** PowerShell takes typographic quotes for plain ones. */
const inSingleQuotes = (text: string): string => text.replace(/['\u2018-\u201b]/g, "$&$&");

export const powerShellText = (text: string): string => `'${inSingleQuotes(text)}'`;

/**
 * To PowerShell, `${NAME}` is not the environment's. This makes it stand for these values wherever
 * it is. At the start of a path that takes the value itself, since a variable cannot begin a command.
 */
export const withVariables = (command: string, values: Record<string, string>): string =>
  command.replace(/\$\{(\w+)\}(?=([/\\])?)/g, (whole, name, slash, at) => {
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (value === undefined) return whole;
    if (endsInSingleQuotes(command.slice(0, at).replaceAll("\\", "/")))
      return inSingleQuotes(value);
    return slash ? value.replace(/[^\w:\\/.-]/gu, "`$&") : `\${env:${name}}`;
  });

/** To follow a command. By itself, PowerShell turns every failure into status 1. */
export const KEEP_STATUS =
  "if (!$? -or $LASTEXITCODE -eq 2) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }";

const WORD = /"[^"]*"|'[^']*'|(?:\$\{[^}]*\}|[^\s;|&(){}"'])+/g;
const ROOT = /^(?:\$\{?(?:env:)?|%)(\w+_PROJECT_DIR|PWD|\w*PLUGIN_ROOT|extensionPath)[}%]?\//i;

/** The files that a command names. None is a `program`, since none needs a run bit. */
export const powerShellPathWords = (command: string): PathWord[] =>
  [...command.matchAll(WORD)].flatMap(({ 0: text, index: start }): PathWord[] => {
    const word = text.replace(/^(["'])(.*)\1$/s, "$2").replaceAll("\\", "/");
    const [root = "", variable = ""] = ROOT.exec(word) ?? [];
    const path = word.slice(root.length);
    if (!/^(?!-)[\w.@ -]+(\/[\w.@ -]+)*$/.test(path) || !/\.\w+$/.test(path)) return [];
    const isScript = /\.(ps1|[cm]?[jt]s|py)$/i.test(path) || /\/.*\.(cmd|bat|exe)$/i.test(word);
    const from = /PLUGIN|extension/i.test(variable) ? "plugin" : root ? "project" : "cwd";
    const role = isScript && (word.includes("/") || !word.includes(" ")) ? "script" : "argument";
    return [{ start, end: start + text.length, text, path: posix.normalize(path), from, role }];
  });

/** A path below a variable, in place of the word at `start`. A quoted program needs `&` to run. */
export function powerShellPath(
  command: string,
  start: number,
  folder: string,
  path: string,
): string {
  const call = /(^|[;{(|\n]|&&)\s*$/.test(command.slice(0, start)) ? "& " : "";
  return `${call}"${folder}/${path.replace(/["$`\u201c-\u201e]/g, "`$&")}"`;
}
