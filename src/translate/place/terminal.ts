import type { Adapter } from "../../adapters/adapter.ts";
import { withoutLiterals } from "../../formats/shell/quoting.ts";
import type { Finding } from "../../ir/finding.ts";
import { inert } from "../../ir/finding.ts";
import type { Action } from "../../ir/hook.ts";

/**
 * A hook that is one redirection to the terminal can only fail, and its shell may exit 2, which
 * blocks.
 */
export function needsTerminal(
  action: Action,
  { facts, lacksTerminalFor }: Adapter,
): Finding | undefined {
  if (action.type !== "command" || action.args || !lacksTerminalFor?.(action.command))
    return undefined;
  if (/[\n;|(`]|&&/.test(withoutLiterals(action.command.trim()))) return undefined;
  return inert(
    "no-terminal",
    `Hooks have no terminal on ${facts.label}, so this command can only fail, with a status that may block`,
    "Notify in another way, such as a desktop notification.",
  );
}
