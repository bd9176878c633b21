// Whose an entry is. That follows from the entry and the data files alone.

import { posix } from "node:path";
import type { Adapter, FoundHandler } from "../../adapters/adapter.ts";
import { adapters } from "../../adapters/index.ts";
import { mainFile, scopes } from "../../adapters/shared/files.ts";
import { takeOnceBy, unionBy } from "../../formats/collections.ts";
import type { Scope } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import type { StoredHook } from "../../ir/stored-hook.ts";
import type { OwnerData } from "../store/data-file.ts";
import { parseData } from "../store/data-file.ts";
import { calledPath, storeFolders } from "../store/folders.ts";
import { entryKey, plainEntriesOf } from "../store/plain-entries.ts";
import type { Store } from "../store/store.ts";
import { behindVersion1, version1Path } from "../store/version-1.ts";
import type { ProjectView } from "./project.ts";

/** A handler in a host's file, and whose it is. */
export interface OwnedHandler {
  found: FoundHandler;
  /** Set for an entry that hookport made. Where its data is lost, the name that it calls. */
  owner?: string;
  /**
   * For one that calls the bridge: its data file, the folder that holds `.hookport/`, and what the
   * file says, unless it is missing or damaged.
   */
  data?: { path: string; root: string; content?: OwnerData };
  /** For one that does not: the hook that it was made from. */
  original?: StoredHook;
}

export const isHandWritten = ({ owner, data }: OwnedHandler): boolean => !owner && !data;

/** The host and the scope, if hookport writes to this file. */
function slotOf(path: string): { host: Adapter; scope: Scope } | undefined {
  const slots = adapters.flatMap((host) => scopes.map((scope) => ({ host, scope })));
  return slots.find(({ host, scope }) => mainFile(host, scope) === path);
}

/** For a file in a plugin, in another project, or that is not its host's main one. */
function rootAround(path: string, data: string, read: Project): string {
  const folder = posix.dirname(path);
  const parent = posix.dirname(folder);
  const roots = [parent, posix.dirname(parent), folder, path.startsWith("~/") ? "~" : "."];
  return roots.find((root) => read(posix.join(root, data)) !== undefined) ?? parent;
}

function dataAt(
  path: string,
  name: string,
  store: Store | undefined,
  read: Project,
): { owner: string; content?: OwnerData } {
  const holding = store?.named(name);
  const data = store ? holding?.data : parseData(read(path) ?? "", name);
  return { owner: data?.owner ?? name, content: holding?.outdated === "lost" ? undefined : data };
}

function bridgeOf(
  { hook: { action, protocol } }: FoundHandler,
  file: string,
  project: ProjectView,
): Omit<OwnedHandler, "found"> | undefined {
  const command = action.type === "command" ? action.command : "";
  if (!command.includes(".hookport/")) return undefined;
  const [called = version1Path(command), name] = calledPath(protocol).exec(command) ?? [];
  if (!called) return undefined;
  const scope = slotOf(file)?.scope;
  const home = scope === "user" ? "~" : ".";
  const root = scope ? home : rootAround(file, called, project.read);
  const path = posix.join(root, called);
  const store =
    scope && path.startsWith(`${storeFolders[scope]}/`) ? project.store(scope) : undefined;
  const { owner, content } = name
    ? dataAt(path, name, store, project.read)
    : behindVersion1(path, store?.all() ?? [], project.read);
  return { owner, data: { path, root, content } };
}

function plainEntriesIn(
  path: string,
  project: ProjectView,
): { key: string; owner: string; hook: StoredHook }[] {
  const { host, scope } = slotOf(path) ?? {};
  if (!host || !scope) return [];
  return project
    .store(scope)
    .on(host)
    .flatMap(({ data, earlier }) => {
      const versions = [data, ...earlier].map((each) => plainEntriesOf(each, host));
      return unionBy(versions, ({ key }) => key).map((each) => ({ ...each, owner: data.owner }));
    });
}

export function withOwners(
  handlers: FoundHandler[],
  path: string,
  project: ProjectView,
): OwnedHandler[] {
  const plain = handlers.length > 0 ? plainEntriesIn(path, project) : [];
  // Two owners may have written the same entry.
  const take = takeOnceBy(plain, ({ key }) => key);
  return handlers.map((found) => {
    const bridge = bridgeOf(found, path, project);
    if (bridge) return { found, ...bridge };
    const known = plain.length > 0 ? take(entryKey(found.entry)) : undefined;
    return { found, owner: known?.owner, original: known?.hook };
  });
}
