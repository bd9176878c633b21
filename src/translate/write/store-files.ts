// The files of a `.hookport/` folder, from what has changed in its store.

import { adapters } from "../../adapters/index.ts";
import { sidesOf } from "../../formats/conflicts.ts";
import { tryParseJson } from "../../formats/values.ts";
import type { Modules } from "../../ir/bridge-data.ts";
import { DATA_SUFFIX, MODULES_SUFFIX } from "../../ir/bridge-data.ts";
import type { Destination } from "../../ir/hook.ts";
import type { Project } from "../../ir/source.ts";
import { formatData, formatShortLists } from "../store/data-file.ts";
import type { Holding } from "../store/holding.ts";
import { formatOriginals, ORIGINALS_SUFFIX } from "../store/originals.ts";
import { ATTRIBUTES, BRIDGE, bridgeText } from "../store/runtime.ts";
import type { Store } from "../store/store.ts";
import { namesCalledBy } from "../store/store.ts";
import { modulesOf } from "./owner-data.ts";

/** A file's new text. Without one, it goes. */
export type StoreFile = [path: string, text: string | undefined];

export const isBridged = ({ data }: Holding): boolean =>
  data.hooks.some(({ hosts }) => Object.values(hosts).includes("bridged"));

function holdingFiles(
  holding: Holding,
  folder: string,
  read: Project,
  sources: Project,
): StoreFile[] {
  const { data, obsolete } = holding;
  const stem = `${folder}/${data.name}`;
  const known = (): Modules | undefined =>
    data.modules ?? (tryParseJson(sidesOf(read(stem + MODULES_SUFFIX) ?? "")[0] ?? "") as Modules);
  const modules = modulesOf(data, sources, known);
  const originals = formatOriginals(holding.originals);
  const isKept = data.hooks.length > 0 || originals !== undefined;
  return [
    ...obsolete.map((path): StoreFile => [path, undefined]),
    [stem + MODULES_SUFFIX, modules && formatShortLists(modules)],
    [stem + ORIGINALS_SUFFIX, originals],
    [stem + DATA_SUFFIX, isKept ? formatData(data) : undefined],
  ];
}

/** `read` gives the hosts' files as they will be. Of two texts for one path, the later counts. */
export function storeFiles(
  store: Store,
  changed: Holding[],
  read: Project,
  sources: Project,
): StoreFile[] {
  const { folder, destination, migration } = store;
  const own = changed.flatMap((holding) => holdingFiles(holding, folder, read, sources));
  const isCalled =
    store.all().some(isBridged) ||
    adapters.some((host) => namesCalledBy(host, destination, read).length > 0);
  const isInUse =
    isCalled ||
    store.all().some(({ data, originals }) => data.hooks.length > 0 || formatOriginals(originals));
  const forGit: Record<Destination, StoreFile[]> = {
    project: [[`${folder}/.gitattributes`, isCalled ? ATTRIBUTES : undefined]],
    plugin: [[`${folder}/.gitattributes`, isCalled ? ATTRIBUTES : undefined]],
    local: [[`${folder}/.gitignore`, isInUse ? "*\n" : undefined]],
    user: [],
  };
  return [
    ...(migration?.obsolete ?? []).map((path): StoreFile => [path, undefined]),
    ...forGit[destination],
    [`${folder}/${BRIDGE}`, isCalled ? bridgeText() : undefined],
    ...own,
    ...(migration?.ledger
      ? [[migration.ledger.path, migration.ledger.text] satisfies StoreFile]
      : []),
  ];
}
