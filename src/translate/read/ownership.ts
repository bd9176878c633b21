// A target's file, and which of its entries are one owner's.

import type { ParsedFile } from "../../adapters/adapter.ts";
import { mainFile } from "../../adapters/shared/files.ts";
import { takeOnceBy } from "../../formats/collections.ts";
import type { Entry } from "../../ir/bridge-data.ts";
import type { Holding } from "../store/holding.ts";
import { entryKey, withoutPrefix } from "../store/plain-entries.ts";
import { isVersion1Of } from "../store/version-1.ts";
import type { Installation } from "./installations.ts";
import type { OwnedHandler } from "./owners.ts";
import { plainEntriesOf, withOwners } from "./owners.ts";
import type { ProjectView } from "./project.ts";

export interface HostFile extends ParsedFile {
  path: string;
  /** Absent where the file does not exist. */
  text?: string;
  holding: Holding;
  ours: OwnedHandler[];
  others: OwnedHandler[];
  /** Our plain entries that the file no longer holds as written, each with what stands in its place. */
  altered: { entry: Entry; now?: OwnedHandler }[];
}

/** What an entry runs, on which event. An entry that somebody has edited is known by that. */
function workOf({ on, handler }: Entry): string {
  const { command, bash, exec, url, prompt, tool } = handler;
  const work = command ?? bash ?? exec ?? url ?? prompt ?? tool;
  return `${on} ${withoutPrefix(String(work))}`;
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
  const takeAlike = takeOnceBy(
    missing.length > 0 ? all.filter((each) => !each.owner && !each.data) : [],
    ({ found }) => workOf(found.entry),
  );
  const altered = missing.map(({ entry }) => ({ entry, now: takeAlike(workOf(entry)) }));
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
