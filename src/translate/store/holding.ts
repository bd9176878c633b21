// All that `.hookport/` holds of one owner.

import { version } from "#assets";
import type { Adapter, ParsedFile } from "../../adapters/adapter.ts";
import { sidesOf } from "../../formats/conflicts.ts";
import { asFields, asList, tryParseJson } from "../../formats/values.ts";
import { DATA_SUFFIX, MODULES_SUFFIX } from "../../ir/bridge-data.ts";
import type { Destination } from "../../ir/hook.ts";
import type { Layout, Lister, Project } from "../../ir/source.ts";
import { InputError } from "../../ir/source.ts";
import type { OwnerData } from "./data-file.ts";
import { parseData } from "./data-file.ts";
import { dataPath, JOURNAL_SUFFIX, storeFolders } from "./folders.ts";
import type { Originals } from "./originals.ts";
import { joinOriginals, noOriginals, ORIGINALS_SUFFIX, parseOriginals } from "./originals.ts";

export interface Holding {
  data: OwnerData;
  /** Other versions of the data, which some entries may still follow. */
  earlier: OwnerData[];
  originals: Originals;
  /** Why all its entries must be written again, whichever hosts a run is for. */
  outdated?: "release" | "name" | "conflict" | "merge" | "lost" | "killed";
  /** Files of its own that the next write deletes. */
  obsolete: string[];
}

/**
 * Whether its entries are bound to be out of step with its data, so that no hand edit can be told.
 */
export const isUnsettled = ({ outdated }: Holding): boolean =>
  outdated !== undefined && outdated !== "release" && outdated !== "name";

/** What a store is read from. */
export interface StoreFiles {
  read: Project;
  list: Lister;
  disk: Layout;
  parse(adapter: Adapter, path: string, text: string): ParsedFile;
}

/** `stem` is the path of a holding's files without their endings. */
export const filesOfHolding = (stem: string): string[] =>
  [MODULES_SUFFIX, ORIGINALS_SUFFIX, DATA_SUFFIX, DATA_SUFFIX + JOURNAL_SUFFIX].map(
    (suffix) => stem + suffix,
  );

/** Data comes with a repository, so its scope is where it was found, whatever it says. */
const parseAll = (texts: unknown[], scope: Destination, name: string): OwnerData[] =>
  texts
    .flatMap((text) => sidesOf(String(text)))
    .flatMap((side) => parseData(side, name) ?? [])
    .map((data) => ({ ...data, scope }));

/** The versions of an owner's data that git has. */
export const versionsInGit = (
  scope: Destination,
  name: string,
  { disk }: StoreFiles,
): OwnerData[] => parseAll(disk.history?.(dataPath(scope, name)) ?? [], scope, name);

function refuseNewer(path: string, text: string): void {
  if (Number(asFields(tryParseJson(text.trim())).version) > 2)
    throw new InputError(`A newer hookport wrote ${path}`, "Upgrade hookport.");
}

/**
 * Nothing, for a name that has no data. With `isInUse`, entries call the data, so if it has been
 * deleted or damaged, git is asked for it.
 */
export function readHolding(
  scope: Destination,
  name: string,
  isInUse: boolean,
  files: StoreFiles,
): Holding | undefined {
  const path = dataPath(scope, name);
  const text = files.read(path);
  const journal = files.read(path + JOURNAL_SUFFIX);
  if (text === undefined && journal === undefined && !isInUse) return undefined;
  const sides = sidesOf(text ?? "");
  const stored = parseAll(sides, scope, name);
  const isLost = stored.length === 0;
  if (isLost) refuseNewer(path, sides[0] ?? "");
  const isMerged = sides.length > 1 || (scope === "project" && files.disk.isMerging?.());
  const [data, ...earlier] = [
    ...stored,
    ...parseAll(asList(tryParseJson(journal ?? "")), scope, name),
    ...(isLost || isMerged ? versionsInGit(scope, name, files) : []),
  ];
  if (!data) return undefined;

  const originalsPath = `${storeFolders[scope]}/${name}${ORIGINALS_SUFFIX}`;
  const originals =
    files.read(originalsPath) ?? (isLost ? files.disk.history?.(originalsPath)[0] : undefined);
  const causes = {
    lost: isLost,
    conflict: sides.length > 1,
    merge: isMerged,
    killed: journal !== undefined,
    release: data.hookport !== version,
  };
  return {
    data,
    earlier,
    originals:
      originals === undefined
        ? noOriginals
        : parseOriginals({ path: originalsPath, text: originals }),
    outdated: (["lost", "conflict", "merge", "killed", "release"] as const).find(
      (cause) => causes[cause],
    ),
    obsolete: [path + JOURNAL_SUFFIX],
  };
}

/** `former` as an earlier version of `holding`, whose entries and originals it takes on. */
export const absorbing = (holding: Holding, former: Holding): Holding => ({
  data: holding.data,
  earlier: [...holding.earlier, former.data, ...former.earlier],
  originals: joinOriginals(holding.originals, former.originals),
  outdated: holding.outdated ?? former.outdated,
  obsolete: [...holding.obsolete, ...former.obsolete],
});
