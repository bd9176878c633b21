// Finds the hand-written entries that a manifest now stands for.

import type { Adapter, FoundHandler } from "../../adapters/adapter.ts";
import { shellToolsOf } from "../../adapters/facts.ts";
import { adapterOf, hostHookOf } from "../../adapters/index.ts";
import { filesOf } from "../../adapters/shared/files.ts";
import type { Hook, HostHook } from "../../ir/hook.ts";
import { envOf, hookOn } from "../../ir/hook.ts";
import type { DataHook } from "../store/data-file.ts";
import { hooksOn } from "../store/data-file.ts";
import { digest, identityOf } from "../store/identity.ts";
import { entryKey } from "../store/plain-entries.ts";
import type { Installation } from "./installations.ts";
import { hooksFor, hostsWith, installationsOf, keptOn } from "./installations.ts";
import { isHandWritten, withOwners } from "./owners.ts";
import { variablesOf } from "./ownership.ts";
import type { ProjectReader } from "./project.ts";
import type { HookSet } from "./sources.ts";

/** The entries that one file hands over. */
export interface Adoption {
  path: string;
  /**
   * Each with the name that the manifest has for it, unless its hook has been edited since `init`.
   */
  handlers: { found: FoundHandler; name?: string }[];
  /** What `init` noted of the file has been used. */
  usesClaims: boolean;
}

/** Other tools mark their entries, and put them back or update them. */
export const isManaged = ({ extras }: HostHook): boolean =>
  Object.keys({ ...extras?.handler, ...extras?.group }).some((key) =>
    /^_.*(manage|generate|install|owner)/i.test(key),
  );

/** Only JSON in a host's current form can be edited. */
export const canAdopt = (path: string, { eventPath, hook }: FoundHandler): boolean =>
  path.endsWith(".json") && eventPath !== undefined && !hook.disabled && !isManaged(hook);

/**
 * The entries of a file that `init` has gathered. They count only while the manifest has hooks that
 * are new to this host, since otherwise what `init` wrote there has been undone.
 */
function claimsOn(path: string, installation: Installation, project: ProjectReader): Set<string> {
  const { target, destination, owner, hooks } = installation;
  const store = project.store(destination);
  if (!store.claims[path]) return new Set();
  const { data } = store.of(owner, target);
  const namesOf = (stored: DataHook[]): Set<string> => new Set(stored.map(({ name }) => name));
  const [anywhere, here] = [namesOf(data.hooks), namesOf(hooksOn(data, target.facts.id))];
  const isNew = (hook: Hook): boolean =>
    !(hookOn(target.facts.id, hook) ? here : anywhere).has(hook.name);
  return new Set(hooks.some(isNew) ? store.claims[path] : []);
}

/** A hook for `shell` also stands for an entry that leaves PowerShell out. */
function withNarrowerShell(hook: HostHook): HostHook[] {
  const { matcher } = hook;
  const [, second] = shellToolsOf(adapterOf(hook.protocol).facts) ?? [];
  if (!second || !matcher || !("names" in matcher)) return [hook];
  const names = matcher.names.filter((name) => name !== second.name);
  return [{ ...hook, matcher: { ...matcher, names } }, hook];
}

function adoptionIn(
  path: string,
  installation: Installation,
  honoursClaims: boolean,
  project: ProjectReader,
): Adoption[] {
  const parsed = project.parse(installation.target, path);
  const claims = honoursClaims ? claimsOn(path, installation, project) : new Set();
  const candidates = withOwners(parsed.handlers, path, project).filter(
    (each) => isHandWritten(each) && canAdopt(path, each.found),
  );
  // What the file's own env gives does not set a hook apart from its original.
  const present = variablesOf(parsed);
  const identity = (hook: HostHook): string =>
    identityOf(hook.env ? { ...hook, env: envOf(hook, present) } : hook);
  const wanted = candidates.length > 0 ? hooksFor(installation) : [];
  const names = new Map(
    wanted.flatMap((hook) =>
      withNarrowerShell(hostHookOf(hook)).map((each) => [identity(each), hook.name]),
    ),
  );
  // An entry with our prefix is unowned only after its data has been lost.
  const entries = new Map(
    wanted
      .filter(({ protocol }) => protocol === installation.target.facts.id)
      .map((hook) => [entryKey(installation.target.entryFor(hostHookOf(hook))), hook.name]),
  );
  const handlers = candidates
    .map(({ found }) => ({
      found,
      name: names.get(identityOf(found.hook)) ?? entries.get(entryKey(found.entry)),
    }))
    .filter(
      ({ found, name }) =>
        name !== undefined || (claims.size > 0 && claims.has(digest(found.entry))),
    );
  const isClaimed = path in project.store(installation.destination).claims;
  return handlers.length > 0 || isClaimed ? [{ path, handlers, usesClaims: honoursClaims }] : [];
}

export function adoptionsFor(
  installation: Installation,
  honoursClaims: boolean,
  project: ProjectReader,
): Adoption[] {
  const { target, destination, owner } = installation;
  // Its own entries are not to be taken for hand-written ones.
  project.store(destination).of(owner, target);
  return (target.modules ? [] : filesOf(target, destination, project.list))
    .filter((path) => path.endsWith(".json") && project.read(path)?.trim())
    .flatMap((path) => adoptionIn(path, installation, honoursClaims, project));
}

/**
 * What `convert` made from a hook that is now generated would be a second copy. Its owner is the
 * file.
 */
function withoutCopies(
  { path, handlers }: Adoption,
  { owner, scope }: HookSet,
  targets: Adapter[],
  project: ProjectReader,
): Installation[] {
  const adopted = new Set(handlers.map(({ found }) => identityOf(found.hook)));
  return (adopted.size > 0 ? hostsWith(path, scope, project) : [])
    .filter((host) => targets.includes(host))
    .map((host) => keptOn(host, path, scope, project))
    .map((kept) => ({
      ...kept,
      hooks: kept.hooks.filter((hook) => !adopted.has(identityOf(hook))),
      displaced: { by: owner, hooks: kept.hooks.filter((hook) => adopted.has(identityOf(hook))) },
    }));
}

/**
 * `honoursClaims` is for the manifest that `init` wrote: it takes over all that was gathered, even
 * if it has been edited since.
 */
export function adoptingInstallations(
  set: HookSet,
  targets: Adapter[],
  honoursClaims: boolean,
  project: ProjectReader,
): Installation[] {
  const own = installationsOf(set, targets).map((each) => ({
    ...each,
    adoptions: adoptionsFor(each, honoursClaims, project),
  }));
  const copies = own
    .flatMap(({ adoptions }) => adoptions)
    .flatMap((adoption) => withoutCopies(adoption, set, targets, project));
  return [...copies, ...own];
}
