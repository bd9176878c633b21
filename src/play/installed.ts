// The hooks that a host would really load.

import type { Adapter, FoundHandler } from "../adapters/adapter.ts";
import { borrowedHost } from "../adapters/index.ts";
import { dropsFile } from "../adapters/shared/faults.ts";
import { filesOf, mainFile } from "../adapters/shared/files.ts";
import { unresolvedHook } from "../adapters/shared/host-hook.ts";
import { isInert } from "../ir/finding.ts";
import type { Hook, Scope } from "../ir/hook.ts";
import { InputError } from "../ir/source.ts";
import { hasEntries } from "../translate/read/installations.ts";
import type { OwnedHandler } from "../translate/read/owners.ts";
import { withOwners } from "../translate/read/owners.ts";
import { variablesOf } from "../translate/read/ownership.ts";
import type { ProjectReader } from "../translate/read/project.ts";

export interface InstalledHook {
  hook: Hook;
  found: FoundHandler;
  /** For an entry that calls the bridge. */
  data?: OwnedHandler["data"];
}

/** What a host makes of one file. */
interface Loaded {
  handlers: (InstalledHook & { owner?: string })[];
  /** Why it runs none of them. */
  note?: string;
  switchesAllOff?: boolean;
}

function load(adapter: Adapter, path: string, project: ProjectReader): Loaded {
  try {
    const parsed = project.parse(adapter, path);
    const fault = parsed.faults.find(dropsFile);
    if (fault) throw new InputError(fault.message, undefined, fault.source);
    if (parsed.switchedOff)
      return { handlers: [], note: `${path} switches all hooks off`, switchesAllOff: true };
    const handlers = withOwners(parsed.handlers, path, project).map(
      ({ found, data, owner, original }) => {
        const name = data ? "bridge" : (original ?? found.hook).name;
        return {
          hook: unresolvedHook({ ...found.hook, name, inheritedEnv: variablesOf(parsed) }),
          found,
          data,
          owner,
        };
      },
    );
    return { handlers };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      handlers: [],
      note: `${path} is not loaded: ${error.message} (line ${error.source?.line ?? 1})`,
    };
  }
}

/** The hooks that a host runs from another host's file. */
function borrowedBy(adapter: Adapter, scope: Scope, project: ProjectReader): InstalledHook[] {
  const host = borrowedHost(adapter, scope);
  const path = host && mainFile(host, scope);
  if (!host || !path) return [];
  const { handlers } = load(host, path, project);
  if (adapter.skipsFile?.(handlers.map(({ found }) => found.entry))) return [];
  const hooks = adapter.borrowedHooks?.(handlers.map(({ found }) => found)) ?? [];
  return handlers.flatMap(({ found, owner, hook: { name } }, index) => {
    const hook = hooks[index];
    if (!hook || !adapter.facts.alsoLoads?.events.includes(found.hook.on)) return [];
    // An entry that hookport owns steps aside at once, where this host has its own copy.
    const isIdle = owner !== undefined && hasEntries(adapter, owner, scope, project);
    return {
      hook: unresolvedHook({ ...hook, name: isIdle ? "bridge" : `${name} (${path})` }),
      found,
    };
  });
}

export function installedOn(
  adapter: Adapter,
  scope: Scope,
  project: ProjectReader,
): { hooks: InstalledHook[]; notes: string[] } {
  const overlooked =
    scope !== "user" && adapter.overlooks?.(mainFile(adapter, scope) ?? "", project.disk);
  if (overlooked) return { hooks: [], notes: [overlooked.message] };
  const files = filesOf(adapter, scope, project.list).map((path) => load(adapter, path, project));
  const notes = files.flatMap(({ note }) => note ?? []);
  if (files.some(({ switchesAllOff }) => switchesAllOff)) return { hooks: [], notes };
  const hooks = [
    ...files.flatMap(({ handlers }) => handlers),
    ...borrowedBy(adapter, scope, project),
  ];
  return {
    hooks: hooks.filter(({ hook }) => !hook.run.disabled && !hook.run.confinedTo && !isInert(hook)),
    notes,
  };
}
