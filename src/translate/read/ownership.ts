// A target's file, and which of its entries are one owner's.

import type { ParsedFile } from "../../adapters/adapter.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import { matcherKey } from "../../adapters/shared/hook-lists.ts";
import { workerOf } from "../../adapters/shared/names.ts";
import { groupBy, takeOnceBy } from "../../formats/collections.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Holding } from "../store/holding.ts";
import type { PlainEntry } from "../store/plain-entries.ts";
import { entryKey, plainEntriesOf } from "../store/plain-entries.ts";
import { withoutPrefix } from "../store/prefix.ts";
import { isVersion1Of } from "../store/version-1.ts";
import type { Installation } from "./installations.ts";
import type { OwnedHandler } from "./owners.ts";
import { isHandWritten, withOwners } from "./owners.ts";
import type { ProjectView } from "./project.ts";

export interface HostFile extends ParsedFile {
  path: string;
  /** Absent where the file does not exist. */
  text?: string;
  holding: Holding;
  ours: OwnedHandler[];
  others: OwnedHandler[];
  /**
   * Our plain entries that the file no longer holds as written, each with what stands in its place,
   * and whether that is only as a commit has it.
   */
  altered: { entry: Entry; now?: OwnedHandler; isAsCommitted: boolean }[];
}

/** What an entry runs, without our prefix. */
function workOf({ handler: { command, bash, exec, url, prompt, tool } }: Entry): string {
  return withoutPrefix(String(command ?? bash ?? exec ?? url ?? prompt ?? tool));
}

/** Ways to know an entry that somebody has edited: by its command, or by its script and matcher. */
const likenesses: ((entry: Entry) => string)[] = [
  (entry) => `${entry.on} ${workOf(entry)}`,
  (entry) =>
    `${entry.on} ${matcherKey(entry.matcher)} ${workerOf(workOf(entry))?.program ?? workOf(entry)}`,
];

/** Pairs the entries that a file has lost with the unowned ones that stand in their places. */
function alterations(
  missing: PlainEntry[],
  unowned: OwnedHandler[],
  committed: PlainEntry[][],
): HostFile["altered"] {
  const left = new Set(unowned);
  const takerBy = (
    keyOf: (entry: Entry) => string,
  ): ((key: string) => OwnedHandler | undefined) => {
    const take = takeOnceBy([...left], ({ found }) => keyOf(found.entry));
    return (key) => {
      const now = take(key);
      return now && left.delete(now) ? now : undefined;
    };
  };
  const takeExact = takerBy(entryKey);
  const inGit = committed.map((version) => groupBy(version, ({ hook }) => hook.name));
  const altered: HostFile["altered"] = missing.map(({ entry, hook }) => {
    const earlier = inGit.flatMap((version) => version.get(hook.name) ?? []);
    const now = earlier
      .values()
      .map(({ key }) => takeExact(key))
      .find(Boolean);
    const isNew = inGit.some((version) => !version.has(hook.name));
    return { entry, now, isAsCommitted: Boolean(now) || isNew };
  });
  for (const keyOf of likenesses) {
    const take = takerBy(keyOf);
    for (const each of altered.filter(({ now }) => !now)) {
      each.now = take(keyOf(each.entry));
      if (each.now) each.isAsCommitted = false;
    }
  }
  return altered;
}

export function readHostFile(
  { target, destination, owner }: Pick<Installation, "target" | "destination" | "owner">,
  path: string,
  project: ProjectView,
): HostFile {
  const text = project.read(path);
  const parsed = project.parse(target, path, text ?? "");
  const holding = project.store(destination).of(owner, target);
  const isMain = path === mainFile(target, destination);
  const all = withOwners(parsed.handlers, path, project);
  const isOurs = (each: OwnedHandler): boolean =>
    each.owner === owner ||
    (!each.owner && each.data !== undefined && isVersion1Of(each.data.path, owner));
  const ours = new Set(all.filter(isOurs));

  const takePresent = takeOnceBy(
    [...ours].filter(({ data }) => !data),
    ({ found }) => entryKey(found.entry),
  );
  const missing = (isMain && text !== undefined ? plainEntriesOf(holding.data, target) : []).filter(
    ({ key }) => !takePresent(key),
  );
  const altered =
    missing.length > 0
      ? alterations(
          missing,
          all.filter(isHandWritten),
          project
            .store(destination)
            .committed(holding)
            .map((data) => plainEntriesOf(data, target)),
        )
      : [];
  for (const { now } of altered) if (now) ours.add(now);
  return {
    ...parsed,
    path,
    text,
    holding,
    ours: all.filter((each) => ours.has(each)),
    others: all.filter((each) => !ours.has(each)),
    altered,
  };
}

/** The variables that the host gives the hooks of a file. */
export const variablesOf = ({ sharedEnv, env }: ParsedFile): Record<string, string> => ({
  ...sharedEnv,
  ...env,
});
