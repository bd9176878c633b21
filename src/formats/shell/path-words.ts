// Finds the files that a command names. The command is never reprinted: only such words are
// replaced.

import { posix } from "node:path";
import type { Token } from "./lexer.ts";
import { lex, wordValue } from "./lexer.ts";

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

const ROOT =
  /^(?:\$\{?(\w+?_PROJECT_DIR|PWD|workspacePath|\w*PLUGIN_ROOT|extensionPath)(?::-[^}]*\}*|\})?|\$\((?:git rev-parse --show-toplevel|pwd)[^)]*\))\//;
const PREFIX =
  /^(\w+=.*|if|then|else|elif|do|while|!|\{|exec|env|time|nohup|command|timeout|[\d.]+[sm]?|npx|bunx|uv|pnpm|run)$/s;
const INTERPRETER =
  /(^|\/)((ba|z|da)?sh|node|bun|deno|tsx|ts-node|python[\d.]*|ruby|perl|php|pwsh|source|\.)$/;

/**
 * Flags after which an interpreter takes code or a module's name, and no script. A shell's `-e` is
 * not one.
 */
const endsSearch = (program: string, flag: string): boolean =>
  (/sh$/.test(program) ? /^-\w*c$/ : /^-(\w?[cem]|p|-eval|-print)$/).test(flag);
const takesValue = /^(-\w*o|-r|--(require|import|loader|with|python|package|project|config))$/;

/** A word that is neither a wrapper, an option nor an interpreter. */
interface Operand {
  token: Token;
  role: PathWord["role"];
  /** It follows a shell's `-c`, and so may be a whole command. */
  isInline: boolean;
}

/** How far a command has been read: what its next operand is, and which program takes that. */
interface Progress {
  expected: PathWord["role"];
  interpreter?: string;
}

/** Returns nothing where the word is the operand that was expected. */
function pastWord(word: string, previous: string, progress: Progress): Progress | undefined {
  const { expected, interpreter = "" } = progress;
  if (expected === "argument") return undefined;
  if (expected === "script" && endsSearch(interpreter, word)) {
    return { expected: /sh$/.test(interpreter) ? "program" : "argument", interpreter };
  }
  const isValue = expected === "script" && takesValue.test(previous);
  if (/^(uv|npx|bunx)$/.test(word)) return { expected: "script", interpreter: word };
  if (isValue || PREFIX.test(word) || word.startsWith("-")) return progress;
  return INTERPRETER.test(word) ? { expected: "script", interpreter: word } : undefined;
}

function* operandsOf(tokens: Token[]): Iterable<Operand> {
  let progress: Progress = { expected: "program" };
  let previous = "";
  for (const token of tokens) {
    if (token.kind === "operator") progress = { expected: "program" };
    if (token.kind === "redirection") progress = { expected: "argument" };
    if (token.kind !== "word") continue;
    const word = wordValue(token);
    const next = pastWord(word, previous, progress);
    const { expected: role, interpreter } = progress;
    if (!next) yield { token, role, isInline: role === "program" && interpreter !== undefined };
    progress = next ?? { expected: "argument" };
    previous = word;
  }
}

function startOf(word: string): Pick<PathWord, "from" | "path"> {
  const [root, variable = ""] = ROOT.exec(word) ?? [];
  if (!root) return { from: /^(\/|~|\$\{?HOME\}?\/)/.test(word) ? "elsewhere" : "cwd", path: word };
  return {
    from: /PLUGIN_ROOT|extensionPath/.test(variable) ? "plugin" : "project",
    path: word.slice(root.length),
  };
}

/** Leaves out a path that is computed, a package, an address, and a whole command in one word. */
function isCertain(path: string, isInline: boolean): boolean {
  if (/[$*?{`%]|^@|^\w+:|@[\w^~]/.test(path)) return false;
  return !path.includes(" ") || !(isInline || /[;|&<>]| -/.test(path));
}

function pathWordOf({ token, role, isInline }: Operand): PathWord | undefined {
  const { start, end, text } = token;
  const word = wordValue(token);
  if (!word.includes("/") && (role === "program" || !/\.\w+$/.test(word))) return undefined;
  const { from, path } = startOf(word);
  if (from === "elsewhere") return { start, end, text, path, from, role };
  return isCertain(path, isInline)
    ? { start, end, text, path: posix.normalize(path), from, role }
    : undefined;
}

function pathWordsIn(tokens: Token[]): PathWord[] {
  const operands = [...operandsOf(tokens)];
  const substitutions = tokens.flatMap(({ parts }) =>
    parts.flatMap((part) => (part.tokens ? pathWordsIn(part.tokens) : [])),
  );
  // After a `cd`, it is not known where a relative path starts.
  const cd = operands.find(({ token, role }) => role === "program" && token.text === "cd");
  return [...operands.flatMap((operand) => pathWordOf(operand) ?? []), ...substitutions].filter(
    ({ from, start }) => from !== "cwd" || !cd || start < cd.token.start,
  );
}

/** In the order in which they stand. */
export const pathWords = (command: string): PathWord[] =>
  pathWordsIn(lex(command).tokens).sort((a, b) => a.start - b.start);

/** A command that looks before it runs expects its script to be missing at times. */
export const looksFirst = (command: string): boolean =>
  /(\[|\btest) +(! +)?-[defrsx] |\bcommand -v /.test(command);
