import type { Adapter } from "../../adapters/adapter.ts";
import { withoutLiterals } from "../../formats/shell/quoting.ts";
import type { Caveat, Hook } from "../../ir/hook.ts";

/** A hook that is one redirection to the terminal can only fail, and its shell may exit 2, which blocks. */
export function terminalCaveat({ action }: Hook, { facts: { label }, lacksTerminalFor }: Adapter): Caveat | undefined {
  if (action.type !== "command" || action.args || !lacksTerminalFor?.(action.command)) return undefined;
  if (/[\n;|(`]|&&/.test(withoutLiterals(action.command.trim()))) return undefined;
  return {
    effect: "inert",
    code: "no-terminal",
    message: `Hooks have no terminal on ${label}, so this command can only fail, with a status that may block`,
    help: "Notify in another way, such as a desktop notification.",
  };
}
