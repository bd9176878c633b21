// A hook on its own host, where the host can run it without the bridge.

import type { Adapter } from "../../adapters/adapter.ts";
import { eventFact, type Facts, startFolder, variableFor } from "../../adapters/facts.ts";
import { adapters } from "../../adapters/index.ts";
import { commandLine } from "../../formats/shell/quoting.ts";
import { type Destination, envOf, type Hook, isScript, type Matcher, matches, OWN_PLUGIN } from "../../ir/hook.ts";
import type { PlacementOptions } from "./place.ts";

/**
 * Ends a command at once on other hosts that load this host's file and have their own copy of the hook.
 * The host's own variable wins, since it may have been started from inside one of them.
 */
export function skipOnOtherHosts({ process: { variables } }: Facts, guests: string[]): string {
  const own = Object.keys(variables).find((name) => typeof variables[name] === "object");
  return guests.length > 0 ? `[ -z "$${own}" ] && [ -n "${guests.map((name) => `$${name}`).join("")}" ] && exit 0; ` : "";
}

/** A command that hookport has put together, in a form that gets the payload on every host that loads this host's file. */
export function asEntry(list: string, { id }: Facts): string {
  const runners = adapters.filter(({ facts }) => facts.id === id || facts.alsoLoads?.host === id);
  return runners.reduce((command, { wrapCommand }) => wrapCommand?.(command) ?? command, list);
}

/** A manifest can ask for a filter that the host's matchers cannot say. */
function isExpressible(matcher: Matcher, { facts, readMatcher, acceptsMatcher }: Adapter, { on }: Hook): boolean {
  const fact = eventFact(facts, on);
  if (!("names" in matcher)) return acceptsMatcher?.(matcher) ?? true;
  if (!fact?.causes || !matcher.text) return true;
  const { matcher: read } = fact.matcher ? readMatcher(matcher.text, fact) : {};
  return Object.keys(fact.causes).every((cause) => matches(read, [cause]) === matcher.names.includes(cause));
}

function fitsEntry(hook: Hook, adapter: Adapter, destination: Destination): boolean {
  const { facts } = adapter;
  const { action, plugin, matcher } = hook;
  const has = (field: Facts["fields"][number]): boolean => facts.fields.includes(field);
  const folder = startFolder(facts, hook.on, destination);
  const hasRoot = destination === "plugin" && plugin?.root === OWN_PLUGIN && (folder === OWN_PLUGIN || variableFor(facts, "pluginRoot"));
  return Boolean(
    !hook.once &&
      facts.handlers.includes(action.type) &&
      action.type !== "module" &&
      (!plugin || (hasRoot && !plugin.options && !plugin.servers)) &&
      (!hook.env || has("env")) &&
      (action.type !== "command" || !action.args || has("args")) &&
      (!hook.background || facts.background) &&
      (hook.rounds === undefined || has("rounds")) &&
      (!hook.sequential || facts.sequential || has("sequential")) &&
      (!matcher || isExpressible(matcher, adapter, hook)) &&
      (action.type !== "command" || (hook.cwd ?? ".") === folder || (has("cwd") && destination !== "plugin")),
  );
}

/** The hook as its entry must be, or nothing if only the bridge can give it what it needs. */
export function nativeHook(
  hook: Hook,
  adapter: Adapter,
  { destination, guests, env }: Pick<PlacementOptions, "destination" | "guests" | "env">,
): Hook | undefined {
  const { facts } = adapter;
  const { action } = hook;
  if (!isScript(action)) return hook;
  if (!fitsEntry({ ...hook, env: envOf(hook, env) }, adapter, destination) || adapter.refuses?.(action)) return undefined;
  if (action.type !== "command") return guests.length > 0 ? undefined : hook;
  const root = variableFor(facts, "root");
  const isPinned = hook.cwd === "." && facts.process.cwdMayBeSubfolder;
  // Outside a project's own files, the project is wherever the host was started.
  if (isPinned && !root && destination !== "plugin" && destination !== "user") return undefined;
  const prefix = skipOnOtherHosts(facts, guests) + (isPinned && root ? `cd "$${root}"; ` : "");
  return prefix ? { ...hook, action: { type: "command", command: asEntry(prefix + commandLine(action), facts) } } : hook;
}
