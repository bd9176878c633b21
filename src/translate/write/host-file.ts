// Replaces one owner's entries in a host's file, and nothing else.

import type { Adapter, EntryChange } from "../../adapters/adapter.ts";
import { dropsFile } from "../../adapters/shared/faults.ts";
import { blankOf } from "../../adapters/shared/files.ts";
import { takeOnceBy } from "../../formats/collections.ts";
import { formatJson, tryParseJson } from "../../formats/values.ts";
import type { HostHook } from "../../ir/hook.ts";
import { InputError } from "../../ir/source.ts";
import type { Installation } from "../read/installations.ts";
import type { HostFile } from "../read/ownership.ts";
import { digest } from "../store/identity.ts";
import type { EntryRecord, Ledger } from "../store/ledger.ts";
import type { PlannedEntry } from "./entries.ts";
import { keepOutOfGit } from "./git-ignore.ts";
import type { PendingFiles } from "./pending-files.ts";

/**
 * An entry that was taken over stays as its author wrote it, for as long as it says what is
 * planned.
 */
export function asWritten(
  planned: PlannedEntry[],
  { record, ownRecords, ours }: HostFile,
  adapter: Adapter,
): PlannedEntry[] {
  if (!record.taken) return planned;
  const names = new Map(
    ownRecords.flatMap(({ entry, original, names: [name] }) =>
      original && name ? [[entry, name]] : [],
    ),
  );
  const meaning = (hook: HostHook, name?: string): string => {
    const { matcher } = hook;
    const entry = adapter.entryFor({ ...hook, name: name ?? "" });
    const selected =
      matcher && "names" in matcher && !hook.condition ? matcher.names.toSorted() : entry.matcher;
    return digest([name, { ...entry, matcher: selected }]);
  };
  const take = takeOnceBy(ours, ({ found }) => meaning(found.hook, names.get(digest(found.entry))));
  return planned.map((each) => {
    if (!each.hook || !each.record) return each;
    const entry = take(meaning(each.hook, each.hook.name))?.found.entry;
    return entry ? { ...each, entry, record: { ...each.record, entry: digest(entry) } } : each;
  });
}

/** What has to go and to come, and the records of the entries that will be ours. */
function compare(
  planned: PlannedEntry[],
  { ours, others }: HostFile,
): Pick<EntryChange, "remove" | "add"> & { records: EntryRecord[] } {
  const takeOurs = takeOnceBy(ours, ({ found }) => digest(found.entry));
  const kept = planned.map(({ entry, record }) => takeOurs(record?.entry ?? digest(entry)));
  const staying = new Set(kept);
  const fresh = planned.filter((_, index) => !kept[index]);
  // An equal entry with no record may be the user's, so it is neither doubled nor claimed.
  const takeUnowned = takeOnceBy(
    fresh.length > 0 ? others.filter(({ owner }) => !owner) : [],
    ({ found }) => digest(found.entry),
  );
  const theirs = new Set(fresh.filter(({ record }) => takeUnowned(record?.entry ?? "")));
  return {
    remove: ours.filter((each) => !staying.has(each)).map(({ found }) => found),
    add: fresh.filter((each) => !theirs.has(each)).map(({ entry }) => entry),
    records: planned.flatMap((each) => (!theirs.has(each) && each.record) || []),
  };
}

function replaceData(
  planned: PlannedEntry[],
  { ownRecords, ours }: HostFile,
  ledger: Ledger,
  files: PendingFiles,
): void {
  const inUseElsewhere = new Set(ledger.movedEntries().map(({ data }) => data));
  for (const path of [
    ...ownRecords.map(({ data }) => data),
    ...ours.map(({ data }) => data?.path),
  ]) {
    if (path?.startsWith(`${ledger.folder}/`) && !inUseElsewhere.has(path))
      files.putSupport(path, undefined);
  }
  for (const { record, dataText } of planned)
    if (record?.data) files.putSupport(record.data, dataText);
}

/** Returns the owner's new records. */
export function replaceEntries(
  planned: PlannedEntry[],
  file: HostFile,
  { target, destination, owner }: Installation,
  files: PendingFiles,
): EntryRecord[] {
  const { path, text: before = "", handlers, record } = file;
  if (planned.length + file.ownRecords.length + file.ours.length === 0) return [];
  const fatal = planned.length > 0 && file.faults.find(dropsFile);
  if (fatal)
    throw new InputError(
      `${fatal.message}, so ${target.facts.label} would run no hook in this file`,
      fatal.help,
      fatal.source,
    );

  const { remove, add, records } = compare(planned, file);
  const blank = blankOf(target, path);
  const empties = { ...record.empties };
  const isChanged = remove.length + add.length > 0 || file.edited;
  const text = isChanged
    ? target.edit(
        { path, text: before.trim() ? before : blank },
        { handlers, remove, add, empties, destination },
      )
    : before;
  const created = file.text === undefined || record.created;
  const isSpent =
    (created || !blank) &&
    planned.length === 0 &&
    (!text || formatJson(tryParseJson(text)) === blank);
  if (destination === "local") keepOutOfGit(files, path, !isSpent);
  files.put(path, isSpent ? undefined : text);

  replaceData(planned, file, files.ledger(destination), files);
  const entries = [...record.entries.filter((each) => each.owner !== owner), ...records];
  entries.sort((a, b) => (a.owner < b.owner ? -1 : Number(a.owner > b.owner)));
  files.record(destination, { ...record, created, empties, entries });
  return records;
}
