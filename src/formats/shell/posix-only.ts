// Tells a command that only a POSIX shell can run. The text may as well be PowerShell's or cmd's, so
// nothing counts that is common there.

import type { Token } from "./lexer.ts";
import { lex, wordValue } from "./lexer.ts";
import { withoutQuoted } from "./quoting.ts";

const POSIX_PROGRAM =
  /^(\/(usr|bin)\/.*|(ba|z|da)?sh|env|exec|export|source|command|test|\[\[?|then|case|done|printf|grep|sed|awk|touch|true)$/;
/** Windows does not read a `#!` line. */
const SCRIPT = /^[^=]*\.((ba|z)?sh|[cm]?[jt]s|py|rb|pl)$/;

/** Whether Windows cannot start this without a POSIX shell. */
export const isPosixProgram = (name: string): boolean =>
  POSIX_PROGRAM.test(name) || SCRIPT.test(name);

/** `previous` is the operator before the command, if any. */
function ofProgram(token: Token, next?: Token, previous?: Token): string | undefined {
  const word = wordValue(token);
  if (POSIX_PROGRAM.test(token.text) || /^\w+=/.test(token.text)) return token.text;
  // PowerShell's own cat needs a file.
  if (token.text === "cat" && next?.kind !== "word") return "cat";
  if (previous?.text === "(") return undefined;
  // Without "&" before it, PowerShell prints a quoted path.
  const isQuotedPath = /^"\$\{?([A-Z_]+|extensionPath)\}?"?\//.test(token.text);
  return SCRIPT.test(word) || (isQuotedPath && previous?.text !== "&") ? word : undefined;
}

function ofAnyToken({ kind, text, parts }: Token): string | undefined {
  if (kind === "redirection") return /^(<|1?>&$)/.test(text) ? text : undefined;
  // PowerShell makes two words of "a"/b.
  if (/^(\/dev\/|~\/.*\.[cm]?[jt]s$|~\/.*\.py$|"[^"]*"\/)/.test(text)) return text;
  return parts.find((part) => part.kind === "variable" && /^\$\{\w+:?[-=+?]/.test(part.text))?.text;
}

function firstIn(tokens: Token[]): string | undefined {
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1];
    const startsCommand = token.kind === "word" && (!previous || previous.kind === "operator");
    const found =
      (startsCommand && ofProgram(token, tokens[index + 1], previous)) ||
      ofAnyToken(token) ||
      token.parts
        .map((part) => firstIn(part.text.startsWith("$(") ? (part.tokens ?? []) : []))
        .find(Boolean);
    if (found) return found;
  }
  return undefined;
}

const POWERSHELL = /@\{|\$env:|\]::|\$\w+ += |(^|[;|({] *)(\$input\b|[A-Z][a-z]+-[A-Z]\w+)/;
/** To PowerShell `exit` and a group are no commands, `$?` is no status, and backticks are escapes. */
const POSIX_PHRASE =
  /(\|\||&&) *(exit\b|\{)|\bexit +\$\?|`\w[^`]*`\/|(?<=^|[;&|] *)(set -|\. +(?!\S*\.ps1)\S+)/;

/** The first piece of a command that this shell of Windows cannot run as it is meant. */
export function posixOnlyPart(command: string, shell: "powershell" | "cmd"): string | undefined {
  const { tokens } = lex(command);
  if (shell === "cmd") {
    const rest = tokens.filter(({ kind }) => kind !== "redirection");
    return firstIn(rest) ?? /\$\{?\w+\}?/.exec(command)?.[0];
  }
  const bare = withoutQuoted(command);
  return POWERSHELL.test(bare) ? undefined : (firstIn(tokens) ?? POSIX_PHRASE.exec(bare)?.[0]);
}

/** `&&` or `||`, which PowerShell has had since version 7. */
export const chainIn = (command: string): string | undefined =>
  /&&|\|\|/.exec(withoutQuoted(command))?.[0];

/** Whether sh and PowerShell surely read this alike: a program on PATH, and plain words. */
export const suitsBothShells = (command: string): boolean =>
  /^[\w-]+( [\w ./=-]*)?$/.test(command) && posixOnlyPart(command, "powershell") === undefined;
