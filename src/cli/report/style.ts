import { fstatSync } from "node:fs";
import picocolors from "picocolors";
import { writeAll } from "../../bridge/write.ts";
import { redact } from "../../formats/secrets.ts";
import type { Position, Project } from "../../ir/source.ts";

export type Colors = ReturnType<typeof picocolors.createColors>;

export interface Terminal {
  colors: Colors;
  /** Columns to wrap at. Output that goes to a file or a pipe is not wrapped. */
  width: number;
}

const descriptors = { stdout: 1, stderr: 2 };

/**
 * Straight to the descriptor, since setting up Node's own streams takes longer than a conversion.
 */
export const write = (stream: "stdout" | "stderr", text: string): void =>
  writeAll(descriptors[stream], text);

export function terminal(stream: "stdout" | "stderr"): Terminal {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isTerminal = fstatSync(descriptors[stream]).isCharacterDevice() && process[stream].isTTY;
  const colored = FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal && !NO_COLOR && TERM !== "dumb";
  return {
    colors: picocolors.createColors(colored),
    width: (isTerminal && process[stream].columns) || Number.POSITIVE_INFINITY,
  };
}

/** Users' text stays text: control and direction characters are shown, not obeyed. */
export const printable = (text: string): string =>
  text.replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, (mark) =>
    mark === "\t" ? " " : String.fromCodePoint(mark < " " ? 0x2400 + mark.charCodeAt(0) : 0xfffd),
  );

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

/** Lines with aligned cells. The first row is the header. */
export function columns(
  rows: string[][],
  heading: (text: string) => string,
  paint: (text: string, column: number) => string = (text) => text,
): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return rows.map((row, index) =>
    row
      .map(
        (text, column) =>
          (index === 0 ? heading(text) : paint(text, column)) +
          " ".repeat((widths[column] ?? 0) - text.length),
      )
      .join("  ")
      .trimEnd(),
  );
}

export const where = ({ file, line, column }: Position): string =>
  printable(`${file}:${line}:${column}`);

/** Breaks text that starts at column `start`, and indents the later lines. */
export function wrap(text: string, { width }: Terminal, start: number, indent: number): string {
  let result = "";
  let column = start;
  for (const word of printable(text).split(" ")) {
    const breaks = result !== "" && column + 1 + word.length > Math.min(width, 1e6);
    result += (breaks ? `\n${" ".repeat(indent)}` : result && " ") + word;
    column = breaks ? indent + word.length : column + 1 + word.length;
  }
  return result;
}

/** Draws the source at a position. It shows little else, since settings files hold secrets. */
export function framer(
  read: Project,
  { colors, width }: Terminal,
): (position: Position) => string[] {
  const files = new Map<string, string[] | undefined>();
  return ({ file, line, column }) => {
    if (!files.has(file))
      files.set(
        file,
        read(file)
          ?.replace(/^\uFEFF/, "")
          .split(/\r?\n/),
      );
    const lines = files.get(file) ?? [];
    const text = lines[line - 1];
    if (text === undefined) return [];
    const room = Math.min(width, 110) - 12;
    const indent = text.search(/\S|$/);
    const from = column - 1 - indent > room / 2 ? column - 1 : Math.min(indent, column - 1);
    // A lone brace says nothing, so the handler's first lines come too.
    const following =
      text.trim() === "{"
        ? lines
            .slice(line, line + 2)
            .filter((next) => /^\s*"(type|command|prompt|server|name)"/.test(next))
        : [];
    const row = (label: string, content: string): string =>
      `  ${colors.dim(`${label.padStart(String(line + 2).length + 2)} │`)} ${content}`;
    const shown = [text, ...following].map((each, index) =>
      row(
        String(line + index),
        clip(
          printable(
            redact(each.slice(Math.max(from - 200, 0), from + 400)).slice(Math.min(from, 200)),
          ),
          room,
        ),
      ),
    );
    return following.length > 0
      ? shown
      : [...shown, row("", `${" ".repeat(column - 1 - from)}${colors.red("^")}`)];
  };
}
