// Splits POSIX shell text into tokens. It takes any text, and never throws.

interface Span {
  start: number;
  end: number;
}

/** A piece of a word. `text` is its value, or for an expansion its source. */
export interface Part extends Span {
  kind: "plain" | "escaped" | "single-quoted" | "double-quoted" | "variable" | "substitution";
  text: string;
  /** For an expansion: it stands between double quotes. */
  isQuoted?: boolean;
  /** The commands in a substitution. */
  tokens?: Token[];
}

export interface Token extends Span {
  kind: "word" | "operator" | "redirection" | "comment" | "here-document";
  /** As written. */
  text: string;
  /** Only a word has any. */
  parts: Part[];
}

/** Substitutions that are nested deeper are taken as text, so that the stack holds. */
const MAX_DEPTH = 100;

const VARIABLE = /\$\(\([^()$`]*\)\)|\$\{(?:[^{}]|\{[^{}]*\})*\}|\$(?:\w+|[@*#?$!-])/y;
const REDIRECTION = /(?:\d*(?:<<<|<<-?|>>|[<>]&|>\||[<>])|&>>?)/y;

class Lexer {
  isComplete = true;
  private at = 0;
  private depth = 0;
  /** The delimiters of the here-documents that begin after this line. */
  private delimiters: string[] = [];

  constructor(private readonly text: string) {}

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return undefined;
    const taken = this.text.slice(this.at, pattern.lastIndex);
    this.at = pattern.lastIndex;
    return taken;
  }

  private close(mark: string): void {
    if (this.text[this.at] === mark) this.at++;
    else this.isComplete = false;
  }

  private part(kind: Part["kind"], start: number, text: string): Part {
    return { kind, text, start, end: this.at };
  }

  private token(kind: Token["kind"], start: number, parts: Part[] = []): Token {
    return { kind, text: this.text.slice(start, this.at), start, end: this.at, parts };
  }

  private expansion(isQuoted: boolean): Part | undefined {
    const start = this.at;
    const variable = this.take(VARIABLE);
    if (variable) return { ...this.part("variable", start, variable), isQuoted };
    const opener = this.take(/\$[({]|`/y);
    if (!opener) return undefined;
    if (opener === "${" || this.depth >= MAX_DEPTH) {
      this.isComplete = false;
      return this.part("plain", start, opener);
    }
    const closer = opener === "`" ? "`" : ")";
    this.depth++;
    const tokens = this.tokens(closer);
    this.depth--;
    this.close(closer);
    const text = this.text.slice(start, this.at);
    return { ...this.part("substitution", start, text), isQuoted, tokens };
  }

  /** From the opening mark, which belongs to the first part, to the closing one. */
  private doubleQuoted(parts: Part[]): void {
    parts.push(this.part("double-quoted", this.at++, ""));
    while (this.at < this.text.length && this.text[this.at] !== '"') {
      const start = this.at;
      const escaped = this.take(/\\[$`"\\\n]/y);
      parts.push(
        escaped
          ? this.part("escaped", start, escaped.slice(1).replace("\n", ""))
          : (this.expansion(true) ??
              this.part("double-quoted", start, this.take(/[^"$`\\]+|[$\\]/y) ?? "")),
      );
    }
    const start = this.at;
    this.close('"');
    parts.push(this.part("double-quoted", start, ""));
  }

  private unquotedPart(): Part | undefined {
    const start = this.at;
    const quoted = this.take(/'[^']*/y);
    if (quoted) {
      this.close("'");
      return this.part("single-quoted", start, quoted.slice(1));
    }
    const escaped = this.take(/\\.?/sy);
    if (escaped) return this.part("escaped", start, escaped.slice(1).replace("\n", ""));
    const expansion = this.expansion(false);
    if (expansion) return expansion;
    const plain = this.take(/[^\s;&|()<>'"\\$`]+|\$/y);
    return plain === undefined ? undefined : this.part("plain", start, plain);
  }

  private word(closer?: string): Token {
    const start = this.at;
    const parts: Part[] = [];
    while (this.at < this.text.length && this.text[this.at] !== closer) {
      if (this.text[this.at] === '"') {
        this.doubleQuoted(parts);
        continue;
      }
      const part = this.unquotedPart();
      if (!part) break;
      parts.push(part);
    }
    return this.token("word", start, parts);
  }

  private hereDocument(delimiter: string): Token {
    const start = this.at;
    while (this.take(/[^\n]*\n?/y)?.replace(/^\t+|\n$/g, "") !== delimiter) {
      if (this.at < this.text.length) continue;
      this.isComplete = false;
      break;
    }
    return this.token("here-document", start);
  }

  private next(closer?: string): Token {
    const start = this.at;
    if (this.take(closer === "`" ? /#[^\n`]*/y : /#[^\n]*/y)) return this.token("comment", start);
    if (this.take(REDIRECTION)) return this.token("redirection", start);
    if (this.take(/[;&|\n()]/y)) return this.token("operator", start);
    return this.word(closer);
  }

  /** Skips to the next token, if there is one before the end or the closer. */
  private hasNext(closer?: string): boolean {
    // Shells differ in what they make of other blanks, such as a carriage return.
    if (/[^ \t\\\n]/.test(this.take(/(?:[^\S\n]|\\\n)*/y) ?? "")) this.isComplete = false;
    return this.at < this.text.length && this.text[this.at] !== closer;
  }

  tokens(closer?: string): Token[] {
    const tokens: Token[] = [];
    let brackets = 0;
    while (this.hasNext(brackets > 0 && closer === ")" ? undefined : closer)) {
      const token = this.next(closer);
      if (/^\d*<<-?$/.test(tokens.at(-1)?.text ?? "")) this.delimiters.push(wordValue(token));
      tokens.push(token);
      if (token.text === "(") brackets++;
      if (token.text === ")" && --brackets < 0) this.isComplete = false;
      if (token.text === "\n")
        tokens.push(...this.delimiters.splice(0).map((each) => this.hereDocument(each)));
    }
    if (brackets > 0) this.isComplete = false;
    return tokens;
  }
}

/** A word without its quotes. Expansions stay as they are written. */
export const wordValue = ({ parts }: Token): string => parts.map(({ text }) => text).join("");

/** `isComplete` is false where a quote, a bracket or a here-document is left open. */
export function lex(text: string): { tokens: Token[]; isComplete: boolean } {
  const lexer = new Lexer(text);
  const tokens = lexer.tokens();
  return { tokens, isComplete: lexer.isComplete };
}
