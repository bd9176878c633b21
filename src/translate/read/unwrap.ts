// Looks through the entries that hookport wrote, so that a bridge is never put around a bridge.

import { posix } from "node:path";
import type { FoundHandler } from "../../adapters/adapter.ts";
import { adapters } from "../../adapters/index.ts";
import { fromStored, unresolvedHook } from "../../adapters/shared/host-hook.ts";
import { takeOnceBy } from "../../formats/collections.ts";
import { unportable } from "../../ir/finding.ts";
import type { Hook, Scope } from "../../ir/hook.ts";
import { OWN_PLUGIN, withPluginRoot } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import { parseData } from "../store/data-file.ts";
import { DATA_PATH } from "../store/folders.ts";
import { digest, identityOf } from "../store/identity.ts";
import type { EntryRecord } from "../store/ledger.ts";
import type { ProjectView } from "./project.ts";

/** A handler in a host's file, and whose it is. */
export interface OwnedHandler {
  found: FoundHandler;
  /** Set for an entry that hookport made. */
  owner?: string;
  /** For one that calls the bridge: its data file, and the folder that holds `.hookport/`. */
  data?: { path: string; root: string };
  /** For one that does not: the hook that it was made from. */
  original?: StoredHook;
}

function dataOf(
  { hook: { action } }: FoundHandler,
  path: string,
  read: Project,
): OwnedHandler["data"] {
  const command = action.type === "command" ? action.command : "";
  const name = command.includes("bridge.cjs") ? DATA_PATH.exec(command)?.[0] : undefined;
  if (!name) return undefined;
  const folder = posix.dirname(path);
  const parent = posix.dirname(folder);
  const roots = command.includes(`~/${name}`)
    ? ["~"]
    : [parent, posix.dirname(parent), folder, "."];
  const root =
    roots.find((candidate) => read(posix.join(candidate, name)) !== undefined) ?? roots[0] ?? ".";
  return { path: posix.join(root, name), root };
}

function recordsFor(path: string, project: ProjectView): EntryRecord[] {
  const isLocal = adapters.some(({ facts }) => facts.files.local?.includes(path));
  const scopes: Scope[] = /^[~/]/.test(path)
    ? ["user"]
    : isLocal
      ? ["project", "local"]
      : ["project"];
  return scopes.flatMap((scope) => project.ledger(scope).recordOf(path).entries);
}

export function withOwners(
  handlers: FoundHandler[],
  path: string,
  project: ProjectView,
): OwnedHandler[] {
  const records = recordsFor(path, project);
  const direct = records.filter(({ original }) => original);
  // Two owners may have written the same entry.
  const takeRecord = takeOnceBy(direct, ({ entry }) => entry);
  const owners = new Map(records.map(({ data, owner }) => [data, owner]));
  return handlers.map((found) => {
    const data = dataOf(found, path, project.read);
    if (data)
      return {
        found,
        data,
        owner: owners.get(data.path) ?? parseData(project.read(data.path))?.owner,
      };
    const record = direct.length > 0 ? takeRecord(digest(found.entry)) : undefined;
    return { found, owner: record?.owner, original: record?.original };
  });
}

function bridgedHooks(
  { hook, source }: FoundHandler,
  { path, root }: NonNullable<OwnedHandler["data"]>,
  file: string,
  read: Project,
): Hook[] {
  const stored = parseData(read(path));
  if (!stored) {
    const message = `This entry calls hookport's bridge, but ${DATA_PATH.exec(path)?.[0]} is missing or damaged`;
    const lost = unportable(
      "bridge-data-missing",
      message,
      "Restore that file, or convert from the original hooks.",
    );
    return [{ ...unresolvedHook(hook), name: "bridge", findings: [lost], source, origin: file }];
  }
  return stored.hooks.map((each) => {
    const origin =
      root === "~" || /^[~/]/.test(each.origin) ? each.origin : posix.join(root, each.origin);
    const inner = { ...unresolvedHook(fromStored(each)), source, origin };
    return each.plugin?.root === OWN_PLUGIN ? withPluginRoot(inner, root) : inner;
  });
}

/** The hooks that a person wrote: each handler itself, unless hookport made it from others. */
export function unwrap(handlers: OwnedHandler[], path: string, project: ProjectView): Hook[] {
  // A hook may stand behind entries on several events, and counts for the first.
  const firstEntries = new Map<string, FoundHandler>();
  return handlers.flatMap(({ found, owner, data, original }) => {
    const { hook, source } = found;
    if (!data) {
      const written = unresolvedHook(original ? fromStored(original) : hook);
      return project.resolve({ ...written, source, origin: original?.origin ?? path });
    }
    return bridgedHooks(found, data, path, project.read)
      .map(project.resolve)
      .filter((inner) => {
        const key = `${owner} ${inner.origin} ${inner.name} ${identityOf(inner)}`;
        firstEntries.set(key, firstEntries.get(key) ?? found);
        return firstEntries.get(key) === found;
      });
  });
}
