// Finds the simple commands in a shell script, as Claude Code does for `if: Bash(…)`.

import type { Part, Token } from "../../formats/shell/lexer.ts";
import { lex } from "../../formats/shell/lexer.ts";
import { wrappedBy } from "./wrappers.ts";

/** Stands in a word for an expansion whose value is not known. */
export const UNKNOWN = "\0";

class TooComplex extends Error {}

const keywords = new Set(["if", "then", "else", "elif", "fi", "while", "until", "do", "done", "!"]);
const unparsed = new Set(["{", "}", "case", "function", "select", "coproc"]);

/** The command itself, and what is left after each wrapper in front of it. */
function withWrapped(words: string[]): string[][] {
  const start = words.findIndex((word) => !keywords.has(word) && !/^[A-Za-z_]\w*\+?=/.test(word));
  const [name = "", ...rest] = start < 0 ? [] : words.slice(start);
  if (unparsed.has(name)) throw new TooComplex();
  if (name === "" || name === "for") return [];
  const inner = wrappedBy(name, rest);
  return [[name, ...rest], ...(typeof inner === "string" ? scan(inner) : withWrapped(inner))];
}

/** The usual way to pass a commit message: its text is known, and runs nothing. */
const QUOTED_TEXT = /^\$\(cat <<-?'(\w+)'\n(.*?)\n\s*\1\n\s*\)$/s;

/** Adds the commands of a substitution to `commands`. */
function partValue({ kind, text, tokens }: Part, commands: string[][]): string {
  if (kind === "variable") {
    if (/^\$\{.*[$`]/s.test(text)) throw new TooComplex();
    return /^\$(HOME$|\{HOME\}$|\(\()/.test(text) ? text : UNKNOWN;
  }
  if (!tokens) return text;
  // Between backticks, a backslash can hide another substitution.
  if (/^`.*\\/s.test(text)) throw new TooComplex();
  const quoted = QUOTED_TEXT.exec(text)?.[2];
  if (quoted === undefined) addCommands(tokens, commands);
  return quoted ?? UNKNOWN;
}

/** Whether a word holds `$'…'`, `$"…"` or a brace expansion. */
function isExtended({ parts }: Token): boolean {
  const bare = parts.map(({ kind, text }) =>
    kind === "plain" ? text : kind.endsWith("quoted") ? "'" : "x",
  );
  return /\$'|\{[^{}]*(,|\.\.)[^{}]*\}/.test(bare.join(""));
}

/** A function's definition, process substitution, and a here-document that is expanded. */
function isBeyondHost(token: Token, next: Token | undefined, words: string[]): boolean {
  if (token.text === "(") return words.some((word) => !keywords.has(word));
  if (token.kind !== "redirection") return isExtended(token);
  if (next?.kind !== "word") return true;
  return /^\d*<<-?$/.test(token.text) && !/^(['"])\w+\1$/.test(next.text);
}

function addCommands(tokens: Token[], commands: string[][]): void {
  let words: string[] = [];
  for (const [index, token] of tokens.entries()) {
    if (isBeyondHost(token, tokens[index + 1], words)) throw new TooComplex();
    const word = token.parts.map((part) => partValue(part, commands)).join("");
    if (token.kind === "word" && tokens[index - 1]?.kind !== "redirection") words.push(word);
    if (token.kind !== "operator") continue;
    commands.push(...withWrapped(words));
    words = [];
  }
  commands.push(...withWrapped(words));
}

function scan(script: string): string[][] {
  const { tokens, isComplete } = lex(script);
  if (!isComplete) throw new TooComplex();
  const commands: string[][] = [];
  addCommands(tokens, commands);
  return commands;
}

/**
 * Each command as its words, without quotes, assignments or redirections. Nothing if the script is
 * beyond this.
 */
export function simpleCommands(script: string): string[][] | undefined {
  try {
    return scan(script);
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError) return undefined;
    throw error;
  }
}
