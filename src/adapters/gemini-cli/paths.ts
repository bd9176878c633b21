// Gemini CLI's file tools read a path in their own way, after hooks have seen it.
import { isAbsolute, resolve } from "node:path";
import { asText } from "../../formats/values.ts";
import type { ToolCall, ToolResult } from "../../ir/tool.ts";
import type { Disk } from "../protocol.ts";

function decoded(path: string): string {
  try {
    return resolve(decodeURIComponent(path));
  } catch {
    return path;
  }
}

/** Models write `@name` as users do, so the mark goes unless something is really called that. */
function withoutMark(path: string, cwd: string, { exists }: Disk): string {
  const [first = ""] = path.split(/[/\\]/);
  if (!/^@./s.test(path) || exists(resolve(cwd, first === "@" ? path : first))) return path;
  return path.replace(/^@[/\\]*/, "");
}

/** The file that a call will use. Throws where that cannot be known beforehand. */
export function realTarget(
  { kind, args, input }: ToolCall,
  cwd: string,
  disk: Disk,
  result?: ToolResult,
): string | undefined {
  const given = asText(args.file_path)?.replaceAll("\0", "");
  if (given === undefined || input.path === undefined) return input.path;
  const path = decoded(resolve(cwd, withoutMark(given, cwd, disk)));
  // An edit of a relative path that leads nowhere goes to the one file in the project whose path
  // ends so.
  if (kind !== "edit" || isAbsolute(given) || input.oldText === "" || disk.exists(path))
    return path;
  if (!result) throw new Error(`there is no ${given} in ${cwd}, so give the file's whole path`);
  return /^Successfully modified file: (.*) \(\d+ replacements\)/.exec(result.text)?.[1] ?? path;
}
