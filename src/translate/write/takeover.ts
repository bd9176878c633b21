// Makes hand-written entries an owner's, and keeps them in the ledger so that they can be put back.

import type { Adapter, Entry, FoundHandler } from "../../adapters/adapter.ts";
import { filesOf, mainFile } from "../../adapters/shared/files.ts";
import { splice } from "../../formats/json-edit.ts";
import { hasSecret } from "../../formats/secrets.ts";
import { listed } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import { type Destination, envOf, type Hook, type SourceHook } from "../../ir/hook.ts";
import { readFile } from "../read/sources.ts";
import { unwrap } from "../read/unwrap.ts";
import { digest, digestText, identityOf } from "../store/identity.ts";
import { fileRecord, readLedger, storeFolders, writeLedger } from "../store/ledger.ts";
import { recordOf } from "./entries.ts";
import type { PendingFiles } from "./pending-files.ts";

export interface Taken {
  path: string;
  identities: Set<string>;
  finding: Finding;
}

interface Claimant {
  destination: Destination;
  owner: string;
  keys?: Record<string, string>;
  /** The hooks come from the manifest that `init` wrote. */
  hasClaims?: boolean;
}

/** Other tools mark their entries, and put them back or update them. */
export const isManaged = ({ extras }: Hook): boolean =>
  Object.keys({ ...extras?.handler, ...extras?.group }).some((key) => /^_.*(manage|generate|install|owner)/i.test(key));

/** Only JSON in a host's current form can be edited. */
const canMove = (path: string, { eventPath, hook }: FoundHandler): boolean =>
  path.endsWith(".json") && eventPath !== undefined && !hook.disabled && !isManaged(hook);

/** The one splice that turns `now` into `before`. */
function spliceBack(now: string, before: string): [number, number, string] {
  let [start, end] = [0, 0];
  while (start < now.length && now[start] === before[start]) start++;
  while (end < now.length - start && now.at(-1 - end) === before.at(-1 - end)) end++;
  return [start, now.length - end, before.slice(start, before.length - end)];
}

/** Notes which entries `init` has gathered, so that they are taken over even if the manifest is edited first. */
export function claim(path: string, destination: Destination, handlers: FoundHandler[], draft: PendingFiles): void {
  const claims = handlers.filter((found) => canMove(path, found)).map(({ entry }) => digest(entry));
  if (claims.length > 0) writeLedger(draft, destination, { ...fileRecord(draft.read, destination, path), claims });
}

/** Returns what it has taken from each file. */
export function takeOver(
  adapter: Adapter,
  { destination, owner, keys, hasClaims }: Claimant,
  hooks: SourceHook[],
  draft: PendingFiles,
): Taken[] {
  return filesOf(adapter, destination, draft.list).flatMap((path): Taken[] => {
    const text = path.endsWith(".json") ? draft.read(path) : undefined;
    if (!text?.trim() || adapter.modules) return [];
    const record = fileRecord(draft.read, destination, path);
    const { handlers, env, sharedEnv } = readFile(adapter, { path, text }, draft.read, keys);
    // What the file's own env gives does not set a hook apart from its original.
    const identity = (hook: Hook): string => identityOf(hook.env ? { ...hook, env: envOf(hook, { ...sharedEnv, ...env }) } : hook);
    const wanted = new Map(hooks.map(({ hook }) => [identity(hook), hook.name]));
    const claims = new Set(hasClaims ? record.claims : []);
    const unclaimed = hasClaims ? undefined : record.claims;
    const remove = unwrap(handlers, path, draft.read)
      .filter(
        ({ owner: other, data, found }) =>
          !other &&
          !data &&
          canMove(path, found) &&
          (wanted.has(identityOf(found.hook)) || (claims.size > 0 && claims.has(digest(found.entry)))),
      )
      .map(({ found }) => found);
    if (remove.length === 0) {
      if (claims.size > 0) writeLedger(draft, destination, { ...record, claims: undefined });
      return [];
    }
    const without = adapter.edit({ path, text }, { handlers, remove, add: [], empties: {}, destination });
    const [entries, back] = [remove.map(({ entry }) => entry), spliceBack(without, text)];
    // The splice also holds the entries that stay between those that go.
    const leaks = hasSecret(back[2]) && !hasSecret(JSON.stringify(entries));
    const taken = { owner, entries, without: leaks ? "" : digestText(without), splice: leaks ? spliceBack("", "") : back };
    // In the file that hookport writes they stay where they are, since a host may trust a handler by its place.
    const staying = (path === mainFile(adapter, destination) ? remove : []).map(({ entry, hook }) => ({
      ...recordOf(owner, entry, hook, [wanted.get(identityOf(hook)) ?? []].flat()),
      original: { ...hook, origin: path },
    }));
    if (staying.length === 0) draft.put("host", path, without);
    writeLedger(draft, destination, {
      ...record,
      entries: [...record.entries, ...staying],
      claims: unclaimed,
      taken: [...(record.taken ?? []), taken],
    });
    draft.keepsOriginals = true;
    const message = `Took over ${listed([...new Set(remove.map(({ hook }) => hook.name))].slice(0, 12))} from ${path}; hookport remove puts ${remove.length > 1 ? "them" : "it"} back`;
    const finding: Finding = {
      code: "taken-over",
      severity: "info",
      host: adapter.facts.id,
      message,
      help: "Edit them in the manifest from now on.",
    };
    return [{ path, identities: new Set(remove.map(({ hook }) => identityOf(hook))), finding }];
  });
}

/** Puts back what an owner took from a host's files: byte for byte, if nothing else has changed. Returns their paths. */
export function giveBack(adapter: Adapter, { destination, owner }: Claimant, draft: PendingFiles): string[] {
  const isHosts = (path: string): boolean =>
    adapter.facts.files[destination as "project"]?.includes(path) ||
    Object.keys(adapter.facts.folders ?? {}).some((folder) => path.startsWith(`${folder}/`));
  const records = readLedger(draft.read, storeFolders[destination]).filter(
    ({ path, taken }) => isHosts(path) && taken?.some((each) => each.owner === owner),
  );
  for (const record of records) {
    const { path, taken = [] } = record;
    for (const { entries, without, splice: back } of taken.filter((each) => each.owner === owner).reverse()) {
      const text = draft.read(path)?.trim() ? (draft.read(path) ?? "") : (adapter.blank?.(path) ?? "{}\n");
      const { handlers } = readFile(adapter, { path, text }, draft.read);
      const present = new Set(unwrap(handlers, path, draft.read).flatMap((each) => (each.owner ? [] : digest(each.found.entry))));
      const add: Entry[] = entries.filter((entry) => !present.has(digest(entry)));
      draft.put(
        "host",
        path,
        digestText(text) === without
          ? splice(text, [back])
          : adapter.edit({ path, text }, { handlers, remove: [], add, empties: {}, destination }),
      );
    }
    const left = taken.filter((each) => each.owner !== owner);
    writeLedger(draft, destination, { ...record, taken: left.length > 0 ? left : undefined });
  }
  return records.map(({ path }) => path);
}
