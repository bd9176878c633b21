// A handler's `if`: one permission rule, such as `Bash(git push *)` or `Edit(*.ts)`.

import { posix } from "node:path";
import type { ToolCall } from "../../ir/tool.ts";
import type { Disk, Surroundings } from "../protocol.ts";
import { RULE } from "../shared/filters.ts";
import { cmdletOf } from "./aliases.ts";
import { simpleCommands, UNKNOWN } from "./shell-commands.ts";

const escaped = (text: string): string => text.replace(/[^\w\s]/g, "\\$&");

function wildcardMatches(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return text === pattern;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest)
    if (at >= 0) at = text.includes(part, at) ? text.indexOf(part, at) + part.length : -1;
  return at >= 0 && text.slice(at).endsWith(last);
}

/** Like the host, this runs the hook whenever it cannot tell what the script will do. */
function commandMatches(specifier: string, script: string): boolean {
  const pattern = specifier.replace(/:\*$/, " *").replace(/\s+/g, " ");
  const byNameOnly = /^[^\s*]+ \*$/.test(pattern);
  const fits = (words: string[]): boolean => {
    const line = words.join(" ");
    if (byNameOnly ? words[0]?.includes(UNKNOWN) : line.includes(UNKNOWN)) return true;
    return (
      wildcardMatches(pattern, line) ||
      (pattern.endsWith(" *") && wildcardMatches(pattern.slice(0, -2), line))
    );
  };
  return simpleCommands(script)?.some(fits) ?? true;
}

/** The host ignores case, and takes an alias for its cmdlet. */
function powerShellMatches(specifier: string, script: string): boolean {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replaceAll("\\", "/")
      .replace(/(?<=(?:^|[;|&({\n])\s*)[a-z]+(?![\w.:/-])/g, cmdletOf);
  return commandMatches(plain(specifier), plain(script));
}

const globParts: Record<string, string> = {
  "**/": "(?:.*/)?",
  "**": ".*",
  "*": "[^/]*",
  "?": "[^/]",
};

/**
 * Path rules follow .gitignore, ignoring case. `//` starts at the file system's root and `~/` at
 * home.
 */
function pathMatches(specifier: string, path: string, root: string, home: string): boolean {
  const [, start = "", glob = ""] = /^(\/\/|~\/|\.\/|\/)?(.*?)\/?$/s.exec(specifier) ?? [];
  const inner = posix.relative(start === "//" ? "/" : start === "~/" ? home : root, path);
  const anchored = (start !== "" && start !== "./") || glob.includes("/");
  if (inner.startsWith("../") && !/^\*/.test(glob)) return false;
  const source = glob.replace(/\*\*\/?|[*?]|\[[^\]\\]+\]|./gs, (part) =>
    part.length > 2 &&
    part.startsWith("[") &&
    [...part.matchAll(/(.)-(.)/gs)].every(([, low = "", high = ""]) => low <= high)
      ? part.replace(/^\[!/, "[^")
      : (globParts[part] ?? escaped(part)),
  );
  return new RegExp(`${anchored ? "^" : "(?:^|/)"}${source}(?:/|$)`, "is").test(inner);
}

/** Whether a call of the rule's own tool meets the part in brackets. */
export function meetsCondition(
  rule: string,
  { kind, name, input }: ToolCall,
  { root, home, realPath, posixPath }: Surroundings & Disk,
): boolean {
  const specifier = RULE.exec(rule)?.[2];
  if (!specifier || specifier === "*") return true;
  if (name === "PowerShell") return powerShellMatches(specifier, input.command ?? "");
  if (kind === "shell") return commandMatches(specifier, input.command ?? "");

  if (kind === "grep" || kind === "glob") return wildcardMatches(specifier, input.pattern ?? "");

  // The host tries the path as given, and with its links followed.
  const { path } = input;
  const fits = (file: string, userFolder: string): boolean =>
    pathMatches(specifier, posixPath(file), posixPath(root), posixPath(userFolder));
  return path !== undefined && (fits(path, home) || fits(realPath(path), realPath(home)));
}
