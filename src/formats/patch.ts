// The `*** Begin Patch` format, which several hosts' models use in place of write and edit tools.

export interface Hunk {
  header?: string;
  /** Each starts with a space, `+` or `-`. */
  lines: string[];
  endOfFile?: boolean;
}

export type FileChange =
  | { type: "add"; path: string; content: string }
  | { type: "delete"; path: string }
  | { type: "update"; path: string; moveTo?: string; hunks: Hunk[] };

export interface Patch {
  environment?: string;
  changes: FileChange[];
}

const BEGIN = "*** Begin Patch";
const END = "*** End Patch";
const END_OF_FILE = "*** End of File";

/**
 * Hosts strip or trim such characters in different ways, so a guard could be shown one file while
 * another is written.
 */
function checked(path: string): string {
  if (/^$|^\s|\s$|\p{Cc}/u.test(path))
    throw new Error(`the path ${JSON.stringify(path)} has blanks at an end or a control character`);
  return path;
}

function bodyLines(text: string): string[] {
  let lines = text.trim().split(/\r?\n/);
  if (/^<<(EOF|'EOF'|"EOF")$/.test(lines[0] ?? "") && lines.at(-1) === "EOF")
    lines = lines.slice(1, -1);
  if (lines[0]?.trim() !== BEGIN || lines.at(-1)?.trim() !== END)
    throw new Error(`the patch does not run from "${BEGIN}" to "${END}"`);
  return lines.slice(1, -1);
}

function extendUpdate(change: FileChange & { type: "update" }, line: string): boolean {
  const hunk = change.hunks.at(-1);
  const move = /^\*\*\* Move to: (.*?)[ \t]*$/s.exec(line)?.[1];
  if (move !== undefined && !hunk && !change.moveTo) change.moveTo = checked(move);
  else if (line.startsWith("@@")) change.hunks.push({ header: line, lines: [] });
  else if (line.trimEnd() === END_OF_FILE && hunk) hunk.endOfFile = true;
  else if (line === "" && hunk?.endOfFile) return true;
  else if (!/^([ +-]|$)/.test(line)) return false;
  else if (hunk) hunk.lines.push(line || " ");
  else change.hunks.push({ lines: [line || " "] });
  return true;
}

function changeStartedBy(line: string): FileChange | undefined {
  const header = /^[ \t]*\*\*\* (Add|Delete|Update) File: (.*)$/s.exec(
    line.replace(/(?<![ \t])[ \t]+$/, ""),
  );
  if (!header) return undefined;
  const path = checked(header[2] ?? "");
  if (header[1] === "Add") return { type: "add", path, content: "" };
  return header[1] === "Delete" ? { type: "delete", path } : { type: "update", path, hunks: [] };
}

/** Throws on any line that it does not understand: a patch is never half read. */
export function parsePatch(text: string): Patch {
  const patch: Patch = { changes: [] };
  for (const line of bodyLines(text)) {
    const change = patch.changes.at(-1);
    if (change?.type === "update" && extendUpdate(change, line)) continue;
    const next = changeStartedBy(line);
    if (change?.type === "add" && line.startsWith("+")) change.content += `${line.slice(1)}\n`;
    else if (next) patch.changes.push(next);
    else if (!change && line.startsWith("*** Environment ID: ")) patch.environment = line;
    else if (line.trim() !== "")
      throw new Error(`the patch has an unexpected line: ${JSON.stringify(line.slice(0, 80))}`);
  }
  if (patch.changes.length === 0) throw new Error("the patch names no file");
  return patch;
}

const marked = (sign: string, text: string): string[] =>
  text === "" ? [] : text.split("\n").map((line) => sign + line);

function changeLines(change: FileChange): string[] {
  const path = checked(change.path);
  if (change.type === "delete") return [`*** Delete File: ${path}`];
  if (change.type === "add")
    return [
      `*** Add File: ${path}`,
      ...marked("+", change.content).slice(0, change.content.endsWith("\n") ? -1 : undefined),
    ];
  return [
    `*** Update File: ${path}`,
    ...(change.moveTo === undefined ? [] : [`*** Move to: ${checked(change.moveTo)}`]),
    ...change.hunks.flatMap(({ header = "@@", lines, endOfFile }) => [
      header,
      ...lines,
      ...(endOfFile ? [END_OF_FILE] : []),
    ]),
  ];
}

export function formatPatch({ environment, changes }: Patch): string {
  return [
    BEGIN,
    ...(environment ? [environment] : []),
    ...changes.flatMap(changeLines),
    END,
    "",
  ].join("\n");
}

export const hunkLines = (oldText: string, newText: string): string[] => [
  ...marked("-", oldText),
  ...marked("+", newText),
];

/** The text that hunk lines look for, and the text that they leave. */
export function hunkTexts(lines: string[]): { oldText: string; newText: string } {
  const without = (sign: string): string =>
    lines
      .filter((line) => !line.startsWith(sign))
      .map((line) => line.slice(1))
      .join("\n");
  return { oldText: without("+"), newText: without("-") };
}
