// A hook on its own host, where the host can run it without the bridge.
import { type Facts, variableFor } from "../adapters/facts.ts";
import { type Hook, isScript, OWN_PLUGIN, type Site } from "../ir/hook.ts";
import { withoutArgs } from "./plain.ts";

/**
 * Ends a command at once on other hosts that load this host's file and have their own copy of the hook.
 * The host's own variable wins, since it may have been started from inside one of them.
 */
export function standDown({ process: { variables } }: Facts, guests: string[]): string {
  const own = Object.keys(variables).find((name) => typeof variables[name] === "object");
  return guests.length > 0 ? `[ -z "$${own}" ] && [ -n "${guests.map((name) => `$${name}`).join("")}" ] && exit 0; ` : "";
}

function fitsEntry(hook: Hook, facts: Facts, site: Site): boolean {
  const { action, plugin, matcher } = hook;
  const has = (field: Facts["fields"][number]): boolean => facts.fields.includes(field);
  const folder = facts.process.folder?.[site] ?? ".";
  const hasRoot = site === "plugin" && plugin?.root === OWN_PLUGIN && (folder === OWN_PLUGIN || variableFor(facts, "pluginRoot"));
  return Boolean(
    !hook.once &&
      facts.handlers.includes(action.type) &&
      action.type !== "module" &&
      (!plugin || hasRoot) &&
      (!hook.env || has("env")) &&
      (action.type !== "command" || !action.args || has("args")) &&
      (!hook.background || facts.background) &&
      (!matcher || "names" in matcher || !facts.namesOnly) &&
      (action.type !== "command" || (hook.cwd ?? ".") === folder || (has("cwd") && site !== "plugin")),
  );
}

/** The hook as its entry must be, or nothing if only the bridge can give it what it needs. */
export function nativeHook(hook: Hook, facts: Facts, site: Site, guests: string[]): Hook | undefined {
  const { action } = hook;
  if (!isScript(action)) return hook;
  if (!fitsEntry(hook, facts, site)) return undefined;
  if (action.type !== "command") return guests.length > 0 ? undefined : hook;
  const root = variableFor(facts, "root");
  const isPinned = hook.cwd === "." && facts.process.drifts;
  // A plugin's scripts are found from its root, so without a variable for the project they start where the host did.
  if (isPinned && !root && site !== "plugin") return undefined;
  const prefix = standDown(facts, guests) + (isPinned && root ? `cd "$${root}"; ` : "");
  return prefix ? { ...hook, action: { type: "command", command: prefix + withoutArgs(action) } } : hook;
}
