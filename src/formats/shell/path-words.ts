// Finds the files that a command names. The command is never reprinted: only such words are replaced.
import { posix } from "node:path";
import { blanked } from "./quoting.ts";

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
const PREFIX = /^(\w+=.*|if|then|else|elif|do|while|!|\{|exec|env|time|nohup|command|timeout|[\d.]+[sm]?|npx|bunx|uv|pnpm|run)$/s;
const INTERPRETER = /(^|\/)((ba|z|da)?sh|node|bun|deno|tsx|ts-node|python[\d.]*|ruby|perl|php|pwsh|source|\.)$/;

const unquoted = (word: string): string =>
  word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/gs, (_, double, single, escaped) => double ?? single ?? escaped);

/** Flags after which an interpreter takes code or a module's name, and no script. A shell's `-e` is not one. */
const endsSearch = (program: string, flag: string): boolean =>
  (/sh$/.test(program) ? /^-\w*c$/ : /^-(\w?[cem]|p|-eval|-print)$/).test(flag);
const takesValue = /^(-\w*o|-r|--(require|import|loader|with|python|package|project|config))$/;

export function pathWords(command: string): PathWord[] {
  const words: PathWord[] = [];
  let expected: PathWord["role"] = "program";
  let [program, previous, hasMoved] = ["", "", false];
  for (const { 0: text, index: start } of blanked(command, "#").matchAll(TOKEN)) {
    const word = unquoted(text);
    const isValue: boolean = expected === "script" && takesValue.test(previous);
    previous = word;
    if (/^[;&|()\n]+$/.test(text)) expected = "program";
    else if (/^[<>]+$/.test(text)) expected = "argument";
    else if (expected === "script" && endsSearch(program, word)) expected = /sh$/.test(program) ? "program" : "argument";
    else if (expected !== "argument" && (isValue || PREFIX.test(word) || word.startsWith("-"))) {
      if (/^(uv|npx|bunx)$/.test(word)) [expected, program] = ["script", word];
    } else if (expected !== "argument" && INTERPRETER.test(word)) [expected, program] = ["script", word];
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
      // A package, an address, or a whole command in one word.
      const isOther =
        /^@|^\w+:|@[\w^~]/.test(path) || (/ /.test(path) && (/[;|&<>]| -/.test(path) || (program !== "" && expected === "program")));
      const isCertain = from === "elsewhere" || (!/[$*?{`%]/.test(path) && !(hasMoved && from === "cwd") && !isOther);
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
      [expected, program] = ["argument", ""];
    }
  }
  return words;
}

/** A command that looks before it runs expects its script to be missing at times. */
export const looksFirst = (command: string): boolean => /(\[|\btest) +(! +)?-[defrsx] |\bcommand -v /.test(command);
