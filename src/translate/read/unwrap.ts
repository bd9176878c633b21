import { posix } from "node:path";
import type { FoundHandler } from "../../adapters/adapter.ts";
import { adapters } from "../../adapters/index.ts";
import { pool } from "../../formats/collections.ts";
import type { BridgeData } from "../../ir/bridge-data.ts";
import { type Caveat, OWN_PLUGIN, type SourceHook, withPluginRoot } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import { digest, identityOf } from "../store/identity.ts";
import { DATA_PATH, parseData, readLedger, storeFolders } from "../store/ledger.ts";

export interface Unwrapped {
  found: FoundHandler;
  /** The hooks that a person wrote: the entry itself, unless hookport made it from others. */
  hooks: SourceHook[];
  /** Set for an entry that hookport made. */
  owner?: string;
  data?: string;
}

/** The folders that may hold the `.hookport/` of a host file, nearest first. */
function rootsOf(path: string): string[] {
  const [folder, parent] = [posix.dirname(path), posix.dirname(posix.dirname(path))];
  return [...new Set([parent, posix.dirname(parent), folder, "."])];
}

const lostData = (path: string): Caveat => ({
  effect: "unportable",
  code: "bridge-data-missing",
  message: `This entry calls hookport's bridge, but ${path} is missing or damaged`,
  help: "Restore that file, or convert from the original hooks.",
});

/** Looks through the entries that hookport wrote, so that a bridge is never put around a bridge. */
export function unwrap(handlers: FoundHandler[], path: string, project: Project): Unwrapped[] {
  const isLocal = adapters.some(({ facts }) => facts.files.local?.includes(path));
  const records = [...new Set(Object.values(storeFolders))]
    .filter((folder) => folder.startsWith("~") === /^[~/]/.test(path) && (folder !== storeFolders.local || isLocal))
    .flatMap((folder) => readLedger(project, folder).find((file) => file.path === path)?.entries ?? []);
  const direct = records.filter(({ original }) => original);
  // Two owners may have written the same entry.
  const takeRecord = pool(direct, ({ entry }) => entry);
  const owners = new Map(records.map(({ data, owner }) => [data, owner]));
  // A hook may stand behind entries on several events, and is listed with the first that is asked.
  const seen = new Map<string, FoundHandler>();

  function bridged(found: FoundHandler, name: string, root: string): Unwrapped {
    const { hook, source } = found;
    const data = posix.join(root, name);
    const from = (origin: string): string => (root === "~" || /^[~/]/.test(origin) ? origin : posix.join(root, origin));
    const hooksIn = (stored?: BridgeData): SourceHook[] =>
      stored?.hooks.flatMap(({ origin, ...inner }) => {
        const key = `${stored.owner} ${origin} ${inner.name} ${identityOf(inner)}`;
        seen.set(key, seen.get(key) ?? found);
        return seen.get(key) === found
          ? { hook: inner.plugin?.root === OWN_PLUGIN ? withPluginRoot(inner, root) : inner, source, origin: from(origin) }
          : [];
      }) ?? [{ hook: { ...hook, name: "bridge", caveats: [lostData(name)] }, source, origin: path }];
    return {
      found,
      data,
      owner: owners.get(data) ?? parseData(project(data))?.owner,
      // An owner's own data is about to be replaced, and need not be read.
      get hooks() {
        return hooksIn(parseData(project(data)));
      },
    };
  }

  return handlers.map((found) => {
    const { hook, source, entry } = found;
    const command = hook.action.type === "command" ? hook.action.command : "";
    const name = command.includes("bridge.cjs") ? DATA_PATH.exec(command)?.[0] : undefined;
    if (name) {
      const roots = command.includes(`~/${name}`) ? ["~"] : rootsOf(path);
      return bridged(found, name, roots.find((candidate) => project(posix.join(candidate, name)) !== undefined) ?? roots[0] ?? ".");
    }
    const { owner, original } = (direct.length > 0 && takeRecord(digest(entry))) || {};
    if (!original) return { found, hooks: [{ hook, source, origin: path }] };
    const { origin, ...written } = original;
    return { found, owner, hooks: [{ hook: written, source, origin }] };
  });
}
