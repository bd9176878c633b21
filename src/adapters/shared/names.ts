import { redact } from "../../formats/secrets.ts";
import { slug } from "../../formats/words.ts";
import type { Action } from "../../ir/hook.ts";

/** Most hosts do not name their hooks, so a hook is called after what it runs. */
export function nameFor(action: Action): string {
  if (action.type === "mcp_tool") return slug(action.tool) || action.type;
  if (action.type !== "command") return action.type;
  const words = redact([action.command, ...(action.args ?? [])].join(" ").slice(0, 2000)).split(
    /[\s"'`;|&()<>]+/,
  );
  const script = words.find(
    (word) => /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|ps1|cmd)$/.test(word) && !word.includes("*"),
  );
  const program =
    script ??
    words.find(
      (word) => /^[^=-][^=]*$/.test(word) && !/^(npx|bunx|uvx?|run|exec|if|then|\[+|!)$/.test(word),
    ) ??
    "";
  return slug(program.replace(/.*[/\\]/, "").replace(/\.\w+$/, "")) || "command";
}
