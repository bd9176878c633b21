// What is wrong with a project's generated files as a whole. Both writing and lint tell of it.

import { version } from "#assets";
import type { Adapter } from "../adapters/adapter.ts";
import { adapterOf, adapters } from "../adapters/index.ts";
import { mainFile, scopes } from "../adapters/shared/files.ts";
import { matcherKey } from "../adapters/shared/hook-lists.ts";
import { typedWord } from "../bridge/platform.ts";
import { distinct, distinctBy, takeOnceBy } from "../formats/collections.ts";
import { listed } from "../formats/words.ts";
import type { Entry } from "../ir/bridge-data.ts";
import type { Finding } from "../ir/finding.ts";
import { warning } from "../ir/finding.ts";
import type { Scope } from "../ir/hook.ts";
import type { Layout } from "../ir/source.ts";
import { startOf, unlessBadInput } from "../ir/source.ts";
import type { Settings } from "./options.ts";
import type { PlacedInstallation } from "./place/placement.ts";
import { readHostFile } from "./read/ownership.ts";
import type { ProjectView } from "./read/project.ts";
import { ProjectReader } from "./read/project.ts";
import { listedInGitignore } from "./read/scripts/ignored.ts";
import type { IsFresh } from "./stale.ts";
import { convertedIn, staleConversions } from "./stale.ts";
import { hooksOn, hostsIn } from "./store/data-file.ts";
import { dataPath } from "./store/folders.ts";
import type { Holding } from "./store/holding.ts";
import { bridgeFor } from "./store/runtime.ts";
import type { Store } from "./store/store.ts";
import { earlierCallsBy, namesCalledBy } from "./store/store.ts";
import { bridgedEntriesOf } from "./write/hand-edits.ts";
import type { FileEdit, PendingFiles } from "./write/pending-files.ts";
import { isBridged } from "./write/store-files.ts";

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
  return [{ ...warning("git-ignored", message, help), source: startOf(shared) }];
}

/** Entries that call data of which nothing is left, or that has no hook for them. */
function danglingEntries(scope: Scope, project: ProjectView): Finding[] {
  return adapters.flatMap((host) => {
    const { id, label } = host.facts;
    const file = mainFile(host, scope) ?? "";
    const dangling = (owner: string, path: string, state = "is missing or damaged"): Finding => ({
      code: "bridge-data-missing",
      severity: "error",
      host: id,
      message: `Entries in ${file} call ${path}, which ${state}. hookport cannot tell which hooks they were for`,
      help: `Write them again from their source, or take them out with hookport remove --owner ${typedWord(owner)} --to ${id}.`,
      source: startOf(file),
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

const callsSeenBy = ({ on, matcher }: Entry): string => `${on} ${matcherKey(matcher)}`;

function lacksEntries({ data }: Holding, target: Adapter, project: ProjectView): boolean {
  const installation = { target, destination: data.scope, owner: data.owner };
  const path = mainFile(target, data.scope) ?? "";
  const { ours, altered, text } = readHostFile(installation, path, project);
  if (text === undefined || altered.some(({ now }) => !now)) return true;
  const present = ours.flatMap((each) => (each.data ? each.found.entry : []));
  const expected = [...bridgedEntriesOf(data, installation, project).values()];
  // Another release may have written its entries differently.
  if (data.hookport !== version) return expected.length > 0 && present.length === 0;
  const take = takeOnceBy(present, callsSeenBy);
  return expected.some((entry) => !take(callsSeenBy(entry)));
}

/**
 * Hooks that the data has for a host, and that host's file does not. `isFresh` vouches for some.
 */
export function missingEntries(
  scope: Scope,
  project: ProjectView,
  isFresh: IsFresh = () => false,
): Finding[] {
  return adapters.flatMap((host) =>
    project
      .store(scope)
      .on(host)
      .filter(({ data }) => !isFresh(data.owner, host) && hooksOn(data, host.facts.id).length > 0)
      .filter((holding) => unlessBadInput(() => lacksEntries(holding, host, project)))
      .map(({ data: { owner, name } }) => ({
        ...warning(
          "entry-missing",
          `${mainFile(host, scope)} lacks entries of "${owner}", so ${host.facts.label} does not run all its hooks`,
          "Run the command that wrote them again, with --force.",
        ),
        host: host.facts.id,
        source: startOf(dataPath(scope, name)),
      })),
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
    ({ path }): Finding => ({
      code: "other-owner",
      severity: "error",
      message: `The entries in ${path} are from an earlier hookport, and their guards block every call until they are written again`,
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
  const isFresh: IsFresh = (owner, host) =>
    installed.some((each) => each.owner === owner && each.target === host);
  const isOwn = (owner: string): boolean => installed.some((each) => each.owner === owner);
  const texts = new Map(edits.map(({ path, text }) => [path, text]));
  const after = (): ProjectReader =>
    new ProjectReader(
      {
        project: (path) => (texts.has(path) ? texts.get(path) : project.read(path)),
        list: (folder) =>
          distinct([...project.list(folder), ...texts.keys()]).filter(
            (path) =>
              (folder === "." || path.startsWith(`${folder}/`)) &&
              (!texts.has(path) || texts.get(path) !== undefined),
          ),
        disk: project.disk,
      },
      [],
      project.eventKeys,
    );
  return scopes
    .filter((scope) => placed.some(({ destination }) => destination === scope))
    .flatMap((scope) => [
      ...danglingEntries(scope, files),
      ...missingEntries(scope, files, isFresh),
      ...settled(project.store(scope), isOwn),
      ...(scope === "project" ? ignoredStore(files, project.disk) : []),
      ...(convertedIn(files.store(scope), isFresh).length > 0
        ? staleConversions(scope, after(), settings, isFresh)
        : []),
    ]);
}
