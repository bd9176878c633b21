import type { Part, Token } from "./lexer.ts";
import { lex } from "./lexer.ts";

/** Text as one word of a POSIX shell command. */
export const shellWord = (text: string): string =>
  /^[\w./:@%+,-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** Whether double quotes keep the text as it is, in sh, PowerShell and cmd alike. */
export const fitsDoubleQuotes = (text: string): boolean => !/["$`\\!%\u201c-\u201e]/.test(text);

/**
 * A list of commands as one, so that a pipe before it or a redirection after it applies to all of
 * them.
 */
export const grouped = (list: string): string =>
  /[#\n]|[;&]\s*$/.test(list) ? `{ ${list}\n}` : `{ ${list}; }`;

/** The tokens and the parts of words, those inside substitutions too, in order. */
function* piecesOf(tokens: Token[]): Iterable<Token | Part> {
  for (const token of tokens) {
    yield token;
    for (const part of token.parts) {
      yield part;
      yield* piecesOf(part.tokens ?? []);
    }
  }
}

/** Puts blanks in place of some pieces, so that all positions stay. */
function blanked(command: string, isHidden: (piece: Token | Part) => boolean): string {
  let result = "";
  for (const piece of piecesOf(lex(command).tokens)) {
    if (!isHidden(piece)) continue;
    const hidden = command.slice(piece.start, piece.end).replace(/[^\n]/g, " ");
    result += command.slice(result.length, piece.start) + hidden;
  }
  return result + command.slice(result.length);
}

const isLiteral = ({ kind }: Token | Part): boolean =>
  kind === "comment" || kind === "here-document" || kind === "single-quoted" || kind === "escaped";

/** The command with blanks for all text in which the shell expands nothing. */
export const withoutLiterals = (command: string): string => blanked(command, isLiteral);

/**
 * The command with blanks for all that is quoted, so that only its syntax and bare words are left.
 */
export const withoutQuoted = (command: string): string =>
  blanked(
    command,
    (piece) =>
      isLiteral(piece) ||
      piece.kind === "double-quoted" ||
      (piece.kind === "variable" && piece.isQuoted === true),
  );

export const endsInSingleQuotes = (command: string): boolean =>
  [...piecesOf(lex(`${command}x`).tokens)].at(-1)?.kind === "single-quoted";

/**
 * The commands of a script that are redirected to or from the terminal, with no `||` or `if` to
 * catch a failure.
 */
export function terminalUses(script: string): string[] {
  const lines = script.includes("/dev/tty") ? withoutLiterals(script).split(/[\n;]/) : [];
  return lines.filter((line) => /[<>]\s*"?\/dev\/tty\b/.test(line) && !/\|\||^\s*if\b/.test(line));
}

/**
 * A program with its arguments, as one line for a shell. The hosts' placeholders stay variables.
 */
export function commandLine({ command, args }: { command: string; args?: string[] }): string {
  const word = (text: string): string => {
    const parts = text.split(/(\$\{[A-Z_]+_(?:DIR|ROOT|DATA|OPTION_\w+)\})/);
    if (parts.length > 1 && parts.every((part, index) => index % 2 || fitsDoubleQuotes(part)))
      return `"${text}"`;
    return (
      parts.map((part, index) => (index % 2 ? `"${part}"` : part && shellWord(part))).join("") ||
      "''"
    );
  };
  return args ? [command, ...args].map(word).join(" ") : command;
}
