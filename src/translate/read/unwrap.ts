// Looks through the entries that hookport wrote, so that a bridge is never put around a bridge.

import { posix } from "node:path";
import type { FoundHandler } from "../../adapters/adapter.ts";
import { protocolOf } from "../../adapters/index.ts";
import { hooksBehind } from "../../adapters/shared/bridge-call.ts";
import { fromStored, unresolvedHook } from "../../adapters/shared/host-hook.ts";
import { isAnchored } from "../../formats/paths.ts";
import { unportable } from "../../ir/finding.ts";
import type { Hook } from "../../ir/hook.ts";
import { OWN_PLUGIN, withPluginRoot } from "../../ir/hook.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import type { DataHook } from "../store/data-file.ts";
import { identityOf } from "../store/identity.ts";
import type { OwnedHandler } from "./owners.ts";
import type { ProjectView } from "./project.ts";

/** The stored hooks that an entry calls the bridge for. */
export const storedBehind = ({ found: { hook }, data }: OwnedHandler): DataHook[] =>
  hooksBehind(
    data?.content?.hooks ?? [],
    { host: hook.protocol, on: hook.on, background: hook.background },
    protocolOf,
  );

/** `root` is the folder that holds `.hookport/`. */
export function hookFromData(stored: StoredHook, root: string): Hook {
  const isAbsolute = root === "~" || isAnchored(stored.origin);
  const origin = isAbsolute ? stored.origin : posix.join(root, stored.origin);
  const hook = { ...unresolvedHook(fromStored(stored)), origin };
  return stored.plugin?.root === OWN_PLUGIN ? withPluginRoot(hook, root) : hook;
}

function withoutData({ hook, source }: FoundHandler, path: string, file: string): Hook {
  const lost = unportable(
    "bridge-data-missing",
    `This entry calls hookport's bridge, but ${path} is missing or damaged`,
    "Restore that file, or convert from the original hooks.",
  );
  return { ...unresolvedHook(hook), name: "bridge", findings: [lost], source, origin: file };
}

/** The hooks that a person wrote: each handler itself, unless hookport made it from others. */
export function unwrap(handlers: OwnedHandler[], path: string, project: ProjectView): Hook[] {
  // A hook may stand behind entries on several events, and counts for the first.
  const firstEntries = new Map<string, FoundHandler>();
  return handlers.flatMap((each) => {
    const { found, owner, data, original } = each;
    const { hook, source } = found;
    if (!data) {
      const written = unresolvedHook(original ? fromStored(original) : hook);
      return project.resolve({ ...written, source, origin: original?.origin ?? path });
    }
    if (!data.content) return project.resolve(withoutData(found, data.path, path));
    return storedBehind(each)
      .map((stored) => project.resolve({ ...hookFromData(stored, data.root), source }))
      .filter((inner) => {
        const key = `${owner} ${inner.origin} ${inner.name} ${identityOf(inner)}`;
        firstEntries.set(key, firstEntries.get(key) ?? found);
        return firstEntries.get(key) === found;
      });
  });
}
