// What a run has to do: for each owner and host, the hooks that the host is to have.

import type { Adapter } from "../../adapters/adapter.ts";
import { adapters, borrowedHost } from "../../adapters/index.ts";
import { isFileOf, mainFile } from "../../adapters/shared/files.ts";
import { distinct } from "../../formats/collections.ts";
import type { Destination, Hook, Scope } from "../../ir/hook.ts";
import { hookOn, isScript } from "../../ir/hook.ts";
import type { DataHook } from "../store/data-file.ts";
import { hooksOn } from "../store/data-file.ts";
import { earlierCallsBy, namesCalledBy } from "../store/store.ts";
import { isVersion1Of } from "../store/version-1.ts";
import type { Adoption } from "./adoption.ts";
import type { EventKeys, ProjectReader, ProjectView } from "./project.ts";
import type { HookSet } from "./sources.ts";
import { hookFromData } from "./unwrap.ts";

/** One owner's hooks, for one host's file. */
export interface Installation {
  owner: string;
  destination: Destination;
  target: Adapter;
  /** The target gets its own variant of each, or none. */
  hooks: Hook[];
  /**
   * `keep`: the hooks are in the target's file already, and are written again because their
   * surroundings change. `remove`: there are none, and what the owner took over is put back.
   * `release`: they stay as plain entries, which are the user's from then on.
   */
  purpose: "install" | "keep" | "remove" | "release";
  /** The user's own keys for events, as the hooks were installed with. */
  eventKeys?: EventKeys;
  /** Without it, scripts get plain entries. */
  bridge: boolean;
  /** The hand-written entries that become the owner's. */
  adoptions?: Adoption[];
  /** The hooks that go because another owner now has them, and that its removal brings back. */
  displaced?: { by: string; hooks: Hook[] };
}

export const installationsOf = (
  { owner, scope, hooks }: HookSet,
  targets: Adapter[],
  bridge = true,
): Installation[] =>
  targets.map((target) => ({
    owner,
    destination: scope,
    target,
    hooks,
    purpose: "install",
    bridge,
  }));

export const hooksFor = ({ target, hooks }: Installation): Hook[] =>
  hooks.flatMap((hook) => hookOn(target.facts.id, hook) ?? []);

export const hasEntries = (
  host: Adapter,
  owner: string,
  destination: Destination,
  project: ProjectReader,
): boolean => hooksOn(project.store(destination).of(owner, host).data, host.facts.id).length > 0;

/** The hosts in whose files an owner has entries, or from which it has taken some. */
export function hostsWith(
  owner: string,
  scope: Destination,
  project: Pick<ProjectView, "store" | "read">,
): Adapter[] {
  const store = project.store(scope);
  return adapters.filter((host) => {
    const { data, earlier, originals } = store.of(owner, host);
    const versions = [data, ...earlier];
    return (
      versions.some((each) => hooksOn(each, host.facts.id).length > 0) ||
      earlierCallsBy(host, scope, project.read).some(({ path }) => isVersion1Of(path, owner)) ||
      Object.keys(originals.files).some((path) => isFileOf(host, scope, path)) ||
      namesCalledBy(host, scope, project.read).some(
        (called) =>
          (called === owner && !store.named(called)) ||
          versions.some(({ name }) => name === called),
      )
    );
  });
}

/** Takes an owner's entries off those of these hosts that have any. */
export function removalsOf(
  owner: string,
  scope: Scope,
  hosts: Adapter[],
  project: ProjectReader,
): Installation[] {
  const present = hostsWith(owner, scope, project).filter((host) => hosts.includes(host));
  return present.map((target) => ({
    owner,
    destination: scope,
    target,
    hooks: [],
    purpose: "remove",
    bridge: true,
  }));
}

/** The hooks that an owner has on a host now, and `more` that it is to get back. */
export function keptOn(
  target: Adapter,
  owner: string,
  destination: Destination,
  project: ProjectReader,
  more: DataHook[] = [],
): Installation {
  const { id } = target.facts;
  const { data } = project.store(destination).of(owner, target);
  const stored = [...hooksOn(data, id), ...more];
  const isPortedByHand = stored.some(
    ({ hosts, action, protocol }) => hosts[id] !== "bridged" && isScript(action) && protocol !== id,
  );
  return {
    owner,
    destination,
    target,
    hooks: stored.map((hook) => project.resolve(hookFromData(hook, "."))),
    purpose: "keep",
    eventKeys: data.events,
    bridge: !isPortedByHand,
  };
}

type Slot = Pick<Installation, "owner" | "destination" | "target">;

export const isSameSlot = (a: Slot, b: Slot): boolean =>
  a.target === b.target && a.owner === b.owner && a.destination === b.destination;

/** The owners and hosts that are out of step in a scope, whatever a run is about. */
function outdatedIn(destination: Destination, project: ProjectReader): Slot[] {
  const store = project.store(destination);
  return adapters.flatMap((target) => {
    const isMended = project.conflicted.has(mainFile(target, destination) ?? "");
    return store
      .on(target)
      .filter(({ outdated }) => outdated || isMended)
      .map(({ data: { owner } }) => ({ owner, destination, target }))
      .filter(({ owner }) => hostsWith(owner, destination, project).includes(target));
  });
}

/**
 * With the entries that must be written again too: those that are outdated, and those in a file
 * that one of the targets also loads. These end at once on a host that has its own copy of the
 * hook, so they change when such copies come or go.
 */
export function withDependents(
  installations: Installation[],
  project: ProjectReader,
): Installation[] {
  const scopes = distinct(installations.map(({ destination }) => destination));
  const borrowed = installations.flatMap(({ owner, destination, target: borrower }) => {
    const target = borrowedHost(borrower, destination);
    return target && hasEntries(target, owner, destination, project)
      ? { owner, destination, target }
      : [];
  });
  const all = [...installations];
  for (const slot of [...scopes.flatMap((scope) => outdatedIn(scope, project)), ...borrowed])
    if (!all.some((each) => isSameSlot(each, slot)))
      all.push(keptOn(slot.target, slot.owner, slot.destination, project));
  return all;
}
