// What is wrong with a project's generated files as a whole. Both writing and lint tell of it.

import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, adapters } from "../adapters/index.ts";
import { isFileOf, mainFile, scopes } from "../adapters/shared/files.ts";
import { distinct, distinctBy } from "../formats/collections.ts";
import { shellWord } from "../formats/shell/quoting.ts";
import { listed } from "../formats/words.ts";
import type { Finding } from "../ir/finding.ts";
import { warning } from "../ir/finding.ts";
import type { Hook, Scope } from "../ir/hook.ts";
import type { Layout, Position } from "../ir/source.ts";
import { unlessBadInput } from "../ir/source.ts";
import type { Settings } from "./options.ts";
import { place } from "./place/place.ts";
import type { PlacedInstallation } from "./place/placement.ts";
import { isWritten } from "./place/placement.ts";
import { keptOn } from "./read/installations.ts";
import type { ProjectView } from "./read/project.ts";
import { ProjectReader } from "./read/project.ts";
import { listedInGitignore } from "./read/scripts/ignored.ts";
import type { HookSet } from "./read/sources.ts";
import { readSources } from "./read/sources.ts";
import { readTargets } from "./read/targets.ts";
import type { OwnerData } from "./store/data-file.ts";
import { hooksOn, hostsIn } from "./store/data-file.ts";
import { dataPath } from "./store/folders.ts";
import { identityOf } from "./store/identity.ts";
import { bridgeFor } from "./store/runtime.ts";
import type { Store } from "./store/store.ts";
import { earlierCallsBy, namesCalledBy } from "./store/store.ts";
import type { FileEdit, PendingFiles } from "./write/pending-files.ts";
import { isBridged } from "./write/store-files.ts";

const at = (file: string): Position => ({ file, line: 1, column: 1 });

/** Entries that would reach a clone without the files that they need. */
export function ignoredStore(project: ProjectView, disk: Layout): Finding[] {
  const holdings = project
    .store("project")
    .all()
    .filter(({ data }) => data.hooks.length > 0);
  const own = holdings.flatMap((holding) => [
    dataPath("project", holding.data.name),
    ...(isBridged(holding) ? [bridgeFor(dataPath("project", holding.data.name))] : []),
  ]);
  const hostFiles = distinct(holdings.flatMap(({ data }) => hostsIn(data))).map(
    (id) => mainFile(adapterOf(id), "project") ?? "",
  );
  if (own.length === 0) return [];
  const all = distinct([...own, ...hostFiles]);
  const isListed = listedInGitignore(project.read);
  const ignored = disk.ignoredAmong?.(all) ?? all.filter((path) => isListed(path, "."));
  const missing = distinct(own).filter((path) => ignored.includes(path));
  // With the hosts' files ignored too, each clone generates its own.
  const shared = hostFiles.find((path) => !ignored.includes(path));
  if (missing.length === 0 || !shared) return [];
  const message = `Git ignores ${listed(missing)}, which the entries in ${shared} need. In a clone, guards will block every call or go stale`;
  const help =
    'Take the rule out of .gitignore, or add "!.hookport/" and "!.hookport/**" after it.';
  return [{ ...warning("git-ignored", message, help), source: at(shared) }];
}

/** Entries that call data of which nothing is left, or that has no hook for them. */
export function danglingEntries(scope: Scope, project: ProjectView): Finding[] {
  return adapters.flatMap((host) => {
    const { id, label } = host.facts;
    const file = mainFile(host, scope) ?? "";
    const dangling = (owner: string, path: string, state = "is missing or damaged"): Finding => ({
      code: "bridge-data-missing",
      severity: "error",
      host: id,
      message: `Entries in ${file} call ${path}, which ${state}. hookport cannot tell which hooks they were for`,
      help: `Write them again from their source, or take them out with hookport remove --owner ${shellWord(owner)} --to ${id}.`,
      source: at(file),
    });
    const current = namesCalledBy(host, scope, project.read).flatMap((name) => {
      const data = project.store(scope).named(name)?.data;
      if (!data) return dangling(name, dataPath(scope, name));
      if (hooksOn(data, id).length > 0) return [];
      return dangling(data.owner, dataPath(scope, name), `has no hooks for ${label}`);
    });
    const earlier = distinctBy(earlierCallsBy(host, scope, project.read), ({ name }) => name);
    return [...current, ...earlier.map(({ name, path }) => dangling(name, path))];
  });
}

/** With the variables that it inherits, which are no part of what a hook is. */
const copyOf = (hook: Hook): string => identityOf(hook) + JSON.stringify(hook.run.inheritedEnv);

