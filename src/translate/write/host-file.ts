// Replaces one owner's entries in a host's file, and nothing else.

import type { Adapter, EntryChange } from "../../adapters/adapter.ts";
import { dropsFile } from "../../adapters/shared/faults.ts";
import { blankOf } from "../../adapters/shared/files.ts";
import { takeOnceBy } from "../../formats/collections.ts";
import type { Empties } from "../../formats/document.ts";
import { formatJson, omit, tryParseJson } from "../../formats/values.ts";
import type { HostHook } from "../../ir/hook.ts";
import { InputError } from "../../ir/source.ts";
import type { PlacedInstallation } from "../place/placement.ts";
import type { Installation } from "../read/installations.ts";
import type { HostFile } from "../read/ownership.ts";
import { hooksOn } from "../store/data-file.ts";
import { digest } from "../store/identity.ts";
import type { FileOriginals } from "../store/originals.ts";
import { formatOriginals, withFile } from "../store/originals.ts";
import { entryText } from "../store/plain-entries.ts";
import type { PlannedEntry } from "./entries.ts";
import { keepOutOfGit } from "./git-ignore.ts";
import { dataWith } from "./owner-data.ts";
import type { PendingFiles } from "./pending-files.ts";

/**
 * An entry that was taken over stays as its author wrote it, for as long as it says what is
 * planned.
 */
export function asWritten(
  planned: PlannedEntry[],
  { path, holding, ours }: HostFile,
  adapter: Adapter,
): PlannedEntry[] {
  if (!holding.originals.files[path]?.taken) return planned;
  const meaning = (hook: HostHook, name?: string): string => {
    const { matcher } = hook;
    const entry = adapter.entryFor({ ...hook, name: name ?? "" });
    const selected =
      matcher && "names" in matcher && !hook.condition ? matcher.names.toSorted() : entry.matcher;
    return digest([name, { ...entry, matcher: selected }]);
  };
  const take = takeOnceBy(ours, ({ found, original }) => meaning(found.hook, original?.name));
  return planned.map((each) => {
    const { spelled, placed } = each.plain ?? {};
    const entry =
      spelled && !placed?.isOriginal && take(meaning(spelled, spelled.name))?.found.entry;
    return entry ? { ...each, entry } : each;
  });
}

/** What has to go and to come, and the planned entries that will be the owner's. */
function compare(
  planned: PlannedEntry[],
  { ours, others }: HostFile,
): Pick<EntryChange, "remove" | "add"> & { own: PlannedEntry[] } {
  const takeOurs = takeOnceBy(ours, ({ found }) => entryText(found.entry));
  const kept = planned.map(({ entry }) => ours.length > 0 && takeOurs(entryText(entry)));
  const staying = new Set(kept);
  const fresh = planned.filter((_, index) => !kept[index]);
  // An equal entry that has no owner may be the user's, so it is neither doubled nor claimed.
  const unowned = fresh.length > 0 ? others.filter(({ owner }) => !owner) : [];
  const takeUnowned = takeOnceBy(unowned, ({ found }) => entryText(found.entry));
  const isTheirs = ({ entry, plain }: PlannedEntry): boolean =>
    unowned.length > 0 && !plain?.placed.isOriginal && takeUnowned(entryText(entry)) !== undefined;
  const theirs = new Set(fresh.filter(isTheirs));
  return {
    remove: ours.filter((each) => !staying.has(each)).map(({ found }) => found),
    add: fresh.filter((each) => !theirs.has(each)).map(({ entry }) => entry),
    own: planned.filter((each) => !theirs.has(each) && !each.plain?.placed.isOriginal),
  };
}

/** What a file was like before any owner's entries came. */
type Blankness = Pick<FileOriginals, "wasBlank" | "empties">;

/** One of the owners with entries in the file keeps that for all. */
function keepBlankness(
  { wasBlank, empties }: Blankness,
  path: string,
  { target, destination }: Installation,
  files: PendingFiles,
): void {
  const holdings = files.store(destination).on(target);
  const [keeper] = holdings
    .filter(({ data }) => hooksOn(data, target.facts.id).length > 0)
    .sort((a, b) => (a.data.name < b.data.name ? -1 : 1));
  // A root that is emptied becomes `{}` by itself.
  const noted = omit({ ...empties }, empties?.[""] === "{}" ? [""] : []) as Empties;
  for (const holding of holdings) {
    const kept =
      holding === keeper ? { wasBlank, empties: noted } : { wasBlank: false, empties: {} };
    const originals = withFile(holding.originals, path, kept);
    if (formatOriginals(originals) !== formatOriginals(holding.originals))
      files.hold({ ...holding, originals });
  }
}

export function replaceEntries(
  planned: PlannedEntry[],
  file: HostFile,
  installation: PlacedInstallation,
  files: PendingFiles,
): void {
  const { target, destination, purpose } = installation;
  const { path, text: before = "", handlers, holding } = file;
  const had = hooksOn(holding.data, target.facts.id);
  if (planned.length + had.length + file.ours.length === 0) return;
  const fatal = planned.length > 0 && file.faults.find(dropsFile);
  if (fatal)
    throw new InputError(
      `${fatal.message}, so ${target.facts.label} would run no hook in this file`,
      fatal.help,
      fatal.source,
    );

  const known = files
    .store(destination)
    .on(target)
    .map(({ originals }) => originals.files[path] ?? {});
  const blank = blankOf(target, path);
  const isBlank = (text: string): boolean =>
    !text.trim() || formatJson(tryParseJson(text)) === blank;
  const wasBlank =
    known.some((each) => each.wasBlank) ||
    (file.text !== undefined && handlers.length === 0 && isBlank(before));
  const empties: Empties = Object.assign({}, ...known.map((each) => each.empties));

  const { remove, add, own } = compare(planned, file);
  const text =
    remove.length + add.length > 0 || file.edited
      ? target.edit(
          { path, text: before.trim() ? before : blank },
          { handlers, remove, add, empties, destination },
        )
      : before;
  const wasThere = blank !== "" && (wasBlank || known.some(({ taken }) => taken));
  const isSpent = !wasThere && planned.length === 0 && isBlank(text);
  if (destination === "local") keepOutOfGit(files, path, !isSpent);
  files.put(path, isSpent ? undefined : text);

  files.hold({
    ...holding,
    outdated: undefined,
    data: dataWith(holding.data, installation, purpose === "release" ? [] : own),
  });
  keepBlankness({ wasBlank, empties }, path, installation, files);
}
