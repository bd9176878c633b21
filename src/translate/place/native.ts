// A hook on its own host, where the host can run it without the bridge.

import type { Adapter } from "../../adapters/adapter.ts";
import {
  eventFact,
  type Facts,
  losesStatus,
  needsWindowsCommand,
  startFolder,
  variableFor,
} from "../../adapters/facts.ts";
import { matches } from "../../adapters/shared/filters.ts";
import { guardsTools } from "../../ir/event.ts";
import type { Plugin } from "../../ir/hook.ts";
import {
  type Destination,
  envOf,
  type HostHook,
  isScript,
  type Matcher,
  OWN_PLUGIN,
} from "../../ir/hook.ts";
import { withPrefix } from "../store/prefix.ts";

/** Where an entry will stand. */
export interface EntrySetting {
  destination: Destination;
  /** The other hosts that load the target's file and have their own copies of these hooks. */
  withOwnCopies: Adapter[];
  /** The variables that the target's file gives all its hooks. */
  env?: Record<string, string>;
}

/** A manifest can ask for a filter that the host's matchers cannot say. */
function isExpressible(
  matcher: Matcher,
  { facts, readMatcher, acceptsMatcher }: Adapter,
  { on }: HostHook,
): boolean {
  const fact = eventFact(facts, on);
  if (!("names" in matcher)) return acceptsMatcher?.(matcher) ?? true;
  if (!fact?.causes || !matcher.text) return true;
  const { matcher: read } = fact.matcher ? readMatcher(matcher.text, fact) : {};
  return Object.keys(fact.causes).every(
    (cause) => matches(read, [cause]) === matcher.names.includes(cause),
  );
}

/**
 * Whether the host gives a plugin's hook all that it needs, as it does only inside the generated
 * plugin.
 */
function servesPlugin(
  { root, options, servers }: Plugin,
  facts: Facts,
  folder: string,
  destination: Destination,
): boolean {
  const knowsRoot = folder === OWN_PLUGIN || variableFor(facts, "pluginRoot") !== undefined;
  return destination === "plugin" && root === OWN_PLUGIN && knowsRoot && !options && !servers;
}

/** Whether a guard's exit 2 would be lost behind its command for Windows. */
export const losesRefusal = ({ windows, on, failClosed }: HostHook, facts: Facts): boolean =>
  windows !== undefined &&
  !windows.includes("$LASTEXITCODE") &&
  !failClosed &&
  losesStatus(facts) &&
  guardsTools(eventFact(facts, on)?.event);

function holdsSystemFields(hook: HostHook, facts: Facts): boolean {
  const { shell, windows, action, cwd } = hook;
  if (windows === undefined) return !shell || facts.fields.includes("shell");
  // An adopted hook starts where its host starts it, and must stay as it was.
  if (cwd !== undefined && losesRefusal(hook, facts)) return false;
  const isUsualShell = !shell || (shell === "bash" && needsWindowsCommand(facts));
  return (
    facts.fields.includes("windows") && isUsualShell && !(action.type === "command" && action.args)
  );
}

function fitsEntry(hook: HostHook, adapter: Adapter, { destination, env }: EntrySetting): boolean {
  const { facts } = adapter;
  const { action, plugin, matcher } = hook;
  const has = (field: Facts["fields"][number]): boolean => facts.fields.includes(field);
  const folder = startFolder(facts, hook.on, destination);
  const isCommand = action.type === "command";
  const obstacles = [
    hook.once,
    action.type === "module" || !facts.handlers.includes(action.type),
    plugin && !servesPlugin(plugin, facts, folder, destination),
    envOf(hook, env) && !has("env"),
    isCommand && action.args && !has("args"),
    !holdsSystemFields(hook, facts),
    hook.background && !facts.background,
    hook.rounds !== undefined && !has("rounds"),
    hook.sequential && !facts.sequential && !has("sequential"),
    matcher && !isExpressible(matcher, adapter, hook),
    isCommand && (hook.cwd ?? ".") !== folder && !(has("cwd") && destination !== "plugin"),
    adapter.refuses?.(action),
  ];
  return !obstacles.some(Boolean);
}

/** The hook as its entry must be, or nothing if only the bridge can give it what it needs. */
export function nativeHook(
  hook: HostHook,
  adapter: Adapter,
  around: EntrySetting,
): HostHook | undefined {
  const { facts } = adapter;
  const { action } = hook;
  const { destination, withOwnCopies } = around;
  if (hook.filter) return undefined;
  if (!isScript(action)) return hook;
  if (!fitsEntry(hook, adapter, around)) return undefined;
  if (action.type !== "command") return withOwnCopies.length > 0 ? undefined : hook;
  const root = variableFor(facts, "root");
  const isPinned = hook.cwd === "." && facts.process.cwdMayBeSubfolder;
  // Outside a project's own files, the project is wherever the host was started.
  if (isPinned && !root && destination !== "plugin" && destination !== "user") return undefined;
  const prefix = { skippedOn: withOwnCopies, root: isPinned ? root : undefined };
  if (prefix.skippedOn.length === 0 && !prefix.root) return hook;
  const command = withPrefix(action, facts, prefix);
  return command ? { ...hook, action: { type: "command", command } } : undefined;
}
