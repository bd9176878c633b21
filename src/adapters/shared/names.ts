import { closest, distance } from "fastest-levenshtein";
import type { Action } from "../../ir/hook.ts";
import { redact } from "../../ir/secrets.ts";

export const slug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 40)
    .replace(/^-|-$/g, "");

/** Most hosts do not name their hooks, so a hook is called after what it runs. */
export function nameFor(action: Action): string {
  if (action.type === "mcp_tool") return slug(action.tool) || action.type;
  if (action.type !== "command") return action.type;
  const words = redact([action.command, ...(action.args ?? [])].join(" ").slice(0, 2000)).split(/[\s"'`;|&()<>]+/);
  const script = words.find((word) => /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|ps1|cmd)$/.test(word) && !word.includes("*"));
  const program = script ?? words.find((word) => /^[^=-][^=]*$/.test(word) && !/^(npx|bunx|uvx?|run|exec|if|then|\[+|!)$/.test(word)) ?? "";
  return slug(program.replace(/.*[/\\]/, "").replace(/\.\w+$/, "")) || "command";
}

/** The known name that `name` is probably a misspelling of. */
export function suggest(name: string, known: readonly string[]): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, "");
  const typed = plain(name.slice(0, 100));
  const nearest = known.length > 0 ? closest(typed, known.map(plain)) : "";
  const isNear =
    distance(typed, nearest) <= Math.min(2, typed.length / 3) ||
    (typed.length > 3 && nearest.startsWith(typed) && nearest.length - typed.length < 3);
  return isNear ? known.find((candidate) => plain(candidate) === nearest) : undefined;
}
