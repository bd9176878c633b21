// The hooks that a host would really load.

import type { Adapter, FoundHandler, ParsedFile } from "../adapters/adapter.ts";
import { adapterOf } from "../adapters/index.ts";
import { filesOf, mainFile } from "../adapters/shared/files.ts";
import type { Hook, Scope } from "../ir/hook.ts";
import { InputError, type Layout } from "../ir/source.ts";
import { readFile } from "../translate/read/sources.ts";
import { unwrap } from "../translate/read/unwrap.ts";
import { recordsOf } from "../translate/store/ledger.ts";
import type { PendingFiles } from "../translate/write/pending-files.ts";

export interface InstalledHook {
  hook: Hook;
  found: FoundHandler;
  /** The data file, for an entry that calls the bridge. */
  data?: string;
}

/** A file that the host drops gives no hooks, and a note. */
function load(adapter: Adapter, path: string, draft: PendingFiles, keys: Record<string, string>, notes: string[]): FoundHandler[] | "off" {
  const text = draft.read(path);
  try {
    const { handlers, faults, switchedOff, env, sharedEnv }: ParsedFile = text?.trim()
      ? readFile(adapter, { path, text }, draft.read, keys)
      : { handlers: [], faults: [] };
    const fault = faults.find(({ voidsFile }) => voidsFile);
    if (fault) throw new InputError(fault.message, undefined, fault.source);
    if (switchedOff) notes.push(`${path} switches all hooks off`);
    return switchedOff ? "off" : handlers.map((each) => ({ ...each, hook: { ...each.hook, inheritedEnv: { ...sharedEnv, ...env } } }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    notes.push(`${path} is not loaded: ${error.message} (line ${error.source?.line ?? 1})`);
    return [];
  }
}

export function installedOn(
  adapter: Adapter,
  scope: Scope,
  draft: PendingFiles,
  keys: Record<string, string>,
  layout: Layout,
): { hooks: InstalledHook[]; notes: string[] } {
  const overlooked = scope !== "user" && adapter.overlooks?.(mainFile(adapter, scope) ?? "", layout);
  if (overlooked) return { hooks: [], notes: [overlooked.message] };
  const notes: string[] = [];
  const files = filesOf(adapter, scope, draft.list).map((path) => ({ path, handlers: load(adapter, path, draft, keys, notes) }));
  if (files.some(({ handlers }) => handlers === "off")) return { hooks: [], notes };
  const named = (handlers: FoundHandler[] | "off", path: string): (InstalledHook & { owner?: string })[] =>
    unwrap(handlers === "off" ? [] : handlers, path, draft.read).map(({ found, data, owner, hooks: [first] }) => {
      return { hook: { ...found.hook, name: data ? "bridge" : (first?.hook.name ?? found.hook.name) }, found, data, owner };
    });
  const hooks = files.flatMap(({ path, handlers }) => named(handlers, path));
  const { alsoLoads } = adapter.facts;
  const host = alsoLoads?.scopes.includes(scope) ? adapterOf(alsoLoads.host) : undefined;
  const path = host && mainFile(host, scope);
  const theirs = host && path ? named(load(host, path, draft, keys, []), path) : [];
  const handlers = theirs.map(({ found, hook }) => ({ ...found, hook }));
  const guests = ((!adapter.skipsFile?.(handlers) && adapter.guestHooks?.(handlers)) || []).flatMap((hook, index): InstalledHook[] => {
    const { found, owner } = theirs[index] as (typeof theirs)[number];
    if (!alsoLoads?.events.includes(found.hook.on)) return [];
    // An entry that hookport owns stands down at once, where this host has its own copy.
    const isIdle = owner !== undefined && recordsOf(draft.read, scope, mainFile(adapter, scope), owner).length > 0;
    return [{ hook: { ...hook, name: isIdle ? "bridge" : `${hook.name} (${path})` }, found }];
  });
  const runs = ({ hook }: InstalledHook): boolean =>
    !hook.disabled && !hook.confinedTo && !hook.caveats?.some(({ effect }) => effect === "inert");
  return { hooks: [...hooks, ...guests].filter(runs), notes };
}
