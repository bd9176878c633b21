// Makes hand-written entries an owner's, and keeps them in the ledger so that they can be put back.

import type { FoundHandler } from "../../adapters/adapter.ts";
import { blankOf, mainFile } from "../../adapters/shared/files.ts";
import { toStored } from "../../adapters/shared/host-hook.ts";
import { distinct } from "../../formats/collections.ts";
import { splice } from "../../formats/json-edit.ts";
import { hasSecret } from "../../formats/secrets.ts";
import { listed } from "../../formats/words.ts";
import type { Finding } from "../../ir/finding.ts";
import { note } from "../../ir/finding.ts";
import type { Scope } from "../../ir/hook.ts";
import type { Adoption } from "../read/adoption.ts";
import { canAdopt } from "../read/adoption.ts";
import type { Installation } from "../read/installations.ts";
import { withOwners } from "../read/unwrap.ts";
import { digest, digestText } from "../store/identity.ts";
import type { HostFileRecord } from "../store/ledger.ts";
import { recordOf } from "./entries.ts";
import type { PendingFiles } from "./pending-files.ts";

/** The one splice that turns `now` into `before`. */
function spliceBack(now: string, before: string): [number, number, string] {
  let start = 0;
  let end = 0;
  while (start < now.length && now[start] === before[start]) start++;
  while (end < now.length - start && now.at(-1 - end) === before.at(-1 - end)) end++;
  return [start, now.length - end, before.slice(start, before.length - end)];
}

/**
 * Notes which entries `init` has gathered, so that they are taken over even if the manifest is
 * edited first.
 */
export function claim(path: string, handlers: FoundHandler[], files: PendingFiles): void {
  const claims = handlers
    .filter((found) => canAdopt(path, found))
    .map(({ entry }) => digest(entry));
  if (claims.length > 0)
    files.record("project", { ...files.ledger("project").recordOf(path), claims });
}

export function forgetClaims(scope: Scope, files: PendingFiles): void {
  for (const file of files.ledger(scope).files)
    if (file.claims) files.record(scope, { ...file, claims: undefined });
}

/** The file must not have been edited yet. */
export function takeOver(
  { path, handlers, usesClaims }: Adoption,
  { target, destination, owner }: Installation,
  files: PendingFiles,
): Finding[] {
  const known = files.ledger(destination).recordOf(path);
  const record = usesClaims ? { ...known, claims: undefined } : known;
  if (handlers.length === 0) {
    files.record(destination, record);
    return [];
  }
  const text = files.read(path) ?? "";
  const remove = handlers.map(({ found }) => found);
  const without = target.edit(
    { path, text },
    { handlers: files.parse(target, path).handlers, remove, add: [], empties: {}, destination },
  );
  const entries = remove.map(({ entry }) => entry);
  const back = spliceBack(without, text);
  // The splice also holds the entries that stay between those that go.
  const leaks = hasSecret(back[2]) && !hasSecret(JSON.stringify(entries));
  const taken = {
    owner,
    entries,
    without: leaks ? "" : digestText(without),
    splice: leaks ? spliceBack("", "") : back,
  };
  // In the file that hookport writes they stay where they are, since a host may trust a handler by
  // its place.
  const staying = (path === mainFile(target, destination) ? handlers : []).map(
    ({ found: { entry, hook }, name }) => ({
      ...recordOf(owner, entry, hook, name === undefined ? [] : [name]),
      original: toStored(hook, path),
    }),
  );
  if (staying.length === 0) files.put(path, without);
  files.record(destination, {
    ...record,
    entries: [...record.entries, ...staying],
    taken: [...(record.taken ?? []), taken],
  });

  const names = listed(distinct(remove.map(({ hook }) => hook.name)).slice(0, 12));
  const message = `Took over ${names} from ${path}; hookport remove puts ${remove.length > 1 ? "them" : "it"} back`;
  return [
    {
      ...note("taken-over", message, "Edit them in the manifest from now on."),
      host: target.facts.id,
    },
  ];
}

type Takeover = NonNullable<HostFileRecord["taken"]>[number];

/** Byte for byte, if nothing else has changed. */
function restoredText(
  path: string,
  { entries, without, splice: back }: Takeover,
  { target, destination }: Installation,
  files: PendingFiles,
): string {
  const now = files.read(path);
  const text = now?.trim() ? now : blankOf(target, path);
  if (digestText(text) === without) return splice(text, [back]);
  const { handlers } = files.parse(target, path, text);
  const present = new Set(
    withOwners(handlers, path, files).flatMap(({ owner, found }) =>
      owner ? [] : digest(found.entry),
    ),
  );
  const add = entries.filter((entry) => !present.has(digest(entry)));
  return target.edit({ path, text }, { handlers, remove: [], add, empties: {}, destination });
}

/** Puts back what an owner took from a host's files. Returns their paths. */
export function giveBack(installation: Installation, files: PendingFiles): string[] {
  const {
    target: { facts },
    destination,
    owner,
  } = installation;
  const isHosts = (path: string): boolean =>
    (destination !== "plugin" && facts.files[destination]?.includes(path)) ||
    Object.keys(facts.folders ?? {}).some((folder) => path.startsWith(`${folder}/`));
  const records = files
    .ledger(destination)
    .files.filter(
      ({ path, taken }) => isHosts(path) && taken?.some((each) => each.owner === owner),
    );
  for (const record of records) {
    const { path, taken = [] } = record;
    for (const each of taken.filter((one) => one.owner === owner).reverse())
      files.put(path, restoredText(path, each, installation, files));
    const left = taken.filter((each) => each.owner !== owner);
    files.record(destination, { ...record, taken: left.length > 0 ? left : undefined });
  }
  return records.map(({ path }) => path);
}
