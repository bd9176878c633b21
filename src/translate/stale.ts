// Converted hooks whose source has moved on.

import type { Adapter } from "../adapters/adapter.ts";
import type { HostId } from "../adapters/index.ts";
import { adapterOf, adapters } from "../adapters/index.ts";
import { isFileOf, mainFile } from "../adapters/shared/files.ts";
import { typedWord } from "../bridge/platform.ts";
import { distinct } from "../formats/collections.ts";
import { isAnchored } from "../formats/paths.ts";
import { listed } from "../formats/words.ts";
import type { Finding } from "../ir/finding.ts";
import { warning } from "../ir/finding.ts";
import type { Hook, Scope } from "../ir/hook.ts";
import { startOf, unlessBadInput } from "../ir/source.ts";
import type { Settings } from "./options.ts";
import { place } from "./place/place.ts";
import { isWritten } from "./place/placement.ts";
import { keptOn } from "./read/installations.ts";
import type { ProjectReader } from "./read/project.ts";
import { readSources } from "./read/sources.ts";
import { readTargets } from "./read/targets.ts";
import type { OwnerData } from "./store/data-file.ts";
import { hostsIn } from "./store/data-file.ts";
import { identityOf } from "./store/identity.ts";
import type { Store } from "./store/store.ts";

/** Whether this run has just written an owner's entries for a host. */
export type IsFresh = (owner: string, host: Adapter) => boolean;

/** With the variables that it inherits, which are no part of what a hook is. */
const copyOf = (hook: Hook): string =>
  identityOf(hook) + JSON.stringify([hook.run.inheritedEnv, hook.run.windows, hook.run.shell]);

/** Those of `hosts` whose hooks from one file are no longer what the file has. */
function staleOn(
  hosts: Adapter[],
  origin: string,
  { owner, scope, hooks: stored }: OwnerData & { scope: Scope },
  project: ProjectReader,
  settings: Settings,
): Adapter[] {
  // A private file is read only when it is asked for, and each teammate has their own.
  if (
    isAnchored(origin) ||
    (scope === "project" && adapters.some((host) => isFileOf(host, "local", origin)))
  )
    return [];
  const text = project.read(origin);
  const home = adapters.find((host) => isFileOf(host, scope, origin));
  // A source that was piped in or built by a program cannot be read again.
  if (text === undefined && !home) return [];
  const sources = text?.trim() ? [{ path: origin, text }] : [];
  // The file may have been converted with --from.
  const from = stored.find((hook) => hook.origin === origin)?.protocol as HostId | undefined;
  const { sets } = readSources({ sources, from, scope, owner }, new Map(), hosts, project);
  const hooks = sets.flatMap((set) => set.hooks);
  const current = new Set(hooks.map(copyOf));
  const written = owner === origin ? hooks.filter((hook) => hook.origin === origin) : [];
  return hosts.filter((target) => {
    const kept = keptOn(target, owner, scope, project);
    const own = kept.hooks.filter((hook) => owner === origin || hook.origin === origin);
    const copies = new Set(own.map(copyOf));
    if (!copies.isSubsetOf(current)) return true;
    const added = written.filter((hook) => !copies.has(copyOf(hook)));
    const [placed] = place(readTargets([{ ...kept, hooks: added }], project), settings);
    return placed?.placed.some((each) => isWritten(each) && !each.hook.run.confinedTo);
  });
}

/** An owner that is a file has all its hooks from there, also those that hookport put into it. */
const sourcesOf = ({ owner, hooks, scope }: OwnerData): string[] =>
  adapters.some((host) => isFileOf(host, scope, owner))
    ? [owner]
    : distinct(hooks.map(({ origin }) => origin));

/**
 * The owners that `convert` made, each with those of its hosts that `isFresh` does not vouch for.
 */
export function convertedIn(
  store: Store,
  isFresh: IsFresh,
): { data: OwnerData; hosts: Adapter[] }[] {
  // The user's hooks come from any project, with their scripts moved.
  return (store.destination === "user" ? [] : store.all())
    .filter(({ data }) => !data.manifest)
    .map(({ data }) => ({
      data,
      hosts: hostsIn(data)
        .map(adapterOf)
        .filter((host) => !isFresh(data.owner, host)),
    }))
    .filter(({ hosts }) => hosts.length > 0);
}

export function staleConversions(
  scope: Scope,
  project: ProjectReader,
  settings: Settings,
  isFresh: IsFresh = () => false,
): Finding[] {
  return convertedIn(project.store(scope), isFresh).flatMap(({ data, hosts }) =>
    sourcesOf(data).flatMap((origin) => {
      const stale =
        unlessBadInput(() => staleOn(hosts, origin, { ...data, scope }, project, settings)) ?? [];
      const { owner } = data;
      const [first] = stale;
      if (!first) return [];
      const ids = stale.map(({ facts }) => facts.id).join(",");
      const named = owner === origin ? "" : ` --owner ${typedWord(owner)}`;
      const message = `What was converted from ${origin} is out of date for ${listed(stale.map(({ facts }) => facts.label))}`;
      const help = `Run hookport convert ${typedWord(origin)} --to ${ids}${named}, or hookport remove --owner ${typedWord(owner)}.`;
      return {
        ...warning("stale-copy", message, help),
        source: startOf(mainFile(first, scope) ?? ""),
      };
    }),
  );
}
