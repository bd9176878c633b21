// Finds the simple commands in a shell script, as Claude Code does for `if: Bash(…)`.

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

class Scanner {
  readonly commands: string[][] = [];
  private at = 0;
  constructor(private readonly text: string) {}

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  private expansion(): string | undefined {
    // The usual way to pass a commit message: its text is known, and runs nothing.
    const literal = this.take(/\$\(cat <<-?'(\w+)'\n(.*?)\n\s*\1\n\s*\)/sy);
    if (literal) return literal[2];
    const known = this.take(/\$HOME\b|\$\{HOME\}|\$\(\([^()$`]*\)\)/y);
    if (known) return known[0];
    if (this.take(/\$\(/y)) this.list(")");
    else if (this.take(/`/y)) this.commands.push(...scan(this.need(/([^`]*)`/y)[1] ?? ""));
    else if (this.take(/\$\{/y)) this.need(/[^}$`]*\}/y);
    else if (!this.take(/\$[\w@*#?$!-]\w*/y)) return undefined;
    return UNKNOWN;
  }

  private need(pattern: RegExp): RegExpExecArray {
    const found = this.take(pattern);
    if (!found) throw new TooComplex();
    return found;
  }

  private quoted(): string {
    let text = "";
    while (!this.take(/"/y)) text += this.take(/\\([$`"\\])|\\\n/y)?.[1] ?? this.expansion() ?? this.need(/[^"$`\\]+|[$\\]/y)[0];
    return text;
  }

  private word(): string | undefined {
    let word: string | undefined;
    for (;;) {
      if (this.take(/\$['"]|\{[^\s{}]*(,|\.\.)[^\s{}]*\}/y)) throw new TooComplex();
      const part =
        (this.take(/'/y) ? this.need(/([^']*)'/y)[1] : undefined) ??
        (this.take(/"/y) ? this.quoted() : undefined) ??
        this.take(/\\(.?)/sy)?.[1]?.replace("\n", "") ??
        this.expansion() ??
        this.take(/[^\s;&|()<>'"\\$`{]+|[${]/y)?.[0];
      if (part === undefined) return word;
      word = (word ?? "") + part;
    }
  }

  private skipHeredoc(delimiter: string): void {
    this.need(new RegExp(`(?:.*\\n)*?\\t*${delimiter}(?:\\n|$)`, "y"));
  }

  /** Reads commands up to `closer`, or to the end of the text. */
  list(closer?: ")"): void {
    let words: string[] = [];
    const heredocs: string[] = [];
    for (;;) {
      this.take(/(?:[ \t]|\\\n)*(?:#.*)?/y);
      if (this.take(/[<>]\(/y)) throw new TooComplex();
      if (this.take(/<<(?!<)-?[ \t]*/y)) heredocs.push(this.need(/(['"])(\w+)\1/y)[2] ?? "");
      else if (this.take(/(?:\d*(?:<<<|>>|[<>]&|>\||[<>])|&>>?)[ \t]*/y)) this.word();
      else {
        const word = this.word();
        if (word !== undefined) {
          words.push(word);
          continue;
        }
        const operator = this.need(/[;&|\n()]|$/y)[0];
        if (operator === "(" && words.some((before) => !keywords.has(before))) throw new TooComplex();
        this.commands.push(...withWrapped(words));
        words = [];
        if (operator === "\n") for (const delimiter of heredocs.splice(0)) this.skipHeredoc(delimiter);
        else if (operator === "(") this.list(")");
        else if (operator === (closer ?? "")) return;
        else if (operator === "" || operator === ")") throw new TooComplex();
      }
    }
  }
}

function scan(script: string): string[][] {
  const scanner = new Scanner(script);
  scanner.list();
  return scanner.commands;
}

/** Each command as its words, without quotes, assignments or redirections. Nothing if the script is beyond this. */
export function simpleCommands(script: string): string[][] | undefined {
  try {
    return scan(script);
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError) return undefined;
    throw error;
  }
}