/** Those of `hosts` whose hooks from one file are no longer what the file has. */
function staleOn(
  hosts: Adapter[],
  origin: string,
  { owner, scope }: Pick<HookSet, "owner" | "scope">,
  project: ProjectReader,
  settings: Settings,
): Adapter[] {
  const text = project.read(origin);
  const home = adapters.find((host) => isFileOf(host, scope, origin));
  // A source that was piped in or built by a program cannot be read again.
  if (text === undefined && !home) return [];
  const sources = text?.trim() ? [{ path: origin, text }] : [];
  const { sets } = readSources({ sources, scope, owner }, new Map(), hosts, project);
  const hooks = sets.flatMap((set) => set.hooks);
  const current = new Set(hooks.map(copyOf));
  return hosts.filter((target) => {
    const kept = keptOn(target, owner, scope, project);
    const copies = new Set(kept.hooks.filter((hook) => hook.origin === origin).map(copyOf));
    if ([...copies].some((copy) => !current.has(copy))) return true;
    const added = owner === origin ? hooks.filter((hook) => !copies.has(copyOf(hook))) : [];
    const [placed] = place(readTargets([{ ...kept, hooks: added }], project), settings);
    return placed?.placed.some((each) => isWritten(each) && !each.hook.run.confinedTo);
  });
}

/** The owners that `convert` made, each with those of its hosts that `isFresh` does not vouch for. */
function convertedIn(
  store: Store,
  isFresh: (owner: string, host: Adapter) => boolean,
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

/** Converted hooks whose source has moved on. */
export function staleConversions(
  scope: Scope,
  project: ProjectReader,
  settings: Settings,
  isFresh: (owner: string, host: Adapter) => boolean = () => false,
): Finding[] {
  return convertedIn(project.store(scope), isFresh).flatMap(({ data: { owner, hooks }, hosts }) =>
    distinct(hooks.map(({ origin }) => origin)).flatMap((origin) => {
      const stale =
        unlessBadInput(() => staleOn(hosts, origin, { owner, scope }, project, settings)) ?? [];
      const [first] = stale;
      if (!first) return [];
      const ids = stale.map(({ facts }) => facts.id).join(",");
      const named = owner === origin ? "" : ` --owner ${shellWord(owner)}`;
      const message = `The hooks in ${origin} have changed since they were converted for ${listed(stale.map(({ facts }) => facts.label))}`;
      const help = `Run hookport convert ${shellWord(origin)} --to ${ids}${named}, or hookport remove --owner ${shellWord(owner)}.`;
      return { ...warning("stale-copy", message, help), source: at(mainFile(first, scope) ?? "") };
    }),
  );
}

/** What a run has had to do to owners that it was not about. */
function settled(store: Store, isOwn: (owner: string) => boolean): Finding[] {
  const others = store.all().filter(({ data }) => !isOwn(data.owner));
  const mended = others.flatMap(({ outdated, data: { owner } }) =>
    outdated === "conflict" || outdated === "lost"
      ? warning(
          "other-owner",
          `The hooks of "${owner}" are ${outdated === "lost" ? "put back as the last commit has them" : "in conflict too, and are left as on this branch"}`,
          "Run the command that wrote them again.",
        )
      : [],
  );
  const unreached = (store.migration?.outOfReach ?? []).map(
    (path): Finding => ({
      code: "other-owner",
      severity: "error",
      message: `The entries in ${path} are from an earlier hookport, and do not run until they are written again`,
      help: "Run hookport again with the variables that they were installed with.",
    }),
  );
  return [...mended, ...unreached];
}

/** For the project as a run's `edits` leave it. */
export function upkeepAfter(
  placed: PlacedInstallation[],
  files: PendingFiles,
  edits: FileEdit[],
  settings: Settings,
): Finding[] {
  const { project } = files;
  const installed = placed.filter(({ purpose }) => purpose !== "keep");
  const isFresh = (owner: string, host: Adapter): boolean =>
    installed.some((each) => each.owner === owner && each.target === host);
  const isOwn = (owner: string): boolean => installed.some((each) => each.owner === owner);
  const texts = new Map(edits.map(({ path, text }) => [path, text]));
  const after = (): ProjectReader =>
    new ProjectReader(
      {
        project: (path) => (texts.has(path) ? texts.get(path) : project.read(path)),
        list: project.list,
        disk: project.disk,
      },
      [],
      project.eventKeys,
    );
  return scopes
    .filter((scope) => placed.some(({ destination }) => destination === scope))
    .flatMap((scope) => [
      ...danglingEntries(scope, files),
      ...settled(project.store(scope), isOwn),
      ...(scope === "project" ? ignoredStore(files, project.disk) : []),
      ...(convertedIn(files.store(scope), isFresh).length > 0
        ? staleConversions(scope, after(), settings, isFresh)
        : []),
    ]);
}
