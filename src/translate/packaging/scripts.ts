// Finds the files that a command names. The command is never reprinted: only such words are replaced.
import { posix } from "node:path";
import type { Action } from "../../ir/hook.ts";

export interface PathWord {
  start: number;
  end: number;
  /** The word as written, and its path without quotes or root. */
  text: string;
  path: string;
  /** What the path starts from. `elsewhere` is the file system's root or the user's home. */
  from: "cwd" | "project" | "plugin" | "elsewhere";
  /** `program` needs a run bit; `script` is given to an interpreter. */
  role: "program" | "script" | "argument";
}

const TOKEN = /[;&|()\n]+|[<>]+|(?:\$\([^()]*\)|[^\s;&|<>()"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+/gs;
const ROOT =
  /^(?:\$\{?(\w+?_PROJECT_DIR|PWD|workspacePath|\w*PLUGIN_ROOT|extensionPath)(?::-[^}]*\}*|\})?|\$\((?:git rev-parse --show-toplevel|pwd)[^)]*\))\//;
const PREFIX = /^(\w+=.*|if|then|else|elif|do|while|!|\{|exec|env|time|nohup|command|npx|bunx|uv|pnpm|run)$/s;
const INTERPRETER = /(^|\/)((ba|z|da)?sh|node|bun|deno|tsx|ts-node|python[\d.]*|ruby|perl|php|pwsh|source|\.)$/;

const unquoted = (word: string): string =>
  word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/gs, (_, double, single, escaped) => double ?? single ?? escaped);

export function pathWords(command: string): PathWord[] {
  const words: PathWord[] = [];
  let expected: PathWord["role"] = "program";
  let hasMoved = false;
  for (const { 0: text, index: start } of command.matchAll(TOKEN)) {
    const word = unquoted(text);
    if (/^[;&|()\n]+$/.test(text)) expected = "program";
    else if (/^[<>]+$/.test(text) || (expected === "script" && /^-(\w?[cem]|-eval|p)$/.test(word))) expected = "argument";
    else if (expected !== "argument" && (PREFIX.test(word) || word.startsWith("-")))
      expected = /^(uv|npx|bunx)$/.test(word) ? "script" : expected;
    else if (expected !== "argument" && INTERPRETER.test(word)) expected = "script";
    else {
      const [root = "", variable = ""] = ROOT.exec(word) ?? [];
      const path = word.slice(root.length);
      const from = root
        ? /PLUGIN_ROOT|extensionPath/.test(variable)
          ? "plugin"
          : "project"
        : /^(\/|~|\$\{?HOME\}?\/)/.test(path)
          ? "elsewhere"
          : "cwd";
      const isPath = root || path.includes("/") || (expected !== "program" && /\.\w+$/.test(path));
      const isCertain = from === "elsewhere" || (!/[$*?{`%]/.test(path) && !(hasMoved && from === "cwd") && !path.startsWith("@"));
      if (isPath && isCertain)
        words.push({
          start,
          end: start + text.length,
          text,
          path: from === "elsewhere" ? path : posix.normalize(path),
          from,
          role: expected,
        });
      hasMoved ||= expected === "program" && word === "cd";
      expected = "argument";
    }
  }
  return words;
}

export const commandOf = (action: Action): string | undefined => (action.type === "command" ? action.command : undefined);
